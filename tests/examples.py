"""Seeded random models, with the awkward probabilities mixed in."""

import numpy as np

AWKWARD = (0, 0, 5e-324, 1e-310, 1e-300, 1e-30, 1e-12, 0.5, 1)


def distributions(rng, shape, awkward=0.0, choices=AWKWARD):
    """Distributions along the last axis, with this share of awkward weights."""
    weights = np.where(rng.random(shape) < awkward, rng.choice(choices, shape), rng.random(shape))
    weights[weights.max(axis=-1) < 1e-3, 0] = 1
    return weights / weights.sum(axis=-1, keepdims=True)


def models(count, hypotheses=2, answers=2, questions=1, awkward=0.0, choices=AWKWARD, seed=0):
    """Priors (count, H) and likelihoods (count, Q, H, A)."""
    rng = np.random.default_rng([seed, hypotheses, answers])
    prior = distributions(rng, (count, hypotheses), awkward, choices)
    return prior, distributions(rng, (count, questions, hypotheses, answers), awkward, choices)
