"""Asking in the hope of a yes, as in Perfors and Navarro (2009)."""

from vuma.beliefs import Floats
from vuma.norms.questions import YES, Norm, Questions
from vuma.norms.shortcuts import Beliefs, Sums

_TIED = 1e-9  # wider than rounding, since a belief may come from many updates


def _positive_test(q: Questions | Beliefs[Sums]) -> Floats:
    """P(yes)."""
    yes: Floats = q.probability[YES]
    return yes


def _positivity(q: Questions | Beliefs[Sums]) -> Floats:
    """P(yes | the likeliest hypothesis), or its mean over those that tie."""
    return _positive_test(q.given_likeliest(_TIED))


NORMS = tuple(
    Norm(name, formula, if_certain=formula, if_noisy=formula, needs_two_answers=True)
    for name, formula in [("positive_test", _positive_test), ("positivity", _positivity)]
)
