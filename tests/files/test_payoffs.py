import pytest
from numpy.testing import assert_allclose

import vuma
from vuma.cli.main import main
from vuma.studies.design.model_code import model_code

CLINIC = "question,answer,ill,well\nprior,,0.1,0.9\nscan,,0.9,0.3\nswab,,0.3,0.01\n"
PAYOFFS = "decision,ill,well\ntreat,10,-2\nwait,-30,0\n"


@pytest.fixture
def read(tmp_path):
    def read(payoffs=None, model=CLINIC):
        (tmp_path / "model.csv").write_text(model)
        (tmp_path / "payoffs.csv").write_text(payoffs or "", encoding="utf-8")
        return vuma.read_model(tmp_path / "model.csv", payoffs and tmp_path / "payoffs.csv")

    return read


@pytest.mark.parametrize(
    "text",
    [
        PAYOFFS,
        "What it pays\n\nWell;Decision;ILL;notes\n\u22122,0;treat;+10;early\n\n0;wait;-3e1;\n",
    ],
)
def test_payoffs_are_matched_by_name(read, text):
    payoffs = read(text).payoffs
    assert payoffs.decisions == ("treat", "wait")
    assert payoffs.values.tolist() == [[10, -2], [-30, 0]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("action,ill,well\ntreat,1,0\n", "no column 'decision'"),
        ("decision,ill\ntreat,1\n", "Add well"),
        ("decision,ill,wel\ntreat,1,0\n", "column 'wel': this is no hypothesis"),
        ("decision,ill,well,Ill\ntreat,1,0,1\n", "two columns"),
        ("decision,ill,well\n", "a row for each decision"),
        (PAYOFFS + "Treat,1,1\n", "row 4.*name of its own"),
        (PAYOFFS + "Total,-20,-2\n", "is 'Total' a decision"),
        (PAYOFFS + "refer,1,\n", "row 4, column 'well'.*empty"),
        (PAYOFFS + "refer,$5,0\n", "without a unit"),
        (PAYOFFS + 'refer,"1,000",0\n', "thousands"),
    ],
)
def test_a_bad_payoff_file_is_explained(read, text, message):
    with pytest.raises(vuma.InputError, match=message):
        read(text)


def test_a_written_model_keeps_its_payoffs(read, tmp_path):
    model = read(PAYOFFS + "=refer,1.1250,-1e-7\n")
    vuma.write_model(model, tmp_path / "copy.csv")
    copy = vuma.read_model(tmp_path / "copy.csv")
    assert (copy.questions, copy.payoffs.decisions) == (model.questions, model.payoffs.decisions)
    assert copy.payoffs.values.tolist() == model.payoffs.values.tolist()
    with pytest.raises(vuma.InputError, match="Keep one of the two"):
        vuma.read_model(tmp_path / "copy.csv", tmp_path / "payoffs.csv")


def test_payoffs_are_part_of_the_models_code(read):
    reordered = "decision,well,ill\nWait,-0,-30\ntreat,-2,10\n"
    plain, paid, same, other = (
        model_code(read(text)) for text in (None, PAYOFFS, reordered, PAYOFFS.replace("-2", "-3"))
    )
    assert paid == same
    assert len({plain, paid, other}) == 3


@pytest.mark.parametrize(
    "rows", ["payoff,,1,0", "Payoffs,,10,-2", "payoff,treat,1,0\n,wait,0,1", "utility,,0.9,0.2"]
)
def test_a_row_called_payoff_is_not_scored_as_a_question(read, rows):
    with pytest.raises(vuma.InputError, match=r"row 5: is '.*' a question.*file of their own"):
        read(model=CLINIC + rows)


def test_a_real_question_may_be_called_payoff(read, caplog):
    assert read(model=CLINIC + "payoff,high,0.2,0.6\npayoff,low,0.8,0.4").questions[-1] == "payoff"
    assert "read as a question" in caplog.text


@pytest.mark.parametrize("row", ["Prevalence,,0.1,0.9", "prevalence (2020),,0.1,0.3"])
def test_a_prevalence_is_not_scored_as_a_question(read, row):
    with pytest.raises(vuma.InputError, match=r"the prior. Then call it 'prior'"):
        read(model=CLINIC.replace("prior,,0.1,0.9", row))


def test_a_base_rate_is_the_prior_with_a_note(read, caplog):
    assert_allclose(read(model=CLINIC.replace("prior", "Base rate")).prior, [0.1, 0.9])
    assert "'Base rate' is read as the prior" in caplog.text


def test_the_command_scores_by_payoffs(read, tmp_path, capsys):
    read(PAYOFFS)
    files = [str(tmp_path / name) for name in ("model.csv", "payoffs.csv")]
    assert main(["score", files[0], "--payoffs", files[1], "--csv"]) == 0
    header, *rows = (line.split(",") for line in capsys.readouterr().out.splitlines())
    assert header[-1] == "utility_gain"
    # Untested, treating pays -0.8. After a scan, 0.9 - 0.54 - 0.3; a swab changes no decision.
    assert_allclose([float(row[-1]) for row in rows], [0.86, 0])
