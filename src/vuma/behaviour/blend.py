"""People who weigh two norms: a softmax of w times one plus 1 - w times the other.

Each person has their own weight and temperature (Coenen, Rehder and Gureckis, 2015). Their
posterior is found on a grid, under priors that are flat in the weight and the log temperature.
"""

from typing import NamedTuple

import numpy as np

from vuma.behaviour.evidence import Evidence
from vuma.behaviour.noise import Indices
from vuma.behaviour.softmax import Softmax
from vuma.beliefs import Floats

WEIGHTS = (np.arange(50) + 0.5) / 50
TEMPERATURES = np.geomspace(0.01, 3, 30)  # for values that reach up to 1

_HABITS = np.array([0.75, 0.125, 0.125])  # the mean of their prior in a population


class Blend(Softmax):
    """A noise model whose "norms" are the `WEIGHTS`, and whose levels are the `TEMPERATURES`.

    It takes the usefulness of all K norms, and sees the `pair` of them as `softmax` does.
    """

    def __init__(self, softmax: Softmax, pair: Indices) -> None:
        self._softmax, self._pair, self.levels = softmax, pair, TEMPERATURES
        self._beta = np.tile(1 / TEMPERATURES, (len(WEIGHTS), 1))

    def values(self, usefulness: Floats) -> Floats:
        both = self._softmax.values(usefulness)[..., self._pair, :]
        blended: Floats = np.column_stack([WEIGHTS, 1 - WEIGHTS]) @ both
        blended -= blended.max(-1, keepdims=True)
        return blended


class Weights(NamedTuple):
    """Each person's (N,) posterior mean weight with its 95% interval, and their temperature."""

    weight: Floats
    weight_low: Floats
    weight_high: Floats
    temperature: Floats


def own_weights(evidence: Evidence) -> Weights:
    """From the evidence of a `Blend` for all of its weights."""
    log_ratio = evidence.log_ratio[..., :-1]
    likelihood = np.exp(log_ratio - log_ratio.max(axis=(0, 1, 3), keepdims=True))
    posterior = np.tensordot(_HABITS[: len(likelihood)], likelihood, 1)  # (L, U, W)
    posterior[[0, -1]] /= 2  # the first and last temperatures stand for half a step each
    posterior /= posterior.sum(axis=(0, 2), keepdims=True)
    by_weight = posterior.sum(0)
    below = by_weight.cumsum(1) - by_weight

    def quantile(share: float) -> Floats:
        passed: Floats = ((share - below) / np.maximum(by_weight, 1e-300)).clip(0, 1).mean(1)
        return passed

    # An interval that stopped short of an end would never hold someone who follows one norm alone.
    low = np.where(by_weight[:, 0] > by_weight.max(1) / 7, 0.0, quantile(0.025))
    high = np.where(by_weight[:, -1] > by_weight.max(1) / 7, 1.0, quantile(0.975))
    temperature = np.exp(np.log(TEMPERATURES) @ posterior.sum(2))
    return Weights(*(x[evidence.pattern] for x in (by_weight @ WEIGHTS, low, high, temperature)))
