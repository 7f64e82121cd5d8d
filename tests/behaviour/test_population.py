"""The sampler against integration, and its intervals against the truth of simulated studies."""

from itertools import permutations

import numpy as np
import pytest

from vuma.behaviour.order import (
    NOISE_LEVELS,
    log_likelihood_ratio,
    simulate_rankings,
)
from vuma.behaviour.population import Evidence, sample
from vuma.studies.participants.shares import share_intervals

# Diagnosticity, log diagnosticity, information gain and probability gain in Nelson's experiment.
PREDICTED = np.array([[2.0, 4, 3, 1], [3, 4, 2, 1], [2, 3, 1, 4], [3, 2, 1, 4]])
ORDERINGS = np.array(list(permutations([1.0, 2, 3, 4])))


def fit(rng, rankings, predicted, draws):
    counts = (rankings[:, :, None] == ORDERINGS).all(-1).sum(1)
    evidence = Evidence.from_log_ratio(log_likelihood_ratio(ORDERINGS, predicted, NOISE_LEVELS))
    return sample(rng, evidence, np.tile(np.arange(24), (len(counts), 1)), counts, draws)


def simulated_studies(shares, noise, studies, people, draws=800):
    rng = np.random.default_rng(people)
    follows = rng.choice(5, (studies, people), p=shares)
    with_random = np.vstack([PREDICTED, np.ones(4)])
    rankings = simulate_rankings(rng, with_random[follows], noise, follows.shape)
    return fit(rng, rankings, PREDICTED, draws)


def test_the_sampler_agrees_with_plain_averaging_over_the_prior():
    rng = np.random.default_rng(0)
    rankings = simulate_rankings(rng, PREDICTED[[2] * 6 + [3] * 2], 0.3, 8)
    draws = fit(rng, np.tile(rankings, (100, 1, 1)), PREDICTED[2:], 1_000).pooled()

    size = 200_000
    shares, typical = rng.dirichlet([0.5, 0.5, 1], size), rng.uniform(0, 0.75, size)
    atypical = (rng.random(size) * (rng.random(size) > 0.8))[:, None]
    weight, at_equal_shares = np.ones(size), np.ones(size)
    for ratio in np.exp(log_likelihood_ratio(rankings, PREDICTED[2:], NOISE_LEVELS)):
        usual = np.column_stack([np.interp(typical, NOISE_LEVELS, row) for row in ratio])
        each = np.column_stack([(1 - atypical) * usual + atypical * ratio.mean(1), np.ones(size)])
        weight *= (each * shares).sum(1)
        at_equal_shares *= each.mean(1)
    risk = at_equal_shares.sum() / (at_equal_shares.sum() + weight.sum())
    exceedance = np.bincount(shares.argmax(1), weight) / weight.sum()

    assert draws.shares.mean(0)[0] == pytest.approx(weight @ shares / weight.sum(), abs=0.01)
    assert draws.omnibus_risk()[0] == pytest.approx(risk, abs=0.01)
    protected = (1 - risk) * exceedance + risk / 3
    assert draws.protected_exceedance()[0] == pytest.approx(protected, abs=0.01)


@pytest.mark.parametrize(
    ("shares", "noise", "people"),
    [([0.1, 0.1, 0.4, 0.25, 0.15], 0.3, 200), ([0, 0, 0.6, 0.4, 0], 0.15, 150)],
)
def test_known_shares_are_recovered_from_one_ranking_each_and_intervals_cover(
    shares, noise, people
):
    draws = simulated_studies(shares, noise, 200, people)
    low, high = share_intervals(draws.shares)
    covered = (low <= shares) & (shares <= high)
    assert draws.shares.mean((0, 1)) == pytest.approx(shares, abs=0.035)
    assert covered.mean(0).min() > 0.88
    assert covered[:, np.array(shares) > 0].mean() == pytest.approx(0.95, abs=0.03)


def test_norms_without_followers_leave_the_random_responders_their_share():
    draws = simulated_studies([0, 0, 0, 0, 1], 0.2, 100, 100, draws=2_000)
    assert draws.shares[..., -1].mean() > 0.65  # a uniform prior gives 0.5
    assert (share_intervals(draws.shares)[1][:, -1] == 1).mean() > 0.88


def test_an_interval_reaches_1_when_everyone_follows_one_norm():
    _, high = share_intervals(simulated_studies([0, 0, 1, 0, 0], 0.2, 100, 100, draws=4_000).shares)
    assert (high[:, 2] == 1).mean() > 0.88
