"""The tutorial's commands, run as they are printed."""

import re
from pathlib import Path

import pytest
from folders import follow

from vuma.files.results import read_result

TUTORIAL = (Path(__file__).parents[2] / "docs/tutorial.md").read_text("utf-8")


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tutorial")
    follow("tutorial.md", folder)
    return folder / "moths/results"


def test_the_printed_table_is_what_the_commands_give(results):
    groups = read_result(results / "participants/pilot/groups.csv")
    printed = re.findall(r"^\| `(\w+)` \| (.+) \|$", TUTORIAL, re.MULTILINE)
    assert [name for name, _ in printed] == [group.split(" / ")[0] for group in groups.group]
    columns = groups[["share", "share_low", "share_high", "protected_exceedance"]].to_numpy()
    for (_, cells), computed in zip(printed, columns, strict=True):
        assert list(map(float, cells.split(" | "))) == pytest.approx(computed, abs=0.015)


def test_the_generating_norm_wins_and_the_faulty_rows_are_counted(results):
    summary = read_result(results / "participants/pilot/summary.csv").iloc[0]
    assert (summary.winner, summary.people, summary.excluded_people) == ("probability_gain", 80, 3)


def test_no_address_reaches_the_results_or_the_logs(results):
    contents = b"".join(file.read_bytes() for file in results.rglob("*") if file.is_file())
    assert b"person 1 (row 4)" in contents
    assert b"R_simulated" not in contents
    assert b"192.0.2." not in contents
    assert b"@example.org" not in contents


def test_the_report_holds_the_study(results):
    assert "pilot" in (results / "report.html").read_text("utf-8")
