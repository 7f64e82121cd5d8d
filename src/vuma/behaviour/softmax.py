"""The softmax model of noise: Luce's (1959) choice rule, and Plackett's (1975) for rankings.

A question comes first with probability in proportion to exp(usefulness / temperature), and the
rest follow by the same rule. Each norm's temperatures are those that give the levels of noise on
the study's own stimuli, so its units do not matter.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from vuma.behaviour.noise import LEVELS, Followers, Indices, NoiseModel
from vuma.beliefs import Floats
from vuma.errors import InputError
from vuma.ties import compare

NORMALISATIONS = ("none", "sum", "range")

_COLDEST = 1e11  # of 1 / temperature, for values up to 1: beyond it, rounding would break ties
_PAIRS, _GAPS = 1_000_000, 1_000  # how many pairs, and quantiles of their gaps, set a temperature


class Softmax(NoiseModel):
    """Errors fall on questions whose values are close.

    `stimuli` are the usefulness of the study's situations, or of a sample of them. With
    `normalise`, each value is seen as a share of its trial's `sum`, or of its `range`.
    """

    name = "softmax"

    def __init__(
        self, stimuli: Sequence[Floats], levels: ArrayLike = LEVELS, normalise: str = "none"
    ) -> None:
        super().__init__(levels)
        if normalise not in NORMALISATIONS:
            raise InputError(f"normalise takes {', '.join(NORMALISATIONS)}, not {normalise!r}.")
        self._normalise = normalise
        sizes = [np.abs(each).max((0, 2), where=np.isfinite(each), initial=0) for each in stimuli]
        self._unit = np.where(np.any(sizes, axis=0), np.max(sizes, axis=0), 1)[:, None]
        self._beta = np.array([_inverse_temperatures(g, self.levels) for g in self._gaps(stimuli)])

    def values(self, usefulness: Floats) -> Floats:
        """What people compare, (..., K, Q): finite, and 0 for each trial's best."""
        values = made_finite(usefulness / self._unit)
        most, least = values.max(-1, keepdims=True), values.min(-1, keepdims=True)
        if self._normalise == "none":
            scale = np.ones(1)
        elif self._normalise == "sum":
            scale = (values - np.minimum(least, 0)).sum(-1, keepdims=True)
        else:
            scale = most - least
        seen: Floats = (values - most) / np.where(compare(most, least), scale, np.inf)
        return seen

    def temperatures(self, norms: int) -> Floats:
        with np.errstate(divide="ignore", over="ignore"):
            return (self._unit if self._normalise == "none" else 1) / self._beta

    def log_rankings(self, usefulness: Floats, rankings: Floats) -> Floats:
        order = rankings.argsort(kind="stable")
        logits = self.values(usefulness).T[order.T][..., None] * self._beta  # (Q, n, K, L)
        ranked = np.take_along_axis(rankings, order, axis=1)
        log_p, below = np.zeros(logits.shape[1:]), logits[-1]
        # From the last place up: each tie comes before all that are below it.
        for place in range(len(logits) - 2, -1, -1):
            size = (ranked == ranked[:, place, None]).sum(1)
            size *= ranked[:, place] < ranked[:, place + 1]
            with_it = np.logaddexp(logits[place], below)
            log_p += (logits[place] - with_it) * (size == 1)[:, None, None]
            for members in np.unique(size[size > 1]):
                rows = size == members
                log_p[rows] += _log_all_before(
                    logits[place + 1 - members : place + 1, rows] - below[rows]
                )
            below = with_it
        return log_p

    def log_choices(self, usefulness: Floats, situation: Indices, chosen: Indices) -> Floats:
        values = self.values(usefulness)
        # Nearly all the work, and single precision halves it. Below -80 nothing adds to a sum.
        by_question = np.ascontiguousarray(values.transpose(2, 1, 0), dtype=np.float32)
        weights, totals = np.empty_like(by_question), []
        for beta in self._beta.T.astype(np.float32):
            np.multiply(by_question, beta[:, None], out=weights)
            totals.append(np.exp(np.maximum(weights, -80, out=weights), out=weights).sum(0))
        log_p: Floats = values[situation, :, chosen][..., None] * self._beta
        return log_p - np.log(totals, dtype=float).T[situation]

    def order(self, rng: np.random.Generator, usefulness: Floats, who: Followers) -> Indices:
        return self._times(rng, usefulness, who).argsort().argsort()

    def choose(self, rng: np.random.Generator, usefulness: Floats, who: Followers) -> Indices:
        chosen: Indices = self._times(rng, usefulness, who).argmin(1)
        return chosen

    def _times(self, rng: np.random.Generator, usefulness: Floats, who: Followers) -> Floats:
        """Each question's log time (n, Q) in a race, whose order of finish is the model's."""
        logits = who.see(self.values(usefulness)) * self._beta[who.norm, who.level, None]
        times: Floats = np.log(rng.standard_exponential(logits.shape)) - logits
        return times

    def _gaps(self, stimuli: Sequence[Floats]) -> list[Floats]:
        """For each norm, the differences in value between questions that it does not tie."""
        pairs = sum(len(each) * each.shape[-1] ** 2 for each in stimuli)
        every = min(-(-pairs // _PAIRS), sum(map(len, stimuli)))
        gaps: list[list[Floats]] = [[] for _ in self._unit]
        passed = 0
        for each in stimuli:
            taken, passed = each[-passed % every :: every], passed + len(each)
            for found, own, seen in zip(
                gaps, taken.swapaxes(0, 1), self.values(taken).swapaxes(0, 1), strict=True
            ):
                found.append(
                    (seen[..., None] - seen[:, None])[compare(own[..., None], own[:, None]) > 0]
                )
        return [np.concatenate(found) for found in gaps]


def _inverse_temperatures(gaps: Floats, levels: Floats) -> Floats:
    """1 / temperature (L,) at which pairs with these `gaps` have each level of noise."""
    if not gaps.size:
        return np.ones(len(levels))
    if gaps.size > _GAPS:
        gaps = np.quantile(gaps, (np.arange(_GAPS) + 0.5) / _GAPS)
    return matching_noise(gaps[:, None], len(gaps), np.maximum(levels, 1e-9))


def matching_noise(gaps: Floats, pairs: ArrayLike, noise: ArrayLike, steps: int = 40) -> Floats:
    """1 / temperature (...) that gives this `noise` on so many `pairs` (...), by bisection.

    Their `gaps` (G, ...), between values of up to 1, may be padded with zeros.
    """
    wanted = np.multiply(pairs, np.subtract(1, noise))
    log_beta = np.zeros(np.broadcast_shapes(gaps.shape[1:], wanted.shape), gaps.dtype)
    step, halves = float(np.log(_COLDEST)), gaps / 2
    for _ in range(steps):
        step /= 2
        # A pair's expected Kendall correlation is tanh(gap / temperature / 2).
        kendall = np.tanh(np.exp(log_beta) * halves).sum(0)
        log_beta += np.where(kendall < wanted, step, -step)
    return np.exp(log_beta)


def made_finite(values: Floats, axis: int = -1) -> Floats:
    """Values of up to 1, where an infinite one is as far beyond its trial's others as 1 from 0."""
    if (finite := np.isfinite(values)).all():
        return values
    kept = np.where(finite, values, 0)
    return values.clip(kept.min(axis, keepdims=True) - 1, kept.max(axis, keepdims=True) + 1)


def _log_all_before(logits: Floats) -> Floats:
    """ln P (...) that all of m questions, with these `logits` (m, ...), beat a rival with logit 0.

    In the race, that is the mean over the rival's time t of the product of 1 - exp(-t e^logit).
    The trapezium rule gives it to six digits, at the times exp(x - exp(-x)).
    """
    members = len(logits)
    step = 0.6 / np.sqrt(members + 2)
    x = np.arange(-2.8, np.log(members + 1) + 2.6, step)
    # A tiny rate is a plain factor of the result, and a huge one changes nothing.
    rate = np.exp(logits.clip(-40, 40))
    scale = np.minimum(rate * members / np.e, 1)  # keeps the product of many within range
    total = np.zeros(logits.shape[1:])
    for time, width in zip(np.exp(x - np.exp(-x)), step * (1 + np.exp(-x)), strict=True):
        total += np.exp(np.log(-np.expm1(-time * rate) / scale).sum(0) - time) * time * width
    log_p: Floats = np.log(total) + (np.log(scale) + np.minimum(logits + 40, 0)).sum(0)
    return log_p
