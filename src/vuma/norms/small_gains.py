"""Sharma-Mittal gains in a form that keeps its digits where the answers' gains all but cancel.

Posteriors average to the prior, so the first-order parts of the answers' gains sum to 0. Here they
are removed by algebra. With order r, degree t and an answer's fall D in Renyi entropy R,

    gain = exp((1 - t) R) * (E[spread] + (t - 2 + 1/r) E[D^2 exp[0, (1 - 1/r) D, (t - 1) D]])

where exp[a, b, c] is a second divided difference. `spread` is r / (r - 1) times the excess of the
power mean of posterior / prior over its plain mean, both weighted by prior^r. Both expectations
have only positive terms, so only a degree below 2 - 1/r leaves a subtraction. Where even that
loses its digits, as at order 2 and degree 1 when one hypothesis is all but certain, `in_decimals`
follows the definition.
"""

from decimal import MAX_EMAX, MIN_EMIN, Decimal, localcontext
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from vuma.beliefs import Floats
from vuma.norms.questions import HYPOTHESES, ROUNDING, Questions

_AS_INFINITE = 1e12  # from this order on, prior^r has fewer digits than its limit


class Parts(NamedTuple):
    """Of each answer, (A, N): its fall D, the size of D's terms, and ln `spread`."""

    fall: Floats
    fall_terms: Floats
    log_spread: Floats


def parts(q: Questions, log_prior: Floats, renyi: Floats, order: float) -> Parts:
    """From the normalised `log_prior` (H, 1, N), and its Renyi entropy (1, N) of this order."""
    prior = np.exp(log_prior)
    likeliest = log_prior.argmax(HYPOTHESES, keepdims=True)
    most = q.likelihood.max(HYPOTHESES)
    log_likelihood = q.log_likelihood - np.log(most)
    # Differences come first, since they are exact where likelihoods are close.
    offset = (q.likelihood - np.take_along_axis(q.likelihood, likeliest, HYPOTHESES)) / most

    def log_ratios(log_weights: Floats) -> tuple[Floats, Floats]:
        """ln of each likelihood over their weighted mean (H, A, N), and ln of that mean (A, N)."""
        log_mean = _log_sum(log_weights + log_likelihood)
        excess = (offset - (np.exp(log_weights) * offset).sum(HYPOTHESES)) / np.exp(log_mean)
        return np.where(np.abs(excess) < 0.5, np.log1p(excess), log_likelihood - log_mean), log_mean

    log_growth, log_probability = log_ratios(log_prior)
    if order >= _AS_INFINITE:
        log_tops = log_prior - log_prior.max(HYPOTHESES) + log_growth
        own = np.take_along_axis(log_tops, likeliest, HYPOTHESES)[0]
        fall = log_tops.max(HYPOTHESES)
        lead = np.where(fall - own > ROUNDING, fall - own, 0.0)
        terms = np.abs(fall) + np.where(fall > own, np.abs(log_growth.max(HYPOTHESES)), 0.0)
        return Parts(fall, terms, fall + np.log(-np.expm1(-lead)))

    k = order - 1
    log_weights = order * (log_prior - log_prior.max(HYPOTHESES))
    log_weights -= _log_sum(log_weights)
    log_ratio, log_weighted = log_ratios(log_weights)

    # The plain mean is 1 + k * shift, and `drift` is its logarithm over k.
    surprise = log_prior + renyi
    change = log_growth * np.exp(log_prior + _log_exprel(log_growth))  # posterior - prior
    change = np.where(log_growth > -np.inf, change, -prior)
    moves = np.where(prior > 0, change * surprise * _exprel(k * surprise), 0.0)
    shift = moves.sum(HYPOTHESES)
    near = np.abs(k * shift) < 0.5
    drift = np.where(near, shift * _logrel(k * shift), (log_weighted - log_probability) / k)
    drift_terms = np.where(near, np.abs(moves).sum(HYPOTHESES), np.abs(drift))

    # The power mean over the plain mean is (1 + order * k * bend)^(1 / order), or exp(k * gap).
    log_bends = np.where(
        log_ratio > -np.inf,
        2 * np.log(np.abs(log_ratio)) + _log_divided(log_ratio, order * log_ratio),
        -np.log(order),
    )
    log_bend = _log_sum(log_weights + log_bends)
    excess = order * k * np.exp(log_bend)
    log_gap = np.where(
        np.abs(excess) < 0.5,
        log_bend + np.log(_logrel(excess)),
        np.log(_log_sum(log_weights + order * log_ratio) / (order * k)),
    )
    gap = np.exp(log_gap)
    log_spread = np.log(order) + k * drift + log_gap + _log_exprel(k * gap)
    return Parts(order * (drift + gap), order * (drift_terms + gap), log_spread)


