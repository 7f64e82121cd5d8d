"""The Sharma-Mittal family of Crupi, Nelson, Meder, Cevolani and Tentori (2018).

With R the Renyi entropy of the given order and s = degree - 1, the entropy is
(1 - exp(-s R)) / s. At a high degree all entropies are close to 1 / s, so gains are never found
by subtracting two of them, but from the fall D in Renyi entropy:

    gain = exp(-s R(prior)) * (exp(s D) - 1) / s

Gains are kept as a sign and a logarithm until the end.
"""

from typing import NamedTuple

import numpy as np

from vuma.beliefs import Floats
from vuma.norms.questions import HYPOTHESES, Norm, Questions

_NOISE = 1e-14  # a sum this much smaller than its terms is their rounding error
_LOW_ORDER = 0.125
_NORMAL = np.finfo(float).smallest_normal


class _Gains(NamedTuple):
    """Each answer's gain, (A, N). `noise` is its rounding error, as a share of its size."""

    sign: Floats
    log_size: Floats
    noise: Floats
    log_probability: Floats


def sharma_mittal(order: float, degree: float, name: str) -> Norm:
    """The expected reduction, in nats, of the entropy of this order and degree."""

    def answer(q: Questions) -> Floats:
        gains = _answer_gains(q, order, degree)
        return gains.sign * np.exp(gains.log_size)

    def question(q: Questions) -> Floats:
        sign, log_size = _expected_gain(q, order, degree)
        return sign * np.exp(log_size)

    def merit(q: Questions) -> Floats:
        sign, log_size = _expected_gain(q, order, degree)
        # Gains that would underflow are packed, in order, into the subnormal numbers.
        beyond = np.maximum(np.log(_NORMAL) - log_size, 0)
        size: Floats = np.exp(np.maximum(log_size, np.log(_NORMAL))) / (1 + beyond)
        return sign * size

    return Norm(name, question, answer, merit)


def log_usefulness(merit: Floats) -> Floats:
    """ln |usefulness| from any norm's merit, with the packing of underflowing gains undone."""
    size = np.abs(merit)
    with np.errstate(divide="ignore", over="ignore"):
        return np.where(size < _NORMAL, np.log(_NORMAL) + 1 - _NORMAL / size, np.log(size))


def _expected_gain(q: Questions, order: float, degree: float) -> tuple[Floats, Floats]:
    """The sign (N,) and log size (N,) of each question's gain."""
    sign, log_size, noise, log_probability = _answer_gains(q, order, degree)
    log_terms = log_size + log_probability
    scale = np.nan_to_num(log_terms.max(axis=0), neginf=0.0)
    terms = np.exp(log_terms - scale)
    total = (sign * terms).sum(axis=0)
    rounding = ((noise + _NOISE * (1 + np.abs(scale))) * terms).sum(axis=0)
    total = np.where(np.abs(total) > rounding, total, 0.0)
    return np.sign(total), np.log(np.abs(total)) + scale


def _answer_gains(q: Questions, order: float, degree: float) -> _Gains:
    log_prior, _ = _normalised(np.log(q.prior))
    log_posterior, log_probability = _normalised(log_prior + q.log_likelihood)
    before = _renyi(log_prior, order)
    if order < _LOW_ORDER:
        fall = _low_order_fall(log_prior, log_posterior, order)
        noise = np.zeros(fall.shape)
    else:
        fall = before - _renyi(log_posterior, order)
        noise = np.fmin(_NOISE * before / np.abs(fall), 1)
    fall = np.where(q.telling & (noise < 1), fall, 0.0)
    s = degree - 1
    log_size = np.maximum(s * fall, 0) - s * before + np.log(-_expm1_over(-np.abs(fall), abs(s)))
    return _Gains(np.sign(fall), log_size, noise, np.where(q.telling, log_probability, -np.inf))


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
