"""People who weigh two norms: a softmax of w times one plus 1 - w times the other.

Each person has their own weight and temperature (Coenen, Rehder and Gureckis, 2015). Their
posterior is found on a grid, under priors that are flat in the weight and the log temperature.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import betainc, softmax

from vuma.behaviour.evidence import Evidence
from vuma.behaviour.noise import Indices
from vuma.behaviour.softmax import Softmax
from vuma.beliefs import Floats

WEIGHTS = (np.arange(50) + 0.5) / 50
TEMPERATURES = np.geomspace(0.01, 3, 30)  # for values that reach up to 1

_MIX, _RUN = np.column_stack([WEIGHTS, 1 - WEIGHTS]), 5
_HABITS = np.array([0.75, 0.125, 0.125])  # the mean of their prior in a population
_TIGHTNESS = np.array([0.7, 2.5, 10, 40, 160])  # of a population's Beta distribution: its a + b
_AT_ONCE = 100  # patterns


class Blend(Softmax):
    """A noise model whose "norms" are the `WEIGHTS`, and whose levels are the `TEMPERATURES`.

    It takes the usefulness of all K norms, and blends a `pair` of them as they are `seen`.
    """

    def __init__(self, seen: Softmax, pair: Indices) -> None:
        self._softmax, self._pair, self.levels = seen, pair, TEMPERATURES
        self._beta = np.tile(1 / TEMPERATURES, (len(WEIGHTS), 1))

    def values(self, usefulness: Floats) -> Floats:
        blended: Floats = _MIX @ self._softmax.values(usefulness)[..., self._pair, :]
        blended -= blended.max(-1, keepdims=True)
        return blended

    def log_choices(self, usefulness: Floats, situation: Indices, chosen: Indices) -> Floats:
        """As for any softmax, in a third of the time, since the weights are evenly spaced.

        A question's term is that at the middle of a run of weights, times a factor for the place in
        the run. So the sum over questions is a product of two small matrices.
        """
        both = self._softmax.values(usefulness)[:, self._pair].astype(np.float32)
        if both.min() < -4:  # far beyond the study's other values: the factors would overflow
            return super().log_choices(usefulness, situation, chosen)
        mix = _MIX.astype(np.float32)
        middle = mix[_RUN // 2 :: _RUN] @ both
        aside = both.swapaxes(1, 2) @ (mix[:_RUN] - mix[_RUN // 2]).T
        most = middle.max(-1)
        middle -= most[..., None]
        totals = [
            np.exp(np.maximum(middle * beta, -60)) @ np.exp(aside * beta)
            for beta in self._beta[0].astype(np.float32)
        ]
        log_total = np.log(totals).reshape(len(totals), len(both), -1).transpose(1, 2, 0)
        own = both[situation, :, chosen] @ mix.T - most[situation].repeat(_RUN, axis=1)
        log_p: Floats = own[..., None] * self._beta - log_total[situation]
        return log_p


class Weights(NamedTuple):
    """Each person's (N,) posterior mean weight with its 95% interval, and their temperature."""

    weight: Floats
    weight_low: Floats
    weight_high: Floats
    temperature: Floats


def own_weights(evidence: Evidence) -> Weights:
    """From the evidence of a `Blend` for all of its weights."""
    posterior = _likelihood(evidence)
    posterior[[0, -1]] /= 2  # the first and last temperatures stand for half a step each
    posterior /= posterior.sum(axis=(0, 2), keepdims=True)
    temperature = np.exp(np.log(TEMPERATURES) @ posterior.sum(2))
    return Weights(*np.vstack([_estimate(posterior.sum(0)), temperature])[:, evidence.pattern])


def mean_weights(evidence: Evidence, study: Indices, counts: NDArray[np.int64]) -> Floats:
    """The mean weight and its interval (3, E) in each `study` (N,) of people with `counts` (N,).

    A person's own estimate leans towards 0.5, the more so the noisier they are. This does not: a
    study's weights and log temperatures each have a Beta distribution, which is found on a grid.
    """
    likelihood = _likelihood(evidence).swapaxes(0, 1)
    by_temperature = _betas(len(TEMPERATURES), means=12)
    by_weight = _betas(len(WEIGHTS), means=len(WEIGHTS))
    by_mean = []
    for members in map(np.flatnonzero, study == np.arange(study.max() + 1)[:, None]):
        patterns, which = np.unique(evidence.pattern[members], return_inverse=True)
        people, log_p = np.bincount(which, counts[members]), np.zeros(1)
        for start in range(0, len(patterns), _AT_ONCE):
            some = slice(start, start + _AT_ONCE)
            each = by_temperature @ likelihood[patterns[some]] @ by_weight.T
            log_p = log_p + np.tensordot(people[some], np.log(each), 1)
        by_mean.append(softmax(log_p).reshape(-1, len(WEIGHTS)).sum(0))
    return _estimate(np.array(by_mean))


def _estimate(posterior: Floats) -> Floats:
    """The mean and 95% interval (3, U) of each `posterior` (U, W) over the weights."""
    below = posterior.cumsum(1) - posterior
    low, high = (
        ((share - below) / np.maximum(posterior, 1e-300)).clip(0, 1).mean(1)
        for share in (0.025, 0.975)
    )
    # An interval that stopped short of an end would never hold someone who follows one norm alone.
    first, last = posterior.max(1) / 7 < posterior[:, [0, -1]].T
    return np.array([posterior @ WEIGHTS, np.where(first, 0, low), np.where(last, 1, high)])


def _likelihood(evidence: Evidence) -> Floats:
    """Each pattern's likelihood (L, U, W), up to a factor, at each temperature and weight."""
    log_ratio = evidence.log_ratio[..., :-1]
    likelihood = np.exp(log_ratio - log_ratio.max(axis=(0, 1, 3), keepdims=True))
    return np.tensordot(_HABITS[: len(likelihood)], likelihood, 1)


def _betas(cells: int, means: int) -> Floats:
    """The probability of so many equal `cells`, for each tightness and each of so many `means`."""
    mean = (np.arange(means) + 0.5) / means
    a, b = (np.outer(_TIGHTNESS, share).reshape(-1, 1) for share in (mean, 1 - mean))
    # No person is impossible in any population.
    mass: Floats = np.maximum(np.diff(betainc(a, b, np.linspace(0, 1, cells + 1))), 1e-12)
    return mass
