"""The Sharma-Mittal family of Crupi, Nelson, Meder, Cevolani and Tentori (2018).

With R the Renyi entropy of the given order and s = degree - 1, the entropy is
(1 - exp(-s R)) / s. At a high degree all entropies are close to 1 / s, so gains are never found
by subtracting two of them, but from the fall D in Renyi entropy:

    gain = exp(-s R(prior)) * (exp(s D) - 1) / s

Gains are kept as a sign and a logarithm until the end. Where the answers' gains all but cancel,
`small_gains` finds their mean.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vuma.beliefs import Floats
from vuma.norms.questions import HYPOTHESES, Norm, Questions
from vuma.norms.shortcuts import TINY, Beliefs, CertainSums
from vuma.norms.small_gains import curvature, in_decimals, parts
from vuma.norms.underflow import packed

_NOISE = 1e-14  # a sum this much smaller than its terms is their rounding error
_DOUBTS = 1e-9, 1e-6  # a gain whose relative error may pass these is found again, a slower way
_LOW_ORDER = 0.125
_AS_ZERO = 1e-100  # the slower way divides by the order


class _Falls(NamedTuple):
    """Each answer's fall in Renyi entropy, (A, N), from the entropy `before` it."""

    size: Floats
    error: Floats
    before: Floats
    log_probability: Floats  # -inf for an answer that tells nothing


def sharma_mittal(order: float, degree: float, name: str) -> Norm:
    """The expected reduction, in nats, of the entropy of this order and degree."""

    def answer(q: Questions) -> Floats:
        falls = _close_falls(q, order)[0] if order > _AS_ZERO else _falls(q, order)
        gains: Floats = np.sign(falls.size) * np.exp(_log_gains(falls, degree))
        return gains

    def question(q: Questions) -> Floats:
        """Sharma-Mittal gain: H(h) - Σ_a P(a) H(h|a), for the entropy of order r and degree t.

        H = (1 - (Σ_h P(h)^r)^((t - 1) / (r - 1))) / (t - 1), or its limit where r or t is 1.
        """
        sign, log_size = _expected_gain(q, order, degree)
        return sign * np.exp(log_size)

    def merit(q: Questions) -> Floats:
        return packed(*_expected_gain(q, order, degree))

    return Norm(name, question, answer, merit, partial(_gain_if_certain, order, degree - 1))


def _gain_if_certain(order: float, s: float, b: Beliefs[CertainSums]) -> Floats:
    """D is the answer's surprise -ln P(a), plus how much likelier its hypotheses are than all."""
    surprise = np.log1p(b.rest / b.mass)
    level, levels = _levels(b, order)
    fall, before = surprise + levels - level, np.log(b.total) - level
    # Away from order 1 the levels are divided by r - 1, and so are their errors.
    error = _NOISE * (1 + 1 / (abs(order - 1) or 1)) * (1 + before + np.abs(fall))
    scale, possible = np.exp(-s * before), b.mass > 0
    gain = scale * (b.probability * _expm1_over(fall, s)).sum(axis=0, where=possible)
    doubt = scale * (b.probability * np.exp(s * fall) * error).sum(axis=0, where=possible)
    sure = (doubt < _DOUBTS[0] * np.abs(gain)) & (np.minimum(scale, np.abs(gain)) > TINY)
    return np.where(b.split, np.where(sure, gain, np.nan), 0.0)


def _levels(b: Beliefs[CertainSums], order: float) -> tuple[Floats, Floats]:
    """ln of the weights' power mean of order r - 1: of all (S, 1), and of each answer's (A, S, Q).

    The Renyi entropy of some hypotheses is ln of their weight, less their level.
    """
    if order == np.inf:
        return np.zeros_like(b.total), np.log(b.answers.maxima(b.weights))
    terms = b.weights * np.log(b.weights) if order == 1 else b.weights**order
    terms[b.weights == 0] = 0
    whole, each = terms.sum(axis=1, keepdims=True), b.answers.sums(terms)
    if order == 1:
        return whole / b.total, each / b.mass
    each[each < TINY] = np.nan  # its digits have underflowed
    return np.log(whole / b.total) / (order - 1), np.log(each / b.mass) / (order - 1)


def _expected_gain(q: Questions, order: float, degree: float) -> tuple[Floats, Floats]:
    """The sign (N,) and log size (N,) of each question's gain."""
    falls = _falls(q, order)
    log_terms = _log_gains(falls, degree) + falls.log_probability
    noise = np.fmin(falls.error / np.abs(falls.size), 1)
    sign, log_size, doubt = _signed_sum(np.sign(falls.size), log_terms, noise)
    lost = (q.telling & (falls.size == 0)).any(axis=0)
    if order > _AS_ZERO and (again := lost | (doubt > _DOUBTS[0])).any():
        falls, log_spread = _close_falls(_some(q, again), order)
        bend, log_bends = curvature(falls.size, order, degree)
        log_terms = np.stack([log_spread, log_bends]) + falls.log_probability
        log_terms = log_terms.reshape(-1, log_terms.shape[-1]) - (degree - 1) * falls.before
        signs = np.repeat([1, bend], len(log_spread))[:, None]
        sign[again], log_size[again], doubt = _signed_sum(signs, log_terms, 0.0)
        priors = np.broadcast_to(q.prior, q.likelihood.shape)[:, 0]
        for n in np.flatnonzero(again)[(doubt > _DOUBTS[1]) & (bend < 0)]:
            sign[n], log_size[n] = in_decimals(priors[:, n], q.likelihood[..., n], order, degree)
    return sign, log_size


