"""The replication table, the page and the manuscript tables of the full default run."""

import base64
import contextlib
import io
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


def test_every_id_is_used_once_and_every_link_leads_to_one(page):
    ids = re.findall(r' id="([^"]*)"', page)
    assert len(ids) == len(set(ids))
    assert set(re.findall(r'href="#([^"]*)"', page)) <= {*ids, "top"}


def test_the_page_holds_every_figure_and_needs_no_other_file(default_run, page):
    drawn = {file.stem for file in (default_run.path / "results/figures").glob("*.png")}
    assert sorted(re.findall(r'<figure [^>]*data-name="([\w-]+)"', page)) == sorted(drawn)
    assert set(re.findall(r'(?:src|href)="(data:|#|[^"]*)', page)) == {"data:", "#"}
    assert "<script" not in page
    assert len(page) < 7_000_000


def test_every_figure_has_its_number_a_description_and_both_downloads(page):
    for number, figure in enumerate(re.findall("<figure.*?</figure>", page, re.S), 1):
        assert f"<b>Figure {number}. " in figure
        assert len(re.search('alt="([^"]*)"', figure)[1].split()) > 15
        assert re.findall(r'download="[\w-]+\.(pdf|csv|zip)"', figure) in (
            ["pdf", "csv"],
            ["pdf", "zip"],
        )


def test_the_numbers_of_a_figure_of_people_have_no_ids(page):
    packed = re.search(r'guess_who_conditions.zip" href="[^,]*,([^"]*)', page)[1]
    with zipfile.ZipFile(io.BytesIO(base64.b64decode(packed))) as archive:
        people = pd.read_csv(archive.open("participants/simulated_guess_who/people.csv"))
    assert "efficiency" in people
    assert "participant" not in people


def test_the_first_screen_has_the_sources_three_findings_and_their_terms(default_run, table, page):
    opening = page.partition('id="findings"')[2].partition("</section>")[0]
    games = default_run.table("sparse/twenty_questions/summary.csv").set_index("strategy")
    reproduced = ((table.status == "reproduced") & (table.kind != "input")).sum()
    assert opening.count("<li>") == 3
    for sentence in (
        "Nelson (2005) and of Perfors and Navarro (2009)",
        "<p>The listed norms do not account for these responses",
        "Nelson tested 151 people, excluded 3",
        f"the positive test takes {games.mean_queries['positive_test']:.1f} queries",
        "<dfn>Positive test</dfn>",
        "<dfn>Information gain</dfn>",
        f"{reproduced} reproduce",
    ):
        assert sentence in opening


def test_the_findings_quote_the_results_with_their_caveats(default_run, page):
    findings = "".join(re.findall('<p class="finding">.*?</p>', page, re.S))
    score = default_run.table("designs/five_norms/separation.csv").separation.min()
    assert f"is {score:.1f} out of 100" in findings
    assert f"The optimal plan asks {492 / 101:.2f} questions" in findings
    assert re.search("62% are at or below 0.2[^<]*<span[^>]*>This rests on the 11 rules", findings)


def test_a_study_of_people_has_results_and_methods_whose_works_are_listed(page):
    study = page.partition('id="participants-vuma_experiment"')[2].partition("<h3")[0]
    results, methods = (re.search(f"<b>{h}.</b> (.*)", study)[1] for h in ("Results", "Methods"))
    assert results.startswith("The listed norms do not account")
    assert re.search(r"p = 0\.0\d\d for the whole fit.*R-hat 1\.0.*effective sample size", results)
    authors = re.findall(r"([A-Z]\w+)(?: et al\.)?, \d{4}", methods)
    assert len(authors) > 5
    assert set(authors) <= set(re.findall(r'class="work">(\w+)', page))


def test_simulated_players_are_called_so_wherever_they_appear(default_run, page):
    assert set(re.findall(r"play Guess Who(.{0,11})", page)) == {" (simulated"}
    tables = list((default_run.path / "results/tables").glob("*guess_who*.tex"))
    assert tables
    assert all("(simulated participants)" in file.read_text(encoding="utf-8") for file in tables)


def test_numbers_paste_as_numbers_and_no_p_is_zero(page):
    assert "\N{MINUS SIGN}" not in "".join(re.findall("<td.*?</td>", page))
    assert not re.search(r'data-of="p"[^>]*>0\.0+<|p = 0\.?0*\W[^\d]', page)
    assert re.search(r'data-of="p"[^>]*>&lt;0.001<', page)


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
