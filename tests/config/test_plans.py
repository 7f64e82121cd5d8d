from pathlib import Path

import pytest

from vuma.config.root import load_config
from vuma.errors import InputError
from vuma.studies.planning.search import MAX_NODES

FILE = str(Path(__file__).parents[2] / "resources/examples/dependence.csv")


def study(**keys):
    return load_config({"models": {"m": FILE}, "plans": {"p": keys}}).plans["p"]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({}, "exactly one"),
        ({"space": FILE, "model": "m"}, "exactly one"),
        ({"space": FILE, "budget": 2}, "budget only together with model"),
        ({"model": "m", "budget": 2, "costs": FILE}, "costs only together with space"),
        ({"model": "m"}, "needs a budget"),
        ({"model": "m", "confidence": 95}, "plans.p.confidence: takes a probability"),
        ({"model": "m", "confidence": 0}, "above 0"),
        ({"model": "other", "budget": 1}, r"plans.p.model takes a name .*\(m\), not other"),
    ],
)
def test_a_wrong_study_is_refused_with_its_key(keys, message):
    with pytest.raises(InputError, match=message):
        study(**keys)


def test_a_sweep_has_a_goal_and_a_picture_per_combination():
    swept = study(model="m", budget=[1, 2], confidence=0.9)
    assert swept.goals == [{"budget": 1, "confidence": 0.9}, {"budget": 2, "confidence": 0.9}]
    assert swept.tree_figures("p") == ["plans_p_trees_1", "plans_p_trees_2"]


def test_the_config_and_the_library_have_one_default_budget():
    assert study(space=FILE).max_nodes == MAX_NODES
