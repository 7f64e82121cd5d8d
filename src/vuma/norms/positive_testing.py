"""Asking in the hope of a yes, as in Perfors and Navarro (2009)."""

import numpy as np

from vuma.beliefs import Floats
from vuma.norms.questions import HYPOTHESES, YES, Norm, Questions

_TIED = 1e-9  # wider than rounding, since a belief may come from many updates


def _positive_test(q: Questions) -> Floats:
    """P(yes)."""
    yes: Floats = q.probability[YES]
    return yes


def _positivity(q: Questions) -> Floats:
    """P(yes | the likeliest hypothesis), or its mean over those that tie."""
    likeliest = q.prior >= q.prior.max(HYPOTHESES) * (1 - _TIED)
    mean: Floats = np.einsum("h...,h...->...", likeliest[:, 0], q.stated[:, YES])
    mean /= likeliest.sum(HYPOTHESES)[0]
    return mean


NORMS = (
    Norm("positive_test", _positive_test, needs_two_answers=True),
    Norm("positivity", _positivity, needs_two_answers=True),
)
