"""The replication table, the page and the manuscript tables of the full default run."""

import contextlib
import re
import zipfile

import pandas as pd
import pytest
import yaml

from vuma.config.root import load_config
from vuma.pipeline.home import HOME
from vuma.report.replication.published import read_explanations, read_published
from vuma.report.replication.table import replicate
from vuma.report.run import Run
from vuma.report.sections.stages import STAGES

FOLDER = HOME / "resources/published"


@pytest.fixture(scope="module")
def table(default_run):
    return default_run.table("replication.csv")


@pytest.fixture(scope="module")
def page(default_run):
    return (default_run.path / "results/report.html").read_text(encoding="utf-8")


def test_no_difference_is_unexplained(table):
    assert list(table.columns[:6]) == ["source", "item", "published", "computed", "status", "note"]
    assert table["item"][table.note.str.startswith("Unexplained")].tolist() == []


def test_only_what_the_papers_withhold_is_unavailable(table):
    reasons = {e.reason for e in read_explanations(FOLDER) if e.status == "unavailable"}
    assert set(table.note[table.status == "unavailable"]) == reasons


def test_every_listed_misprint_is_found(table):
    listed = [e for e in read_explanations(FOLDER) if e.status == "misprint"]
    assert sorted(table.note[table.status == "misprint"]) == sorted(e.reason for e in listed)


def test_the_dstr_gap_is_reported_as_a_difference(table):
    rows = table[table.source.str.endswith("Table B5") & table["item"].str.endswith("DStr")]
    assert list(rows.status) == ["differs"] * 6
    assert (rows.computed.astype(float) > rows.published.astype(float) + 2).all()


@pytest.mark.parametrize(
    ("key", "value", "source"),
    [
        ("environments.many_features.trials", 500, "Simulation 1.0"),
        ("environments.rare_features.likelihood", [0, 0.4], "Simulation 1.3"),
        ("reference_trials", 5000, "Table B4"),
        ("models.selection_task.selection_task.q", 0.3, "Table 8"),
        ("sparse.twenty_questions.explicit", [3, 7], "Figure 2"),
        ("sparse.twenty_questions.games", 100, "Figure 1"),
        ("participants.vuma_experiment.response", "rating", "Table 11"),
    ],
)
def test_a_changed_setting_is_named_in_its_own_rows_alone(default_run, key, value, source):
    config = yaml.safe_load((default_run.path / "config.yaml").read_text(encoding="utf-8"))
    *sections, last = key.split(".")
    part = config
    for section in sections:
        part = part[section]
    part[last] = value
    with contextlib.chdir(default_run.path):
        settings, results = load_config(config), default_run.path / "results"
        files = {f.relative_to(results).as_posix(): f for f in results.rglob("*.*")}
        models = {
            n: m.file or results / f"models/{n}/model.csv" for n, m in settings.models.items()
        }
        run = Run(settings.model_dump(), files, models)
        rows = pd.DataFrame(replicate(run, read_published(FOLDER), read_explanations(FOLDER)))
    study = ".".join(key.split(".")[:2])
    published = [row for row in read_published(FOLDER) if row.kind != "assumed"]
    changed = rows.note.str.contains(f"no longer hold in {study}.", regex=False)
    results = rows.kind != "input"
    resting_on_it = pd.Series([study in row.study.split() for row in published])
    assert changed[results].equals(resting_on_it[results])
    assert rows.source[changed].str.endswith(source).any()
    assert set(rows.status[changed]) == {"unavailable"}
    assert not rows.note.str.startswith("Unexplained").any()


def test_the_page_has_findings_then_every_stage_then_the_replication_then_the_config(page):
    assert re.findall(r'<section id="(\w+)"', page) == ["findings", *STAGES, "replication", "run"]
    headings = re.findall(r"<h3>(.*)</h3>", page.partition('id="replication"')[2])
    assert headings == ["Misprints", "Known differences", "Unavailable", "Reproduced"]


def test_the_page_holds_every_figure_and_needs_no_other_file(default_run, page):
    drawn = {file.stem for file in (default_run.path / "results/figures").glob("*.png")}
    assert sorted(re.findall(r'<figure id="([\w-]+)"', page)) == sorted(drawn)
    assert set(re.findall(r'(?:src|href)="(data:|#|[^"]*)', page)) == {"data:", "#"}
    assert "<script" not in page


def test_the_findings_quote_the_results(default_run, table, page):
    findings = page.partition('id="findings"')[2].partition("</section>")[0]
    games = default_run.table("sparse/twenty_questions/summary.csv").set_index("strategy")
    score = default_run.table("designs/five_norms/separation.csv").separation.min()
    reproduced = ((table.status == "reproduced") & (table.kind != "input")).sum()
    for sentence in (
        f"The positive test takes {games.mean_queries['positive_test']:.1f} queries",
        f"is {score:.1f} out of 100",
        f"The optimal plan asks {492 / 101:.2f} questions",
        "follows information gain or KL distance, which this design cannot tell apart",
        f"{reproduced} reproduce",
    ):
        assert sentence in findings


def test_the_manuscript_has_nelsons_table_11_in_both_formats(default_run):
    patterns = default_run.table("tables/participants_vuma_experiment_patterns.csv")
    assert patterns["Share (%)"].tolist() == [32, 27, 18, 5, 0, 0, 18]
    assert patterns["Diagnosticity"].tolist() == [-0.4, -0.8, -0.2, -0.63, 1, 0.8, 0.04]
    folder = default_run.path / "results/tables"
    assert {f.stem for f in folder.glob("*.tex")} == {f.stem for f in folder.glob("*.csv")}


def test_snakemakes_own_report_has_the_results_with_captions(default_run, tmp_path):
    default_run.run("--nolock", "--report", str(tmp_path / "report.zip"))
    with zipfile.ZipFile(tmp_path / "report.zip") as archive:
        index = archive.read("report/report.html").decode()
    assert "replication.csv" in index
    assert "Each printed number and checkable claim" in index
    assert "The strongest disagreement (DStr)" in index
