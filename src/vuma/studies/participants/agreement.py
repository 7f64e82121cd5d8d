"""How well responses agree with a norm: exact matches and correlations, beside chance."""

import math
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln, xlog1py, xlogy

from vuma.beliefs import Floats
from vuma.studies.participants.noisy_choice import log_chance
from vuma.studies.participants.responses import Kind


def standardised(values: Floats) -> Floats:
    """Rows (..., Q) whose dot products are Pearson correlations.

    A constant row correlates 0 with everything, as in Nelson (2005). An infinite one gives NaN.
    """
    finite = np.isfinite(values).all(-1, keepdims=True)
    values = np.where(finite, values, 0.0)
    values = values - values.min(-1, keepdims=True)
    span = values.max(-1, keepdims=True)
    values /= np.where(span > 0, span, 1)  # or the squares of tiny gains would underflow
    values -= values.mean(-1, keepdims=True)
    length = np.linalg.norm(values, axis=-1, keepdims=True)
    return np.where(finite, values / np.where(span > 0, length, 1), np.nan)


def correlations(responses: Floats, predictions: Floats) -> Floats:
    """Pearson's r (T, K) of rows (T, Q) with rows (K, Q). On mid-ranks it is Spearman's."""
    r: Floats = np.einsum("tq,kq->tk", standardised(responses), standardised(predictions))
    return r.round(12) + 0.0  # exactly 1 for a perfect correlation, and exactly 0 for none


def exact_matches(rankings: Floats, predicted: Floats, kind: Kind) -> NDArray[np.bool_]:
    """Whether each ranking (T, Q) shows every preference of each norm (K, Q), as (T, K).

    Questions that the norm ties may come in any order. A choice must be one of the norm's best.
    """
    if kind == "choice":
        chosen_is_best: NDArray[np.bool_] = predicted.T[rankings.argmin(1)] == predicted.min(1)
        return chosen_is_best
    matches = np.empty((len(rankings), len(predicted)), dtype=bool)
    for k, prediction in enumerate(predicted):
        order = prediction.argsort()
        _, tiers = np.unique(prediction[order], return_index=True)
        first = np.minimum.reduceat(rankings[:, order], tiers, axis=1)
        last = np.maximum.reduceat(rankings[:, order], tiers, axis=1)
        matches[:, k] = (last[:, :-1] < first[:, 1:]).all(1)
    return matches


def chance_of_match(rankings: Floats, predicted: Floats, kind: Kind) -> Floats:
    """The probability (T, K) that a random response in place of each ranking matches each norm."""
    if kind == "choice":
        chance = (predicted == predicted.min(1, keepdims=True)).mean(1)
    else:
        chance = np.exp(log_chance(predicted))
    if kind == "rating":
        # A rating scale forces ties, so chance deals the person's own ratings out at random.
        could_match = exact_matches(np.sort(rankings), np.sort(predicted), kind)
        return np.where(could_match, chance, 0.0)
    return np.broadcast_to(chance, (len(rankings), len(predicted)))


def exact_test(matches: int, responses_by_chance: Mapping[float, int]) -> float:
    """The two-sided p-value of so many matches among responses with these chances of matching.

    It is the total probability of all counts that are no likelier: with one chance, the exact
    binomial test.
    """
    lowest, probability = 0, np.ones(1)
    for chance, responses in responses_by_chance.items():
        mean = responses * chance
        reach = 40 * math.sqrt(mean * (1 - chance)) + 500  # all beyond is below 1e-308
        k = np.arange(max(0, int(mean - reach)), min(responses, int(mean + reach)) + 1)
        log_ways = gammaln(responses + 1) - gammaln(k + 1) - gammaln(responses - k + 1)
        binomial = np.exp(log_ways + xlogy(k, chance) + xlog1py(responses - k, -chance))
        probability = np.convolve(probability, binomial)
        possible = np.flatnonzero(probability)
        lowest += int(k[0] + possible[0])
        probability = probability[possible[0] : possible[-1] + 1]
    if not 0 <= matches - lowest < len(probability):
        return 0.0
    no_likelier = probability <= probability[matches - lowest] * (1 + 1e-7)
    return float(probability[no_likelier].sum() / probability.sum())
