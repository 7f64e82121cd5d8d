"""However many norms there are, a figure stays about the size of a page."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from vuma.beliefs import BeliefModel, yes_or_no
from vuma.figures.environments import draw_pairs
from vuma.figures.limiting_cases import draw_dstr
from vuma.figures.models import draw_ranks
from vuma.figures.plans import draw_summary
from vuma.figures.trees import draw_trees
from vuma.norms.catalogue import get_norm
from vuma.studies.environments import tally
from vuma.studies.environments.generate import random_environments
from vuma.studies.environments.score import score_environments
from vuma.studies.environments.tables import agreement_tables
from vuma.studies.models import question_columns
from vuma.studies.planning.compare import plan_model

LEVELS = (0, 0.5, 1, 2, 4, 8, 16, 32)
NORMS = [f"sharma_mittal({order}, {degree})" for order in LEVELS for degree in LEVELS]
KINDS = [{"questions": 2, "prior": None, "likelihood": (0, 1)}]
RANDOM = np.random.default_rng(0)
MODEL = BeliefModel(
    tuple("abcd"),
    tuple("stuvwxyz"),
    (("yes", "no"),) * 8,
    RANDOM.dirichlet(np.ones(4)),
    yes_or_no(RANDOM.random((8, 4))),
)


def counts(norms, trials):
    blocks = random_environments(0, 0, trials, KINDS)
    scored = ((block, score_environments(block, list(map(get_norm, norms)))) for block in blocks)
    return tally.tally_environments(scored, 1, 0.05)


def assert_fits(figure, height=10):
    assert (figure.get_size_inches() <= (8.01, height)).all()


def test_a_tally_in_parts_is_the_whole(monkeypatch):
    whole = counts(NORMS[8:14], 500)
    monkeypatch.setattr(tally, "_CELLS", 36 * 77)
    np.testing.assert_array_equal(counts(NORMS[8:14], 500), whole)


@pytest.mark.parametrize("count", [11, 64])
def test_environments_put_each_pair_in_its_two_cells(count):
    agreement, _ = agreement_tables(counts(NORMS[:count], 200), 200, KINDS, NORMS[:count])
    figure = draw_pairs(agreement, "many")
    assert_fits(figure)
    below, above = (image.get_array() for image in figure.axes[0].collections)
    a, b = np.triu_indices(count, 1)
    np.testing.assert_allclose(below[b, a], 100 * agreement.disagree)
    np.testing.assert_allclose(above[a, b], 100 * agreement.tie)


def test_limiting_cases_show_each_pairs_highest_dstr():
    rows = [(a, b, p, 0.0) for a, b in combinations(NORMS, 2) for p in (0.5, 0.9)]
    cases = pd.DataFrame(rows, columns=["norm_a", "norm_b", "prior", "dstr"])
    cases.loc[3, "dstr"] = 70
    figure = draw_dstr(cases)
    assert_fits(figure)
    cells = figure.axes[0].collections[0].get_array()
    assert (cells[2, 0], cells.sum()) == (70, 70)


def test_models_get_the_whole_width_and_say_how_many_are_shown():
    scores = pd.DataFrame(question_columns(MODEL, list(map(get_norm, NORMS))))
    figure = draw_ranks(dict.fromkeys("abcde", scores))
    assert_fits(figure)
    assert figure.get_supxlabel() == "The first 4 of 5 models"


def test_plans_say_what_they_leave_out():
    summary, trees = plan_model(MODEL, NORMS, budget=3)
    figure = draw_summary(summary, "many")
    assert_fits(figure)
    assert "first 40 of 66 planners" in figure.get_suptitle()
    sweep = pd.concat(summary.assign(budget=budget) for budget in range(1, 101))
    figure = draw_summary(sweep, "many")
    assert figure.get_figwidth() < 15
    assert "first 40 of 100 settings" in figure.get_suptitle()
    (picture,) = draw_trees(summary, trees, "many")
    assert_fits(picture, height=21)
    assert "first 8 of" in picture.axes[0].texts[0].get_text()
