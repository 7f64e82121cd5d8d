import sys

import numpy as np
import pytest
from examples import models
from numpy.testing import assert_allclose

from vuma import BeliefModel, InputError, score, usefulness
from vuma.norms.catalogue import get_norm


def test_a_function_in_a_file_is_a_norm(tmp_path):
    file = tmp_path / "my norms.py"
    file.write_text(
        "def yes(prior, likelihood):\n  return (prior[:, None] * likelihood[..., 0]).sum(-1)"
    )
    prior, likelihood = models(20_000, questions=3)
    expected = np.einsum("nh,nqh->nq", prior, likelihood[..., 0])
    assert_allclose(usefulness(prior, likelihood, f"{file}:yes"), expected)


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda prior, likelihood: prior, "a value per question"),
        (lambda prior, likelihood: likelihood[..., 0, 0] * np.nan, "gave NaN"),
        (lambda prior, likelihood: 1 / 0, "ZeroDivisionError"),
    ],
)
def test_a_broken_norm_is_named(function, message):
    with pytest.raises(InputError, match=message):
        usefulness(*models(3), function)


@pytest.mark.parametrize(
    "source",
    [
        "from helper import VALUE\ndef f(p, l):\n  return VALUE + 0 * l[..., 0, 0]",
        "from .helper import VALUE\ndef f(p, l):\n  return VALUE + 0 * l[..., 0, 0]",
        "def f(p, l):\n  import helper\n  return helper.VALUE + 0 * l[..., 0, 0]",
        "from tools.deep import VALUE\ndef f(p, l):\n  return VALUE + 0 * l[..., 0, 0]",
    ],
)
def test_each_norm_imports_the_helpers_beside_it(tmp_path, source):
    def write(folder, value):
        (tmp_path / folder / "tools").mkdir(parents=True, exist_ok=True)
        (tmp_path / folder / "norm.py").write_text(source)
        (tmp_path / folder / "helper.py").write_text(f"VALUE = {value}")
        (tmp_path / folder / "tools/deep.py").write_text("from helper import VALUE")
        return get_norm(f"{tmp_path / folder / 'norm.py'}:f")

    path, norms = list(sys.path), [write("a", 1), write("b", 2)]
    assert [usefulness(*models(1), norm).max() for norm in norms * 2] == [1, 2, 1, 2]
    assert usefulness(*models(1), write("a", 3)).max() == 3
    assert sys.path == path and "helper" not in sys.modules
    assert not list(tmp_path.rglob("__pycache__"))


def test_a_norm_takes_parameters_that_name_it(tmp_path):
    file = tmp_path / "mine.py"
    file.write_text("def first(prior, given, power=1, **_):\n    return given[..., 0, 0] ** power")
    model = BeliefModel(("h",), ("q",), (("no", "yes"),), [1], [[[0.25, 0.75]]])
    calls = ["first", "first(power = 2)", "first(power=-1, kind='a, b.py:c')"]
    table = score(model, [*(f"{file}:{call}" for call in calls), "positive_test"])
    assert table.loc["q"].to_dict() == {
        "first": 0.25,
        "first(power=2)": 0.0625,
        calls[2]: 4,
        "positive_test": 0.75,
    }


@pytest.mark.parametrize("arguments", ["2", "power=two", "power=print(1)", "a=1, a=2", "a=1)(b=2"])
def test_parameters_are_only_named_literals(arguments):
    with pytest.raises(InputError, match="wrong parameters"):
        usefulness([1], [[[1]]], f"mine.py:first({arguments})")
