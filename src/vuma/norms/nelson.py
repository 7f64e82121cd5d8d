"""The six sampling norms of Nelson (2005).

A question's usefulness is the expected usefulness of its answers. Each expectation is written
here as a sum of non-negative terms, which keeps small values accurate and zeros exact.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from vuma.beliefs import Floats
from vuma.norms.questions import ANSWERS, HYPOTHESES, ROUNDING, Norm, Questions
from vuma.norms.shortcuts import TINY, Beliefs, CertainSums, NoisySums, entropy, others

MAX_PAIRWISE_HYPOTHESES = 5_000

_TINY = 1e-305  # keeps ratios, and r ln r, finite
_BITS = np.log2(np.e)  # in a nat
_SMALLEST = np.finfo(float).smallest_subnormal

# How far apart hypotheses `i` and `j` (slices) are on each answer: 0 if they agree.
Evidence = Callable[[Questions, slice, slice], Floats]


def _excess_ratio(q: Questions, i: slice, j: slice) -> Floats:
    """max(P(a|i) / P(a|j), P(a|j) / P(a|i)) - 1."""
    first, second = q.likelihood[i], q.likelihood[j]
    return _real(np.abs(first - second) / np.abs(np.minimum(first, second)))


def _log_ratio(q: Questions, i: slice, j: slice) -> Floats:
    """|log10 P(a|i) - log10 P(a|j)|."""
    return _real(np.abs(q.log_likelihood[i] - q.log_likelihood[j]) * np.log10(np.e))


def _real(evidence: Floats) -> Floats:
    """0 for evidence that is only rounding, or NaN because both hypotheses forbid the answer."""
    return evidence if evidence.min() > ROUNDING else np.where(evidence > ROUNDING, evidence, 0.0)


def _between_two(q: Questions, evidence: Evidence) -> Floats:
    return evidence(q, slice(0, 1), slice(-1, None)).squeeze(HYPOTHESES)


def _over_pairs(q: Questions, evidence: Evidence) -> Floats:
    """Nelson's "++": the mean, over pairs of possible hypotheses, of the expected evidence."""
    possible = q.prior > 0
    total = np.zeros(q.likelihood.shape[-1])
    for first in range(len(q.prior) - 1):
        i, j = slice(first, first + 1), slice(first + 1, None)
        # An answer that rules a hypothesis out counts even if its probability underflows.
        terms = np.maximum(_within_pair(q, i, j), _SMALLEST) * evidence(q, i, j)
        if not possible.all():
            terms = np.where(possible[i] & possible[j], terms, 0.0)
        total += terms.sum((HYPOTHESES, ANSWERS))
    count = len(possible) if possible.all() else possible.sum((HYPOTHESES, ANSWERS))
    total /= np.maximum(count * (count - 1) / 2, 1)
    return total


def _within_pair(q: Questions, i: slice, j: slice) -> Floats:
    """P(answer), given that one of the two hypotheses is true."""
    if len(q.prior) == 2:
        return q.probability
    pair = q.prior[i] + q.prior[j]
    return q.prior[i] / pair * q.likelihood[i] + q.prior[j] / pair * q.likelihood[j]


def _diagnosticity(q: Questions) -> Floats:
    """Bayesian diagnosticity: Σ_a P(a) max(P(a|h1) / P(a|h2), P(a|h2) / P(a|h1)).

    Beyond two hypotheses, it is the mean over their pairs.
    """
    return 1 + _over_pairs(q, _excess_ratio)


def _log_diagnosticity(q: Questions) -> Floats:
    """Log diagnosticity: Σ_a P(a) |log10(P(a|h1) / P(a|h2))|.

    Beyond two hypotheses, it is the mean over their pairs.
    """
    return _over_pairs(q, _log_ratio)


def _entropy(belief: Floats) -> Floats:
    entropy: Floats = -np.nansum(belief * np.log2(belief), axis=HYPOTHESES)
    return entropy


def _answer_information_gain(q: Questions) -> Floats:
    """H(prior) - H(posterior)."""
    return np.where(q.telling, _entropy(q.prior) - _entropy(q.posterior), 0.0)


def _answer_kl_distance(q: Questions) -> Floats:
    """The sum of P(h|a) log2(P(h|a) / P(h))."""
    terms = q.posterior * (np.log2(q.posterior) - np.log2(q.prior))
    distance: Floats = np.nansum(terms, axis=HYPOTHESES)
    return np.maximum(distance, 0.0)


def _mutual_information(q: Questions) -> Floats:
    """Information gain: H(h) - Σ_a P(a) H(h|a), where H is Shannon's entropy in bits.

    For a question it equals the KL distance, Σ_a P(a) Σ_h P(h|a) log2(P(h|a) / P(h)).

    Both are computed as the expectation over P(h) P(a) of r ln r - (r - 1), where
    r = P(a|h) / P(a). The r - 1 averages to 0, and cancels the rounding error of r.
    """
    ratio = q.likelihood / np.maximum(q.probability, _TINY)
    ratio += _TINY
    terms = np.log(ratio)
    terms *= ratio
    ratio -= 1
    terms -= ratio
    return q.without_noise(q.over_answers(q.over_prior(terms)) * _BITS)


