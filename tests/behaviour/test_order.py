from itertools import combinations, permutations

import numpy as np
import pytest
from scipy.stats import chisquare, kendalltau

from vuma.behaviour.order import (
    dispersion,
    log_chance,
    log_likelihood_ratio,
    simulate_rankings,
)
from vuma.errors import InputError
from vuma.ties import ranks


def against(first, second):
    pairs = combinations(range(len(first)), 2)
    return sum((first[i] - first[j]) * (second[i] - second[j]) < 0 for i, j in pairs)


def enumerated(response, predicted, phi):
    """The likelihood, summed over every ordering that fits the response."""
    orderings = list(permutations(range(1, len(predicted) + 1)))
    weights = np.array([phi ** against(ordering, predicted) for ordering in orderings])
    fits = [not against(ordering, response) for ordering in orderings]
    return weights[fits].sum() / weights.sum()


@pytest.mark.parametrize("questions", [2, 3, 4, 5])
def test_the_likelihood_equals_the_sum_over_orderings_with_ties_on_both_sides(questions):
    rng = np.random.default_rng(questions)
    rankings, predicted = (ranks(rng.integers(4, size=(n, questions)) * 1.0) for n in (8, 3))
    noise = np.array([0, 0.2, 0.75, 1])
    fast = log_likelihood_ratio(rankings, predicted, noise) + log_chance(rankings)[:, None, None]
    slow = [
        [[enumerated(r, p, phi) for phi in dispersion(noise, questions)] for p in predicted]
        for r in rankings
    ]
    np.testing.assert_allclose(np.exp(fast), slow, rtol=1e-10)


@pytest.mark.parametrize("predicted", [[2, 4, 1, 3], [2.5, 2.5, 1, 4], [2.5] * 4])
def test_simulated_rankings_have_the_models_probabilities(predicted):
    drawn = simulate_rankings(np.random.default_rng(1), predicted, 0.5, 20_000)
    patterns, counts = np.unique(drawn, axis=0, return_counts=True)
    expected = [20_000 * enumerated(p, predicted, dispersion(0.5, 4)) for p in patterns]
    assert len(patterns) == 24
    assert chisquare(counts, expected).pvalue > 0.01


@pytest.mark.parametrize("questions", [2, 4, 40])
def test_noise_is_one_minus_kendalls_correlation_for_any_number_of_questions(questions):
    predicted = np.arange(questions)
    drawn = simulate_rankings(np.random.default_rng(2), predicted, 0.3, 1_000)
    tau = kendalltau(drawn, predicted, axis=1).statistic
    assert abs(tau.mean() - 0.7) < 3 * tau.std() / np.sqrt(len(tau))


def test_without_noise_each_person_follows_their_own_norm():
    predicted = np.array([[1, 2, 3], [3, 1, 2]])
    drawn = simulate_rankings(np.random.default_rng(3), predicted, 0, (50, 2))
    assert (drawn == predicted).all()


@pytest.mark.parametrize("noise", [-0.1, 1.1, np.nan])
def test_noise_outside_0_to_1_is_refused(noise):
    with pytest.raises(InputError, match="noise must be from 0"):
        simulate_rankings(np.random.default_rng(0), [1, 2], noise, 3)
