"""The shares of one study's people who follow each group of norms, and who follows which."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from vuma.behaviour.order import NOISE_LEVELS, log_chance, log_likelihood_ratio
from vuma.behaviour.population import Draws, Evidence, sample
from vuma.behaviour.trials import Responses
from vuma.beliefs import Floats
from vuma.studies.participants.comparison import SLICE, Comparison, participant_totals
from vuma.studies.participants.selection import distinct_rows

CREDIBILITY = 0.95

_AVERAGED_DRAWS = 200  # for each participant's posterior


@dataclass(frozen=True)
class Fit:
    """The columns are G groups of norms and, last, the random responder."""

    draws: Draws  # of one study
    log_likelihood: Floats  # (N, G + 1) at the estimated noise
    posterior: Floats  # (N, G + 1)


def fit_shares(
    rng: np.random.Generator,
    responses: Responses,
    comparisons: Sequence[Comparison],
    leaders: NDArray[np.intp],
) -> Fit:
    """Fit the noisy-choice model to the groups for which the norms `leaders` (G,) stand."""
    log_ratio, pattern = _log_ratios(responses, comparisons, leaders)
    evidence = Evidence.from_log_ratio(log_ratio)
    counts = np.bincount(pattern, responses.counts).astype(np.int64)[None]
    patterns = np.arange(counts.size)[None]
    # Few patterns say little about each person, so chains mix slowly; but they are also cheap.
    chains = int(np.clip(1_000 // counts.size, 1, 32))
    length = 2_000 if counts.size < 2_000 else 1_000
    draws = sample(
        rng, evidence, patterns.repeat(chains, 0), counts.repeat(chains, 0), length
    ).pooled()

    posterior = np.zeros(evidence.any_level.shape)
    for draw in np.linspace(0, len(draws.shares) - 1, _AVERAGED_DRAWS).astype(int):
        joint = evidence.at(draws.noise[draw], patterns)[0] * draws.shares[draw]
        posterior += joint / joint.sum(1, keepdims=True)
    marginal = np.pad(_over_levels(log_ratio, *draws.noise.mean((0, 1))), ((0, 0), (0, 1)))
    at_random = participant_totals(
        responses, (log_chance(c.rankings)[c.which] for c in comparisons)
    )
    return Fit(draws, marginal[pattern] + at_random[:, None], posterior[pattern] / _AVERAGED_DRAWS)


def _log_ratios(
    responses: Responses, comparisons: Sequence[Comparison], leaders: NDArray[np.intp]
) -> tuple[Floats, NDArray[np.intp]]:
    """The log likelihood ratios (U, G, L) of the distinct patterns, and whose (N,) each is."""
    log_ratio = np.zeros((len(responses.participants), len(leaders), len(NOISE_LEVELS)))
    for c in comparisons:
        for start in range(0, len(c.which), SLICE):
            here = slice(start, start + SLICE)
            given, which = np.unique(c.which[here], return_inverse=True)
            ratios = log_likelihood_ratio(c.rankings[given], c.predicted[leaders], NOISE_LEVELS)
            np.add.at(log_ratio, c.participant[here], ratios[which])
    # Three levels of noise tell patterns apart as well as all do, in a fifth of the memory.
    key = log_ratio[..., [0, 1, -1]].reshape(len(log_ratio), -1)
    first, pattern = distinct_rows(np.pad(key, ((0, 0), (0, 1))))  # a column even if G is 0
    return log_ratio[first], pattern


def _over_levels(log_ratio: Floats, typical: float, atypical: float) -> Floats:
    """What `Evidence.at` gives, (U, G), but in logarithms, so that no value is too small."""
    levels = np.arange(len(NOISE_LEVELS))
    weights = (1 - atypical) * np.maximum(1 - np.abs(levels - typical * levels[-1]), 0)
    weights += atypical / len(levels)
    total = np.full(log_ratio.shape[:2], -np.inf)
    for level in np.flatnonzero(weights):
        total = np.logaddexp(total, log_ratio[..., level] + np.log(weights[level]))
    return total


def shortest_interval(draws: Floats) -> tuple[Floats, Floats]:
    """The ends (...) of the shortest interval that holds 95% of `draws` (D, ...) from 0 to 1.

    Unlike an interval with equal tails, it can reach a share of 0 or 1.
    """
    rising = np.sort(draws, axis=0)
    inside = int(CREDIBILITY * len(rising))
    start = (rising[inside:] - rising[:-inside]).argmin(0, keepdims=True)
    low, high = (np.take_along_axis(rising, start + end, 0)[0] for end in (0, inside))
    # No draw is exactly 0 or 1, so an interval that leaves out next to no tail runs to the end.
    tail = 0.002 * len(rising)
    above = len(rising) - 1 - inside - start[0]
    return np.where(start[0] <= tail, 0.0, low), np.where(above <= tail, 1.0, high)


def share_intervals(shares: Floats) -> tuple[Floats, Floats]:
    """The 95% intervals (..., G + 1) of the shares, from their draws (D, ..., G + 1)."""
    low, high = shortest_interval(shares)
    # The prior leaves a little to every group; but if each other one may be empty, this is all.
    rivals = (low > 0).sum(-1, keepdims=True) - (low > 0)
    return low, np.where((low > 0) & (rivals == 0), 1.0, high)
