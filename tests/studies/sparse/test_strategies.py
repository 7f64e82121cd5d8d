import numpy as np
import pytest
from plain_games import expected_entropy

from vuma.studies.sparse.strategies import View, expected_information, optimal


@pytest.mark.parametrize(("held", "unheld"), [(1, 0), (7, 0), (7, 1), (7, 121), (30, 400)])
@pytest.mark.parametrize("sparsity", [0.001, 0.2, 0.5, 0.9])
def test_expected_information_follows_equations_7_and_9(held, unheld, sparsity):
    expected = np.log(held + unheld) - expected_entropy(held, unheld, sparsity)
    assert expected_information(held, unheld, sparsity) == pytest.approx(expected, abs=1e-10)


@pytest.mark.parametrize(
    ("survivors", "sparsity", "best"),
    [(128, 0.2, [7]), (10**6, 0.2, [7]), (128, 0.8, [0]), (7, 0.2, [3, 4]), (128, 0.5, [3, 4])],
)
def test_the_optimal_strategy_leans_against_the_unheld_rules(survivors, sparsity, best):
    yeses = np.arange(8, dtype=np.uint8)[:, None]
    merits = optimal(View(yeses, np.array([7]), np.array([survivors]), sparsity))
    assert np.flatnonzero(merits == merits.max()).tolist() == best
