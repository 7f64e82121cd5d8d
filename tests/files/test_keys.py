import csv
import random
import re

import numpy as np
import openpyxl
import pytest

from vuma.beliefs import BeliefModel, yes_or_no
from vuma.errors import InputError
from vuma.files.keys import CODE, check_printed, read_key
from vuma.files.models import read_model, write_model
from vuma.files.responses import read_responses
from vuma.files.results import write_table
from vuma.files.stimuli import write_sheets
from vuma.studies.design.materials import counterbalance, key, response_sheet, training_trials
from vuma.studies.design.model_code import model_code
from vuma.studies.design.story import Story


def model(yes=((0.1, 0.8), (0.4, 0.45)), prior=(0.7, 0.3), questions=("horns", "wings")):
    return BeliefModel(("glom", "fizo"), questions, (("yes", "no"),) * 2, prior, yes_or_no(yes))


PRINTED, OTHER = model(), model(prior=(0.6, 0.4))
PRINTED_CODE = "M0D78CFD312"


@pytest.fixture
def keys(tmp_path):
    """The printed model's key, and the same as it was written before keys had codes."""
    table = key(counterbalance(PRINTED))
    write_table(table, tmp_path / "key.csv")
    write_table(table.drop(columns=CODE), tmp_path / "old.csv")
    return tmp_path / "key.csv", tmp_path / "old.csv"


def test_every_material_shows_a_code_that_no_release_changes(tmp_path):
    sheets = counterbalance(PRINTED)
    for table in (key(sheets), response_sheet(PRINTED, sheets), training_trials(PRINTED, 9, 0)):
        assert set(table[CODE]) == {PRINTED_CODE}
    write_sheets(sheets, Story(), tmp_path / "sheets.html")
    assert (tmp_path / "sheets.html").read_text("utf-8").count(PRINTED_CODE) == len(sheets)


@pytest.mark.parametrize("steps", [3, 7, 100, 128, 3200, 10_000])
@pytest.mark.parametrize("shape", [(4, 2, 2), (3, 3, 4)])
def test_a_code_survives_a_spreadsheet_and_any_order(tmp_path, shape, steps):
    draw, shuffle = np.random.default_rng(steps), random.Random(steps)
    prior = draw.multinomial(steps, draw.dirichlet(np.ones(shape[1]))) / steps
    likelihood = draw.multinomial(steps, draw.dirichlet(np.ones(shape[2]), shape[:2])) / steps
    design = BeliefModel(*Story().names(*shape), prior, likelihood)
    write_model(design, tmp_path / "model.csv")
    header, *rows = csv.reader((tmp_path / "model.csv").read_text("utf-8").splitlines())
    shuffle.shuffle(rows)
    book = openpyxl.Workbook()
    book.active.append([*header[:2], *header[:1:-1]])
    for row in rows:
        book.active.append([row[0].upper(), row[1], *(round(float(p), 9) for p in row[:1:-1])])
    book.save(tmp_path / "model.xlsx")
    assert model_code(read_model(tmp_path / "model.xlsx")) == model_code(design)


def test_any_change_of_content_changes_the_code():
    changed = [
        OTHER,
        model(prior=(0.3, 0.7)),
        model(yes=((0.1, 0.8), (0.4, 0.4501))),
        model(yes=((0.9, 0.2), (0.4, 0.45))),
        model(questions=("wings", "horns")),
        model(questions=("horns", "tail")),
    ]
    assert len({PRINTED_CODE, *map(model_code, changed)}) == 1 + len(changed)


@pytest.mark.parametrize("designs", [(), ["next"]])
@pytest.mark.parametrize("witness", ["key", "responses"])
def test_a_code_lets_the_printed_model_through_and_no_other(keys, witness, designs):
    codes = {"next": [PRINTED_CODE.lower(), ""] if witness == "responses" else []}
    given = keys[0] if witness == "key" else None
    check_printed({"next": PRINTED}, codes, given, designs)
    with pytest.raises(InputError, match=f"{PRINTED_CODE}, but 'next' has .* Sheet 1 shows"):
        check_printed({"next": OTHER}, codes, given, designs)


def test_a_new_key_with_its_model_does_not_cover_for_older_responses(keys):
    with pytest.raises(InputError, match="The responses were given to"):
        check_printed({"next": PRINTED}, {"next": [PRINTED_CODE, model_code(OTHER)]}, keys[0])


def test_a_key_must_be_that_of_a_model_with_trials(keys):
    models = {"a": PRINTED, "b": OTHER}
    check_printed(models, {"a": [], "b": []}, keys[0])
    with pytest.raises(InputError, match="but 'b' has"):
        check_printed(models, {"b": []}, keys[0])
    with pytest.raises(InputError, match="'b' is a design"):
        check_printed(models, {"a": [], "b": []}, keys[0], designs=["a", "b"])


def test_without_a_code_a_model_file_is_trusted_and_a_design_is_not(keys):
    assert read_key(keys[1]) == read_key(keys[0])
    models = {"file": PRINTED.questions, "next": PRINTED}
    for given in (keys[1], None):
        check_printed(models, {"file": []}, given, designs=["next"])
        with pytest.raises(InputError, match=r"'next' is a design.*under `models`"):
            check_printed(models, {"next": []}, given, designs=["next"])


def test_a_key_keeps_its_code_as_people_save_it(keys):
    header, *rows = keys[0].read_text("utf-8").replace(",", ";").splitlines()
    lines = ["\ufeffMy key", "", header.replace(CODE, "Model Code"), *rows[::-1], ";;;"]
    keys[0].write_text("\r\n".join(lines), "utf-8")
    check_printed({"next": PRINTED}, {"next": []}, keys[0], designs=["next"])


def test_a_code_is_never_passed_over(keys):
    with pytest.raises(InputError, match=re.escape("{'next': model}")):
        check_printed({"next": PRINTED.questions}, {"next": []}, keys[0])
    with pytest.raises(InputError, match="holds no model code") as refusal:
        check_printed({"next": PRINTED}, {"next": ["Ada Quill"]})
    assert "quill" not in str(refusal.value).lower()


def test_responses_are_read_against_the_printed_model_only(tmp_path):
    rows = "sheet,label,question{0}\n1,A,horns{1}\n1,B,wings{1}\n"
    new, old, file = (tmp_path / name for name in ("new.csv", "old.csv", "responses.csv"))
    new.write_text(rows.format(f",{CODE}", f",{PRINTED_CODE}"))
    old.write_text(rows.format("", ""))
    file.write_text("id,sheet,A,B\np,1,2,1\n")
    assert read_responses(file, {"next": PRINTED}, key=new, designs=["next"]).counts == [1]
    assert read_responses(file, {"next": PRINTED}, key=old).counts == [1]
    with pytest.raises(InputError, match=f"made from the model with the code {PRINTED_CODE}"):
        read_responses(file, {"next": OTHER.questions}, key=new, models={"next": OTHER})
    with pytest.raises(InputError, match="'next' is a design"):
        read_responses(file, {"next": PRINTED}, key=old, designs=["next"])
    file.write_text(f"id,sheet,A,B,{CODE}\np,1,2,1,{PRINTED_CODE}\n")
    with pytest.raises(InputError, match="The responses were given to"):
        read_responses(file, {"next": OTHER}, key=old)
