"""The sampler against integration, and its diagnostics against chains of known quality."""

import numpy as np
import pytest
from scipy.signal import lfilter

from vuma.behaviour.convergence import diagnose
from vuma.behaviour.evidence import Style, Weighing
from vuma.behaviour.kinds import RANK
from vuma.behaviour.noise import LEVELS
from vuma.behaviour.order import Order
from vuma.behaviour.population import sample
from vuma.behaviour.simulation import simulate

VALUES = np.array([[[3.0, 2, 4, 1], [2, 3, 4, 1], [1, 3, 4, 2]]])


@pytest.mark.parametrize(("chains", "repeats"), [(6, 1), (64, 1), (64, 2)])
def test_the_sampler_agrees_with_plain_averaging_over_the_prior(chains, repeats):
    rng = np.random.default_rng(0)
    follows = np.array([[0] * 6 + [1] * 2])
    (block,) = simulate(rng, RANK, Order(0.3), [VALUES], follows, repeats=repeats).sample.blocks
    evidence = Weighing(RANK, Order(), 8, 3).add(block).evidence(np.arange(3))
    counts = np.bincount(evidence.pattern)[None]
    group, patterns = np.array([0, 1, 1, 2]), np.arange(counts.size)[None]
    # Few chains estimate the risk roughly, so the study is sampled several times over.
    patterns, counts = (each.repeat(64 // chains, 0) for each in (patterns, counts))
    found = sample(rng, evidence, group, patterns, counts, chains, 500, 16_000)

    size = 100_000
    by_group, split = rng.dirichlet([0.5, 0.5, 1], size), rng.random(size)
    within = np.column_stack([np.ones(size), split, 1 - split, np.ones(size)])
    style = Style.at(rng.random((size, 2 * repeats)))
    mix = (style.habits.T[..., None] * style.weights(len(LEVELS))[:, None]).reshape(size, -1)
    weight, at_equal_shares = np.ones(size), np.ones(size)
    for pattern in evidence.pattern:
        each = mix @ np.exp(evidence.log_ratio[:, :, pattern]).reshape(-1, 4) * within
        weight *= (each * by_group[:, group]).sum(1)
        at_equal_shares *= each.sum(1) / 3
    risk = at_equal_shares.sum() / (at_equal_shares.sum() + weight.sum())
    weight /= weight.sum()

    shares = weight @ (by_group[:, group] * within)
    assert found.shares.mean((0, 1)) == pytest.approx(shares, abs=0.015)
    assert found.quantiles[..., 0].mean() == pytest.approx(weight @ style.typical, abs=0.015)
    assert found.omnibus_risk.mean() == pytest.approx(risk, abs=0.015)
    protected = (1 - risk) * np.bincount(by_group.argmax(1), weight) + risk / 3
    assert found.protected_exceedance()[0] == pytest.approx(protected, abs=0.02)


def test_effective_size_is_that_of_an_autoregression_and_chains_apart_have_not_converged():
    noise = np.random.default_rng(1).normal(size=(4_000, 8))
    chains = lfilter([1], [1, -0.8], noise, axis=0)
    r_hat, size = diagnose(chains)
    assert r_hat < 1.01
    assert size == pytest.approx(32_000 * 0.2 / 1.8, rel=0.15)
    assert diagnose(chains + np.arange(8) % 2 * 2)[0] > 1.1
