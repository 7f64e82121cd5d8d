"""How well responses agree with a norm: exact matches and correlations, beside chance."""

import math
from collections.abc import Mapping

import numpy as np
from scipy.special import gammaln, xlog1py, xlogy

from vuma.beliefs import Floats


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
    """Pearson's r (...) of rows that broadcast to (..., Q). On mid-ranks it is Spearman's."""
    r: Floats = np.einsum("...q,...q->...", standardised(responses), standardised(predictions))
    return r.round(12) + 0.0  # exactly 1 for a perfect correlation, and exactly 0 for none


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
