from itertools import combinations, permutations, product

import numpy as np
import pytest
from scipy.stats import binomtest, spearmanr

from vuma.behaviour.kinds import KINDS
from vuma.studies.participants.agreement import (
    correlations,
    exact_test,
)
from vuma.ties import ranks

WEAK_ORDERS = np.unique(ranks(np.array(list(product(range(4), repeat=4)), dtype=float)), axis=0)
STRICT = np.array(list(permutations([1.0, 2, 3, 4])))


def exact_matches(rankings, predicted, kind):
    return KINDS[kind].matches(rankings[:, None], predicted)


def chance_of_match(rankings, predicted, kind):
    return KINDS[kind].chance(rankings[:, None], predicted)


def test_correlations_of_mid_ranks_are_spearmans_with_ties():
    varied = WEAK_ORDERS[WEAK_ORDERS.std(1) > 0]
    np.testing.assert_allclose(
        correlations(varied[:, None], varied), spearmanr(varied, axis=1).statistic, atol=1e-11
    )


def test_a_constant_row_correlates_0_an_infinite_one_not_at_all_and_a_tiny_one_fully():
    rows = np.array([[0.1, 0.1, 0.1], [1, 2, np.inf], [1e-300, 2e-300, 3e-300]])
    np.testing.assert_array_equal(correlations(np.array([1.0, 2, 3]), rows), [0, np.nan, 1])


def test_a_match_shows_every_strict_preference_of_the_norm():
    def slow(given, norm):
        pairs = combinations(range(4), 2)
        return all(
            (given[i] - given[j]) * (norm[i] - norm[j]) > 0 for i, j in pairs if norm[i] != norm[j]
        )

    expected = [[slow(given, norm) for norm in WEAK_ORDERS] for given in WEAK_ORDERS]
    assert exact_matches(WEAK_ORDERS, WEAK_ORDERS, "rank").tolist() == expected


@pytest.mark.parametrize(("kind", "possible"), [("rank", STRICT), ("choice", ranks(np.eye(4)))])
def test_chance_is_the_share_of_possible_responses_that_match_whatever_the_norm_ties(
    kind, possible
):
    chance = chance_of_match(possible, WEAK_ORDERS, kind)[0]
    np.testing.assert_allclose(chance, exact_matches(possible, WEAK_ORDERS, kind).mean(0))


def test_a_selection_matches_if_it_could_be_the_top_of_the_norms_order():
    subsets = 2.0 - np.array(list(product([0, 1], repeat=4)))
    matches = exact_matches(subsets, WEAK_ORDERS, "selection")
    for subset, row in zip(subsets, matches, strict=True):
        taken, left = WEAK_ORDERS[:, subset == 1], WEAK_ORDERS[:, subset == 2]
        slow = taken.max(1) <= left.min(1) if taken.size and left.size else False
        assert (row == slow).all()
    by_size = [matches[subsets.sum(1) == subset.sum()].mean(0) for subset in subsets]
    np.testing.assert_allclose(chance_of_match(subsets, WEAK_ORDERS, "selection"), by_size)


def test_chance_for_ratings_deals_out_the_persons_own_ratings():
    shuffles = STRICT.astype(int) - 1
    slow = [exact_matches(given[shuffles], WEAK_ORDERS, "rating").mean(0) for given in WEAK_ORDERS]
    np.testing.assert_allclose(chance_of_match(WEAK_ORDERS, WEAK_ORDERS, "rating"), slow)


@pytest.mark.parametrize(
    ("matches", "responses", "chance"),
    [(48, 148, 1 / 24), (0, 148, 1 / 24), (3, 10, 0.5), (50_400, 200_000, 0.25), (9, 9, 1.0)],
)
def test_with_one_chance_the_test_is_the_exact_binomial(matches, responses, chance):
    expected = binomtest(matches, responses, chance).pvalue
    assert exact_test(matches, {chance: responses}) == pytest.approx(expected, rel=1e-8, abs=0)


def test_with_several_chances_the_test_sums_over_every_outcome():
    chances = np.array([0, 0.1, 0.1, 0.1, 0.5, 0.5, 1])
    outcomes = np.array(list(product([0, 1], repeat=7)))
    mass = np.bincount(outcomes.sum(1), np.where(outcomes, chances, 1 - chances).prod(1))
    fast = [exact_test(k, {0: 1, 0.1: 3, 0.5: 2, 1: 1}) for k in range(8)]
    np.testing.assert_allclose(fast, [mass[mass <= each].sum() for each in mass])