def _signed_sum(
    signs: Floats, log_terms: Floats, noise: Floats | float
) -> tuple[Floats, Floats, Floats]:
    """The sign, log size and relative error (N,) of a sum of terms with this relative noise."""
    scale = np.nan_to_num(log_terms.max(axis=0), neginf=0.0)
    terms = np.exp(log_terms - scale)
    total = (signs * terms).sum(axis=0)
    rounding = ((noise + _NOISE * (1 + np.abs(scale))) * terms).sum(axis=0)
    cancels = ((signs * terms).min(axis=0) < 0) & (np.abs(total) <= rounding)
    total = np.where(cancels, 0.0, total)
    return np.sign(total), np.log(np.abs(total)) + scale, rounding / np.abs(total)


def _log_gains(falls: _Falls, degree: float) -> Floats:
    """ln |gain| (A, N) of each answer."""
    s, fall = degree - 1, falls.size
    return np.maximum(s * fall, 0) - s * falls.before + np.log(-_expm1_over(-np.abs(fall), abs(s)))


def _falls(q: Questions, order: float) -> _Falls:
    """The quick way, as the difference of two entropies."""
    log_prior, _ = _normalised(np.log(q.prior))
    log_posterior, log_probability = _normalised(log_prior + q.log_likelihood)
    before = _renyi(log_prior, order)
    if order < _LOW_ORDER:
        fall, error = _low_order_fall(log_prior, log_posterior, order), _NOISE * order * before
    else:
        fall, error = before - _renyi(log_posterior, order), _NOISE * before
    fall = np.where(q.telling & (np.abs(fall) > error), fall, 0.0)
    return _Falls(fall, error, before, np.where(q.telling, log_probability, -np.inf))


def _close_falls(q: Questions, order: float) -> tuple[_Falls, Floats]:
    """Each fall by whichever way errs less, and the ln `spread` (A, N) of `small_gains`."""
    quick = _falls(q, order)
    close = parts(q, _normalised(np.log(q.prior))[0], quick.before, order)
    better = _NOISE * close.fall_terms < quick.error
    error = np.where(better, _NOISE * close.fall_terms, quick.error)
    fall = np.where(better, close.fall, quick.size)
    fall = np.where(q.telling & (np.abs(fall) > error), fall, 0.0)
    return quick._replace(size=fall, error=error), np.where(q.telling, close.log_spread, -np.inf)


def _some(q: Questions, chosen: NDArray[np.bool_]) -> Questions:
    prior = q.prior if q.prior.shape[-1] == 1 else q.prior[..., chosen]
    return Questions(prior, q.stated[..., chosen])


def _normalised(log_weights: Floats) -> tuple[Floats, Floats]:
    """Log probabilities in proportion to the weights (H, ...), and the log of the weights' sum."""
    top = log_weights.max(HYPOTHESES)
    relative = log_weights - top
    is_top = relative == 0
    # Without the leading 1, the sum keeps its digits when one hypothesis is all but certain.
    rest = np.log1p((np.exp(relative) - is_top).sum(HYPOTHESES) + (is_top.sum(HYPOTHESES) - 1))
    return relative - rest, top + rest


def _renyi(log_belief: Floats, order: float) -> Floats:
    """ln(sum p^r) / (1 - r), as -ln(max p) plus a term that is continuous through r = 1."""
    top: Floats = log_belief.max(HYPOTHESES)
    if order == np.inf:
        return -top
    relative = log_belief - top
    weight = np.exp(top + min(order, 1) * relative)
    spread: Floats = -np.nansum(weight * _expm1_over(relative, abs(order - 1)), axis=HYPOTHESES)
    return -top + (spread if order == 1 else np.log1p((1 - order) * spread) / (1 - order))


def _low_order_fall(log_prior: Floats, log_posterior: Floats, order: float) -> Floats:
    """R(prior) - R(posterior) near order 0, where both are close to the log of a count."""
    possible = log_prior > -np.inf
    weight = np.where(possible, np.exp(order * log_prior), 0.0)
    growth = np.expm1(order * (log_posterior - log_prior))
    growth = np.where(log_posterior > -np.inf, growth, -1.0)
    fall: Floats = np.log1p((weight * growth).sum(HYPOTHESES) / weight.sum(HYPOTHESES))
    return fall / (order - 1)


def _expm1_over(x: Floats, k: float) -> Floats:
    """(exp(k x) - 1) / k, which is x at k = 0."""
    return np.expm1(k * x) / k if k else x
