from dataclasses import replace

import numpy as np
import pytest

from vuma.beliefs import BeliefModel
from vuma.errors import InputError
from vuma.files import models
from vuma.files.models import read_model, write_model

HEADER = "question,answer,glom,fizo\n"
CLEAN = HEADER + "prior,,0.7,0.3\nhula,worn,0.1,0.9\nhat,red,0.2,0.5\nhat,blue,0.8,0.5\n"


def read(folder, text):
    (folder / "m.csv").write_bytes(text.encode())
    return read_model(folder / "m.csv")


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace(",", ";").replace(".", ","),
        "Planet Vuma\n\n" + CLEAN.replace("question,answer", " Question , ANSWER"),
        CLEAN.replace("prior,,0.7,0.3", "Prior ,,70%,30 %").replace("\n", ",\n,,,,\n"),
        CLEAN.replace("hat,blue", ",blue"),
        CLEAN.replace("fizo", "fizo,Notes").replace("0.9\n", "0.9,from Table 2\n"),
        HEADER + "hula,worn,1/10,.9\nhat,red,0.2,0.5\nprior,,0.7,0.3\nHat,blue,0.8,0.5\n",
    ],
)
def test_every_way_of_saving_gives_the_same_model(tmp_path, text):
    model = read(tmp_path, text)
    assert (model.hypotheses, model.questions) == (("glom", "fizo"), ("hula", "hat"))
    assert model.answers == (("worn", "not worn"), ("red", "blue"))
    assert model.prior.tolist() == [0.7, 0.3]
    assert model.likelihood.tolist() == [[[0.1, 0.9], [0.9, 1 - 0.9]], [[0.2, 0.8], [0.5, 0.5]]]


def test_the_prior_and_the_answer_column_are_optional(tmp_path):
    model = read(tmp_path, "question,a,b\nhula,0.1,0.9\n")
    assert (model.prior.tolist(), model.answers) == ([0.5, 0.5], (("yes", "no"),))


@pytest.mark.parametrize("name", ["Prior prob.", "P(species)", "base-rate"])
def test_a_prior_under_another_name_is_not_taken_for_a_question(tmp_path, name):
    with pytest.raises(InputError, match="the prior"):
        read(tmp_path, f"question,a,b\n{name},0.7,0.3\nhula,0.1,0.9\n")


@pytest.mark.parametrize("prior", ["33%,33%,33%", "0.333,0.333,0.333", "17%,17%,67%"])
def test_rounding_is_accepted_and_logged(tmp_path, caplog, prior):
    model = read(tmp_path, f"question,answer,a,b,c\nprior,,{prior}\nq,,0,0,1\n")
    assert model.prior.sum() == pytest.approx(1, abs=1e-15)
    assert model.prior[0] == model.prior[1]
    assert "row 2 (the prior)" in caplog.text
    assert "rounding" in caplog.text


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("0.7,0.3", "0.7,0.6", r"row 2 \(the prior\): .* sum to 1.3,"),
        ("0.7,0.3", "0.5,0.4", "sum to 0.9,"),
        ("0.7,0.3", "0.702,0.303", "sum to 1.005,"),
        ("0.7,0.3", "0.99,0", "sum to 0.99,"),
        ("0.7,0.3", "70,30", r"row 2, column 'glom': 70 .* percentage\? Then write 70% or 0.7"),
        ("0.8,0.5", "0.8,0.4", r"row 4, column 'fizo' \(the answers to 'hat'\): .* 0.9,"),
        ("0.1,0.9", "0.1,", "row 3, column 'fizo': the cell is empty"),
        ("0.1,0.9", "0.1,nan", "'nan' is not a probability"),
        ("0.1,0.9", "0.1,0_1", "'0_1' is not a probability"),
        ("0.1,0.9", "-0.1,0.9", "'-0.1' is not a probability"),
        ("0.1,0.9", "130%,0.9", "'130%' is not a probability"),
        ("0.1,0.9", "0,1,0,9", "row 3: it has 6 cells"),
        ("blue", "red", "row 5, column 'answer': 'hat' has several rows"),
        ("hula,worn", "prior,", "row 3: the model has a second prior"),
        ("hula,worn", ",", "row 3, column 'question': the question has no name"),
        ("hula,worn", ",worn", "row 3, column 'question': the question has no name"),
        ("prior", "Vorwissen", "row 2: is 'Vorwissen' the prior"),
        ("fizo", "glom", "two hypotheses are called 'glom'"),
        ("fizo", "", "row 2, column 4: this column has no name"),
        ("question", "feature", "no column 'question'"),
    ],
)
def test_a_mistake_gets_a_message_with_its_place(tmp_path, old, new, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, CLEAN.replace(old, new))


@pytest.mark.parametrize(
    "limit", ["MAX_HYPOTHESES", "MAX_PROBABILITIES", "MAX_OF_A_QUESTION", "MAX_ROWS"]
)
def test_a_model_past_a_limit_is_refused(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(models, limit, 1)
    with pytest.raises(InputError, match="over the limit"):
        read(tmp_path, CLEAN)


@pytest.mark.parametrize("size", [1, 3, 30_000])
def test_a_written_model_reads_back_identically(tmp_path, size):
    rng = np.random.default_rng(size)
    likelihood = np.zeros((3, size, 3))
    likelihood[0] = rng.dirichlet(np.ones(3), size)
    likelihood[1:, :, :2] = rng.dirichlet(np.ones(2), (2, size))
    likelihood[2, :, 1] = 1 - likelihood[2, :, 0]
    model = BeliefModel(
        ("=SUM(A1)", "007", "a;b", *map(str, range(size)))[:size],
        ("@home", 'say "NA", then', "猫"),
        (("+", "-", "'-"), ("yes", "no"), ("1e3", "not 1e3")),
        rng.dirichlet(np.ones(size)),
        likelihood,
    )
    write_model(model, tmp_path / "m.csv")
    back = read_model(tmp_path / "m.csv")
    for field in ("hypotheses", "questions", "answers", "prior", "likelihood"):
        assert np.all(getattr(back, field) == getattr(model, field))
    assert '"\'=SUM(A1)"' in (tmp_path / "m.csv").read_text("utf-8")


@pytest.mark.parametrize(("no", "rows"), [(1 - 0.9, 2), (0.1, 4)])
def test_all_yes_or_no_questions_are_written_alike(tmp_path, no, rows):
    likelihood = np.array([[[0.5, 0.5]], [[0.9, no]]])
    model = BeliefModel(("h",), ("a", "b"), (("yes", "no"),) * 2, np.ones(1), likelihood)
    write_model(model, tmp_path / "m.csv")
    assert len((tmp_path / "m.csv").read_text("utf-8").splitlines()) == 2 + rows
    assert read_model(tmp_path / "m.csv").likelihood.tolist() == likelihood.tolist()


def test_a_name_that_would_read_back_as_something_else_is_refused(tmp_path):
    model = replace(read(tmp_path, CLEAN), questions=("hula", "Prior"))
    with pytest.raises(InputError, match="none can be 'prior'"):
        write_model(model, tmp_path / "out.csv")