def curvature(fall: Floats, order: float, degree: float) -> tuple[float, Floats]:
    """The sign of the second expectation's factor, and ln |its term| (A, N) for each answer."""
    # In decimals, so that order 10 and degree 1.9 give exactly 0.
    inverse = 1 / Fraction(str(order)) if order < _AS_INFINITE else 0
    factor = float(Fraction(str(degree)) - 2 + inverse)
    divided = _log_divided(float(1 - inverse) * fall, (degree - 1) * fall)
    return np.sign(factor), np.log(abs(factor)) + 2 * np.log(np.abs(fall)) + divided


def in_decimals(
    prior: Floats, likelihood: Floats, order: float, degree: float
) -> tuple[float, float]:
    """The sign and log size of one question's gain, from a prior (H,) and a likelihood (H, A).

    The gain is 0 if rounding errors in those probabilities could account for it.
    """
    decimals = np.vectorize(Decimal, otypes=[object])
    r, s = Decimal(str(order)), Decimal(str(degree)) - 1

    def entropy(weights: Any) -> Any:
        belief = weights[weights > 0] / weights.sum()
        top = max(belief)
        if r == 1:
            renyi = -sum(p * p.ln() for p in belief)
        elif r.is_infinite():
            renyi = -top.ln()
        else:
            renyi = (r * top.ln() + ((belief / top) ** r).sum().ln()) / (1 - r)
        return -(-s * renyi).exp() / s if s else renyi

    def gain(nudge: float) -> Any:
        wobble = 1 + decimals(nudge * np.sin(np.arange(likelihood.size) ** 2))
        rows = decimals(likelihood) * wobble.reshape(likelihood.shape)
        belief = decimals(prior) * wobble[-len(prior) :]
        joint = (rows.T / rows.sum(axis=1) * belief) / belief.sum()
        return entropy(belief) - sum(row.sum() * entropy(row) for row in joint if row.any())

    # Such a gain is about the cube of the faintest prior.
    digits = 60 - 3 * int(np.log10(prior[prior > 0].min()))
    with localcontext(prec=digits, Emax=MAX_EMAX, Emin=MIN_EMIN):
        exact = gain(0)
        if abs(gain(ROUNDING) - exact) >= abs(exact):
            return 0.0, -np.inf
        return float(exact.compare(0)), float(abs(exact).ln())


def _log_divided(x: Floats, y: Floats) -> Floats:
    """ln exp[0, x, y], the second divided difference of exp."""
    low, high = np.minimum(np.minimum(x, y), 0), np.maximum(np.maximum(x, y), 0)
    middle = np.clip(0, np.minimum(x, y), np.maximum(x, y))
    slopes = _exprel(middle - high) - np.exp(middle - high) * _exprel(low - middle)
    series = (x + y) / 3 + (x * x + y * y - x * y) / 36 - np.log(2)
    logs: Floats = np.where(high - low < 1e-3, series, high + np.log(slopes / (high - low)))
    return logs


def _log_sum(logs: Floats) -> Floats:
    top = np.nan_to_num(logs.max(HYPOTHESES), neginf=0.0)
    total: Floats = top + np.log(np.exp(logs - top).sum(HYPOTHESES))
    return total


def _exprel(x: Floats) -> Floats:
    return np.where(x == 0, 1.0, np.expm1(x) / x)


def _log_exprel(x: Floats) -> Floats:
    result: Floats = np.maximum(x, 0) + np.log(_exprel(-np.abs(x)))
    return result


def _logrel(x: Floats) -> Floats:
    return np.where(x == 0, 1.0, np.log1p(x) / x)
