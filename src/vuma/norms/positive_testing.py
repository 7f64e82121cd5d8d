"""Asking in the hope of a yes, as in Perfors and Navarro (2009)."""

from vuma.beliefs import Floats
from vuma.norms.questions import YES, Norm, Questions
from vuma.norms.shortcuts import Beliefs, Sums

_TIED = 1e-9  # wider than rounding, since a belief may come from many updates


def _positive_test(q: Questions | Beliefs[Sums]) -> Floats:
    """The positive test: P(yes) = Σ_h P(h) P(yes|h)."""
    yes: Floats = q.probability[YES]
    return yes


def _positivity(q: Questions | Beliefs[Sums]) -> Floats:
    """Positivity: P(yes|h) for the likeliest h, or its mean over those that tie."""
    return _positive_test(q.given_likeliest(_TIED))


def with_yes_second(norm: Norm) -> Norm:
    """`norm`, for arrays in which the second of two answers is yes."""
    if not norm.needs_yes:
        return norm
    return Norm(norm.name, lambda q: norm.question(Questions(q.prior, q.stated[:, ::-1])))


NORMS = tuple(
    Norm(
        name, formula, if_certain=formula, if_noisy=formula, needs_two_answers=True, needs_yes=True
    )
    for name, formula in [("positive_test", _positive_test), ("positivity", _positivity)]
)
