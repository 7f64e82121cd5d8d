"""The verdicts, on Nelson's Table 5 scored here, and the list of published values itself."""

from collections import Counter
from dataclasses import replace

import pandas as pd
import pytest

from vuma.files.models import read_model
from vuma.files.results import write_table
from vuma.norms.catalogue import resolve
from vuma.norms.names import NELSON
from vuma.pipeline.home import HOME
from vuma.report.replication.published import read_explanations, read_published
from vuma.report.replication.summary import summarise
from vuma.report.replication.table import replicate
from vuma.report.run import Run
from vuma.studies.models import question_columns

PUBLISHED = read_published(HOME / "resources/published")
EXPLANATIONS = read_explanations(HOME / "resources/published")
TABLE_5 = [row for row in PUBLISHED if row.study == "models.baron_experiment_4"]
MODEL = (HOME / "resources/nelson2005/baron_experiment_4.csv").read_text()


def judged(folder, model=MODEL, norms=NELSON, published=TABLE_5, explanations=EXPLANATIONS):
    file, scores = folder / "model.csv", folder / "questions.csv"
    file.write_text(model)
    write_table(question_columns(read_model(file), resolve(norms, [(3, 2)])), scores)
    run = Run(
        {"models": {"baron_experiment_4": {}}},
        {"models/baron_experiment_4/questions.csv": scores},
        {"baron_experiment_4": file},
    )
    return pd.DataFrame(replicate(run, published, explanations)).set_index("item", drop=False)


def test_a_listed_misprint_is_the_only_exception_in_table_5(tmp_path):
    table = judged(tmp_path)
    exceptions = table[table.status != "reproduced"]
    assert exceptions.status.to_dict() == {"test 2, probability gain": "misprint"}
    assert exceptions.published.item() == 0.2
    assert exceptions.computed.item() == pytest.approx(0.24)


def test_a_difference_that_is_not_listed_is_unexplained_and_comes_first(tmp_path):
    table = judged(tmp_path, explanations=[])
    assert table.status["test 2, probability gain"] == "differs"
    summary = summarise(table.reset_index(drop=True))
    (place,) = summary.places
    assert (place.paper, place.name, place.holds) == ("Nelson (2005)", "Table 5", False)
    assert next(place.table.rows())[0].text == "test 2, probability gain"
    assert "1 differs without an explanation" in summary.finding


@pytest.mark.parametrize(
    ("status", "expected", "excused"),
    [("misprint", "0.250", False), ("differs", "0.03", False), ("differs", "0.05", True)],
)
def test_a_listed_exception_excuses_only_the_value_that_it_expects(
    tmp_path, status, expected, excused
):
    listed = [replace(e, status=status, expected=expected) for e in EXPLANATIONS if "5" in e.source]
    row = judged(tmp_path, explanations=listed).loc["test 2, probability gain"]
    assert (row.status, row.note.startswith("Unexplained")) == ("differs", not excused)


def test_a_listed_misprint_that_agrees_is_reproduced(tmp_path):
    mended = [replace(row, published=row.published.replace("0.200", "0.240")) for row in TABLE_5]
    assert set(judged(tmp_path, published=mended).status) == {"reproduced"}


def test_a_number_printed_for_two_norms_must_hold_for_both(tmp_path):
    row = next(row for row in TABLE_5 if row.item == "test 2, impact")
    both = replace(row, of="test 2; impact + information_gain")
    assert judged(tmp_path, published=[both]).status.item() == "differs"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("test 8,positive,0.25", "test 8,positive,0.251", "0.251 in place of 0.25"),
        ("test 8,", "renamed,", "no 'test 8'"),
        ("test 8,", "extra,positive,1,1,0\ntest 8,", "11 questions"),
    ],
)
def test_no_result_is_judged_once_the_papers_model_is_edited(tmp_path, old, new, cause):
    table = judged(tmp_path, MODEL.replace(old, new))
    results = table[table.kind != "input"]
    assert set(results.status) == {"unavailable"}
    assert all(note.startswith("Changed") and cause in note for note in results.note)
    assert results.computed["test 2, probability gain"] == pytest.approx(0.24)


def test_a_reordered_model_is_still_the_papers(tmp_path):
    header, *rows = MODEL.splitlines()
    table = judged(tmp_path, "\n".join([header, *reversed(rows)]))
    assert table.status.equals(judged(tmp_path).status)


def test_leaving_out_a_norm_affects_its_rows_alone(tmp_path):
    table = judged(tmp_path, norms=[norm for norm in NELSON if norm != "impact"])
    unavailable = table[table.status == "unavailable"]
    assert list(unavailable.index) == [item for item in table.index if "impact" in item]
    assert set(unavailable.note) == {"The config leaves out impact."}


def test_without_stages_only_the_norms_own_properties_are_judged():
    table = pd.DataFrame(replicate(Run({}, {}, {}), PUBLISHED, EXPLANATIONS))
    assert set(table.status) == {"reproduced", "unavailable"}
    properties = table[table.source.str.endswith("Table 2")]
    assert list(properties.status) == ["reproduced"] * 18
    assert properties.note[properties.computed == "no"].str.startswith("Counterexample").all()
    assert table.note[table.source.str.contains("Table B")].str.startswith("Switched off").all()
    assert summarise(table) is None


def test_every_printed_result_of_the_tables_is_listed_once():
    assert len({(row.source, row.item) for row in PUBLISHED}) == len(PUBLISHED)
    rows_by_columns = {"3": 6 * 4, "4": 2 * 4, "5": 3 * 10, "6": 3 * 11, "7": 3 * 3, "8": 4 * 4}
    rows_by_columns |= {"9": 4 * 5, "10": 4 * 4, "12": 5 * 5, "A1": 6 * 6 + 4}
    rows_by_columns |= {f"B{number}": 6 * 6 for number in range(1, 7)}
    by_table = Counter(
        row.source.split()[-1]
        for row in PUBLISHED
        if row.kind == "result" and "Table" in row.source
    )
    assert {table: by_table[table] for table in rows_by_columns} == rows_by_columns


def test_every_listed_exception_covers_a_published_row():
    assert [e for e in EXPLANATIONS if not any(map(e.covers, PUBLISHED))] == []
