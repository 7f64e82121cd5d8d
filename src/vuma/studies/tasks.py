"""Belief models that follow from a few parameters: the selection task and covariation."""

import numpy as np
from numpy.typing import ArrayLike

from vuma.beliefs import BeliefModel, Floats, yes_or_no
from vuma.errors import InputError

HYPOTHESES = ("dependence", "independence")
CARDS = ("A", "2", "3", "K")


def selection_task(p: float, q: float, error: float, prior: float = 0.5) -> BeliefModel:
    """Oaksford and Chater's (2003) model of Wason's task, for the rule "if A, then 2".

    `p` is P(A) and `q` is P(2). Under dependence, an A has a 3 on its back with probability
    `error`. A question is a card, and its answer is the hidden side.
    """
    _check(p, q, both=p * (1 - error))
    numbers, letters = ("2", "3"), ("A", "K")
    answers = (numbers, letters, letters, numbers)
    return BeliefModel(HYPOTHESES, CARDS, answers, yes_or_no(prior), card_likelihoods(p, q, error))


def card_likelihoods(p: ArrayLike, q: ArrayLike, error: float) -> Floats:
    """The likelihood (..., 4, H, 2) of what each of the `CARDS` hides, at base rates (...).

    Where the base rates are impossible, some of it is negative.
    """
    cards = _two_by_two(p, q, both=np.multiply(p, 1 - error))
    by_letter = cards / cards.sum(axis=-1, keepdims=True)
    by_number = cards / cards.sum(axis=-2, keepdims=True)
    hidden = by_letter[..., 0, :], by_number[..., 0], by_number[..., 1], by_letter[..., 1, :]
    return np.stack(hidden, axis=-3)


def covariation(x: float, y: float, correlation: float, prior: float = 0.5) -> BeliefModel:
    """McKenzie and Mikkelsen's model of two features, present with probabilities `x` and `y`.

    Its one question is to observe a case: A has both features, B only x, C only y, D neither.
    """
    both = x * y + correlation * abs(x * (1 - x) * y * (1 - y)) ** 0.5
    _check(x, y, both)
    likelihood = _two_by_two(x, y, both).reshape(1, 2, 4)
    return BeliefModel(HYPOTHESES, ("observation",), (tuple("ABCD"),), yes_or_no(prior), likelihood)


def _two_by_two(row: ArrayLike, column: ArrayLike, both: ArrayLike) -> Floats:
    """The cells (..., H, 2, 2) of a table with these margins, under dependence and independence."""
    row, column, both = np.broadcast_arrays(row, column, both)
    cells = np.stack([both, row - both, column - both, 1 - row - column + both], axis=-1)
    cells[np.abs(cells) < 1e-15] = 0  # an empty cell must rule a hypothesis out
    independence = yes_or_no(row)[..., None] * yes_or_no(column)[..., None, :]
    return np.stack([cells.reshape(independence.shape), independence], axis=-3)


def _check(row: float, column: float, both: float) -> None:
    if not (0 < row < 1 and 0 < column < 1):
        raise InputError(f"Both base rates must lie between 0 and 1, not at {row} and {column}.")
    if _two_by_two(row, column, both).min() < 0:
        raise InputError(
            f"With base rates of {row} and {column}, the two cannot occur together with "
            f"probability {both:.4g}. Change a base rate, or weaken the dependence."
        )
