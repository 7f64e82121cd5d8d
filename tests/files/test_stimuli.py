import re

import pytest

from vuma.beliefs import BeliefModel, yes_or_no
from vuma.files.stimuli import write_sheets
from vuma.studies.design.materials import counterbalance
from vuma.studies.design.story import Story


def first_sheet(tmp_path, prior, yes, story=None, **options):
    story = story or Story()
    model = BeliefModel(*story.names(len(yes), len(prior), 2), prior, yes_or_no(yes))
    write_sheets(counterbalance(model, 1), story, tmp_path / "sheets.html", **options)
    return (tmp_path / "sheets.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("frequencies", "cells"),
    [
        (False, ["0.01%", "100%", "99.99%", "0%"]),
        (True, ["7", "30,000", "69,993", "0"]),
    ],
)
def test_a_sheet_shows_every_probability_exactly(tmp_path, frequencies, cells):
    page = first_sheet(tmp_path, [0.7, 0.3], [[0.0001, 1]], frequencies=frequencies)
    assert re.findall("<td>(.*?)</td>", page) == cells


def test_many_kinds_get_several_tables_and_one_box_for_each_question(tmp_path):
    page = first_sheet(tmp_path, [1 / 15] * 15, [[0.1] * 15, [0.2] * 15])
    assert (page.count("<table"), page.count("<td>"), page.count('class="box"')) == (3, 60, 2)
    assert page.count("6.67%") == 15


def test_names_stay_text(tmp_path):
    story = Story("<i>Ærø", "<i>魚", ["<i>a", "<i>b"], ["<i>{{ 7 * 7 }}"], ["<i>y", "<i>n"])
    page = first_sheet(tmp_path, [0.5, 0.5], [[0.1, 0.2]], story)
    assert "<i>" not in page
    assert all(f"&lt;i&gt;{name}" in page for name in ("Ærø", "魚", "a", "y", "{{ 7 * 7 }}"))
