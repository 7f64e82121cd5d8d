import math

import pytest

from vuma.config.root import load_config
from vuma.errors import InputError


@pytest.fixture
def load(tmp_path):
    (file := tmp_path / "data.csv").touch()
    models = {"first": str(file), "second": str(file)}
    return lambda **keys: load_config(
        {"models": models, "participants": {"pilot": {"file": str(file), **keys}}}
    ).participants["pilot"]


def test_a_heat_map_takes_an_infinite_order(load):
    assert load(heat_map={"orders": [1, "inf"]}).heat_map.orders == [1, math.inf]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"model": "third"}, r"pilot.model takes a name .*\(first, second\), not third"),
        ({"questions": ["a", "b"]}, "pilot.questions lists the questions of one model"),
        ({"unreported": {"count": 2, "mean_spearman": {"impcat": 0}}}, "impact, .*not impcat"),
        ({"unreported": {"count": 2, "mean_spearman": {"impact": 26}}}, "mean_spearman.impact"),
        ({"heat_map": {"orders": [math.nan]}}, "heat_map.orders"),
    ],
)
def test_a_wrong_setting_is_named(load, keys, message):
    with pytest.raises(InputError, match=message):
        load(**keys)
