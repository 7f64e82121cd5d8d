from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from vuma.beliefs import BeliefModel, yes_or_no
from vuma.figures.plans import draw_summary
from vuma.figures.style import save_figures
from vuma.figures.trees import draw_trees
from vuma.files.results import read_result, write_table
from vuma.spaces import Space
from vuma.studies.planning.compare import plan_model, plan_space
from vuma.studies.planning.shortfall import plan_random_spaces, random_space

MODEL = BeliefModel(
    ("1", "NA"),
    ("$a^$", "007"),
    (("0", "1"),) * 2,
    [0.6, 0.4],
    yes_or_no([[0.9, 0.2], [0.3, 0.6]]),
)


@pytest.fixture
def drawn(tmp_path):
    """The figures of some plans, by way of their files: the summary, then the trees."""

    def draw(*plans):
        tables = []
        for parts in zip(*plans, strict=True):
            write_table(pd.concat(parts), tmp_path / "table.csv")
            tables.append(read_result(tmp_path / "table.csv"))
        figures = [draw_summary(tables[0], "study")]
        figures += [] if "spaces" in tables[0] else draw_trees(*tables, "study")
        for figure in figures:
            figure.draw_without_rendering()
        return figures

    with save_figures(tmp_path, dpi=100):
        yield draw


def texts(figure):
    return [text.get_text() for text in figure.axes[0].texts]


def test_long_names_in_a_large_tree_neither_overlap_nor_leave_the_picture(drawn):
    says_yes = np.random.default_rng(0).random((60, 12)) < 0.3
    questions = [f"Would WOMEN AND MEN agree on matter number {q} or not?" for q in range(12)]
    space = Space.from_yes_no(says_yes, [f"Animal {h} " * 9 for h in range(60)], questions)
    _, picture = drawn(plan_space(space, ["impact"]))
    boxes = [text.get_window_extent() for text in picture.axes[0].texts if text.get_text()]
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
    assert all(picture.bbox.contains(*corner) for box in boxes for corner in box.corners())
    assert any("the first 15 of" in text for text in texts(picture))


def test_a_question_with_very_many_answers_is_cut(drawn):
    names = tuple(map(str, range(200)))
    space = Space(names, ("which",), (names,), np.arange(200, dtype=np.int32)[:, None])
    _, picture = drawn(plan_space(space, ["impact"]))
    assert any("the first 33 of 201 nodes" in text for text in texts(picture))


def test_a_sweep_has_a_picture_per_goal_in_which_names_stay_text(drawn):
    goals = [{"budget": 2}, {"budget": 1}, {"budget": 1, "confidence": 0.5}]
    _, *pictures = drawn(*(plan_model(MODEL, **goal) for goal in goals))
    titles = ["study: budget 2", "study: budget 1", "study: budget 1, confidence 0.5"]
    assert [texts(picture)[0] for picture in pictures] == titles
    assert {"$a^$", "007", "0", "1"} <= set(texts(pictures[0]))


def test_an_optimum_that_is_not_proved_is_not_called_optimal(drawn):
    bars, picture = drawn(plan_space(random_space(1, 0, 80, 30, 0.2, "random"), max_nodes=1))
    assert bars.axes[0].get_yticklabels()[0].get_text() == "Best found (not proved)"
    assert texts(picture)[1].startswith("Best found (not proved)")


@pytest.mark.parametrize(("norm", "points"), [("impact", 1), ("likelihood_difference", 0)])
def test_the_shortfall_shows_each_norm_that_applies(drawn, norm, points):
    (figure,) = drawn(plan_random_spaces(1, 1, 6, 4, 0.5, [norm]))
    assert len(figure.axes[0].containers) == points