def _information_if_certain(b: Beliefs[CertainSums]) -> Floats:
    """The entropy of the answers: the expectation of -log2 P(a)."""
    surprise = np.log1p(b.rest / (b.mass + TINY))
    bits: Floats = np.einsum("asq,asq->sq", b.mass, surprise) * (_BITS / b.total)
    return bits


def _information_if_noisy(b: Beliefs[NoisySums]) -> Floats:
    """The entropy of the answers, less their expected entropy given the hypothesis."""
    belief = b.weights / b.total
    before = entropy(b.answers.sums(belief))
    nats = before - belief @ b.answers.noise
    # Above this, the rounding of the two entropies leaves their difference ten digits.
    doubtful = nats < 1e-6 * (10 + np.sqrt(b.weights.shape[1])) * (1 + before)
    if doubtful.any():
        nats[doubtful] = np.nan
        some = doubtful.any(axis=0).nonzero()[0]
        nats[:, some] = np.where(b.answers.alike(b.weights, some), 0.0, nats[:, some])
    bits: Floats = nats * _BITS
    return bits


def _answer_probability_gain(q: Questions) -> Floats:
    """max P(h|a) - max P(h)."""
    gain: Floats = q.posterior.max(HYPOTHESES) - q.prior.max(HYPOTHESES)
    return gain


def _probability_gain(q: Questions) -> Floats:
    """Probability gain: Σ_a P(a) max_h P(h|a) - max_h P(h).

    It is computed as what the best guess without the answer loses against the best guess with it.
    """
    best = q.joint.max(HYPOTHESES)
    loss = best - q.joint
    # Wider than ROUNDING: a complement such as 1 - 0.999 has lost some of its digits.
    loss *= loss > 1e-12 * best
    gain: Floats = loss.sum(ANSWERS).min(HYPOTHESES)
    return gain


def _probability_gain_if_certain(b: Beliefs[CertainSums]) -> Floats:
    """The likeliest hypothesis of each answer, but for the one that is the best guess already."""
    even = np.array_equal(b.weights, b.weights > 0)
    likeliest = np.minimum(b.mass, 1) if even else b.answers.maxima(b.weights)
    gain: Floats = others(likeliest).min(axis=0) / b.total
    return gain


def _answer_impact(q: Questions) -> Floats:
    """The mean of |P(h|a) - P(h)|."""
    change: Floats = np.abs(q.posterior - q.prior).mean(HYPOTHESES)
    return change


def _impact(q: Questions) -> Floats:
    """Impact: Σ_a P(a) mean_h |P(h|a) - P(h)|.

    It is computed as the mean over hypotheses of Σ_a P(h) |P(a|h) - P(a)|.
    """
    shift = q.likelihood - q.probability
    # Removing the mean shift again restores the digits lost when one hypothesis is all but certain.
    shift -= q.over_prior(shift)
    return q.without_noise(q.over_prior(np.abs(shift)).sum(axis=0) / len(q.prior))


def _impact_if_certain(b: Beliefs[CertainSums]) -> Floats:
    """2 / H times the sum of P(a) (1 - P(a))."""
    scale = 2 / b.weights.shape[1] / b.total**2
    impact: Floats = np.einsum("asq,asq->sq", b.mass, b.rest) * scale
    return impact


_INFORMATION = Norm(
    "information_gain",
    question=_mutual_information,
    answer=_answer_information_gain,
    if_certain=_information_if_certain,
    if_noisy=_information_if_noisy,
)

NORMS = (
    Norm(
        "diagnosticity",
        question=_diagnosticity,
        answer=lambda q: 1 + _between_two(q, _excess_ratio),
        if_certain=lambda b: np.where(b.split, np.inf, 1.0),
        max_hypotheses=MAX_PAIRWISE_HYPOTHESES,
        max_hypotheses_for_answers=2,
    ),
    Norm(
        "log_diagnosticity",
        question=_log_diagnosticity,
        answer=lambda q: _between_two(q, _log_ratio),
        if_certain=lambda b: np.where(b.split, np.inf, 0.0),
        max_hypotheses=MAX_PAIRWISE_HYPOTHESES,
        max_hypotheses_for_answers=2,
    ),
    _INFORMATION,
    replace(_INFORMATION, name="kl_distance", answer=_answer_kl_distance),
    Norm(
        "probability_gain",
        question=_probability_gain,
        answer=_answer_probability_gain,
        if_certain=_probability_gain_if_certain,
    ),
    Norm("impact", _impact, _answer_impact, if_certain=_impact_if_certain),
)
