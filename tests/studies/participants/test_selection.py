import numpy as np
import pytest

from vuma.behaviour.order import simulate_rankings
from vuma.errors import InputError
from vuma.studies.participants.selection import DECISIVE, select_norms

PREDICTED = np.array([[2.0, 4, 3, 1], [3, 4, 2, 1], [2, 3, 1, 4], [3, 2, 1, 4]])


def test_each_generating_norm_wins_its_own_studies():
    rng = np.random.default_rng(0)
    follows = np.arange(400) % 4
    rankings = simulate_rankings(rng, PREDICTED[follows, None], 0.2, (400, 60))
    wins = select_norms(rng, rankings, PREDICTED).protected_exceedance > DECISIVE
    assert wins[np.arange(400), follows].mean() > 0.98
    assert wins.sum() == wins[np.arange(400), follows].sum()


@pytest.mark.parametrize("people", [5, 30, 150])
def test_random_responders_produce_no_winner(people):
    rng = np.random.default_rng(people)
    rankings = rng.random((300, people, 4)).argsort(-1)
    assert select_norms(rng, rankings, PREDICTED).protected_exceedance[:, :-1].max() < DECISIVE


def test_norms_with_one_order_are_one_group_and_one_that_ties_everything_is_random():
    predicted = [[1, 2, 3], [7, 7, 7], [3, 2, 1], [10, 20, np.inf]]
    selection = select_norms(np.random.default_rng(0), [[[1, 2, 3]]], predicted)
    assert selection.group.tolist() == [0, 2, 1, 0]
    assert selection.share.sum(1) == pytest.approx([1])


@pytest.mark.parametrize("rankings", [np.ones((5, 4)), np.ones((1, 5, 3)), [[[1, 2, 3, np.nan]]]])
def test_rankings_of_a_wrong_shape_or_with_gaps_are_refused(rankings):
    with pytest.raises(InputError, match="must be"):
        select_norms(np.random.default_rng(0), rankings, PREDICTED)
