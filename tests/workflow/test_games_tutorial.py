"""The second tutorial's commands, run as they are printed."""

import re

import pytest
from folders import follow

from vuma.files.results import read_result


def test_the_printed_differences_are_what_the_commands_give(tmp_path):
    page = follow("games.md", tmp_path)
    study = tmp_path / "animals/results/participants/guess_who"
    contrasts = read_result(study / "contrasts.csv").set_index(["measure", "norm"])
    printed = re.findall(r"^\| `(share|efficiency)` \| `(\w+)` \| (.+) \|$", page, re.MULTILINE)
    assert len(printed) == 2
    for measure, norm, cells in printed:
        computed = contrasts.loc[(measure, norm), ["difference", "low", "high"]].tolist()
        assert list(map(float, cells.split(" | "))) == pytest.approx(computed, abs=0.03)
    winners = read_result(study / "conditions.csv").winner.tolist()
    assert winners == ["", "positive_test", "information_gain"]
    report = (tmp_path / "animals/results/report.html").read_text("utf-8")
    assert "positive test in novices and information gain in experts" in report
