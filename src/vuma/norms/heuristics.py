"""Heuristics for choosing a question: three from Wu, Meder, Filimon and Nelson (2017), and the
least that any norm asks, that the question can tell something.
"""

import numpy as np

from vuma.beliefs import Floats
from vuma.norms.questions import HYPOTHESES, ROUNDING, Norm, Questions
from vuma.norms.shortcuts import Beliefs, CertainSums


def probability_of_certainty(
    threshold: float = 1.0, name: str = "probability_of_certainty"
) -> Norm:
    """The chance of an answer after which one hypothesis has at least `threshold` probability."""

    def question(q: Questions) -> Floats:
        """The probability of certainty: Σ P(a), over answers with max_h P(h|a) >= threshold."""
        if threshold == 1:  # counted, because a posterior of 1 - 1e-20 rounds to 1
            certain = ((q.prior > 0) & (q.likelihood > 0)).sum(HYPOTHESES) == 1
        else:
            certain = q.posterior.max(HYPOTHESES) >= threshold * (1 - ROUNDING)
        return q.over_answers(certain)

    def if_certain(b: Beliefs[CertainSums]) -> Floats:
        if threshold == 1:
            certain = b.answers.sums(np.sign(b.weights)) == 1
        else:
            certain = b.answers.maxima(b.weights) >= b.mass * threshold * (1 - ROUNDING)
        chance: Floats = (b.probability * certain).sum(axis=0)
        return chance

    return Norm(name, question, if_certain=if_certain)


def _largest_difference(pair: Floats) -> Floats:
    """The largest, over answers, of the difference between the two hypotheses of (2, A, N)."""
    difference = np.abs(pair[0] - pair[1])
    largest: Floats = (difference * (difference > ROUNDING * pair[0])).max(axis=0)
    return largest


def _likelihood_difference(q: Questions) -> Floats:
    """The likelihood difference: |P(yes|h1) - P(yes|h2)|."""
    return _largest_difference(q.stated)


def _take_the_difference(q: Questions) -> Floats:
    """Take-the-difference: max_a |P(a, h1) - P(a, h2)|."""
    return _largest_difference(q.joint)


def _any_informative(q: Questions) -> Floats:
    """1 if P(h|a) differs from P(h) for any h and a, and otherwise 0."""
    informative: Floats = q.telling.any(axis=0).astype(float)
    return informative


NORMS = (
    probability_of_certainty(),
    Norm(
        "likelihood_difference",
        _likelihood_difference,
        needs_two_hypotheses=True,
        needs_two_answers=True,
    ),
    Norm("take_the_difference", _take_the_difference, needs_two_hypotheses=True),
    Norm(
        "any_informative",
        _any_informative,
        if_certain=lambda b: b.split.astype(float),
    ),
)
