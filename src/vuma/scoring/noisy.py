"""Sums over the hypotheses of one model, for many beliefs at once, as matrix products."""

import numpy as np
from numpy.typing import NDArray

from vuma.beliefs import Floats
from vuma.norms.once import once
from vuma.norms.shortcuts import entropy


class NoisyAnswers:
    """A likelihood (Q, H, A) as `shortcuts.NoisySums`."""

    def __init__(self, likelihood: Floats) -> None:
        self._likelihood = likelihood
        self.by_answer = np.ascontiguousarray(likelihood.transpose(2, 0, 1))  # (A, Q, H)
        self._kinds = np.full(likelihood.shape[:2], -1.0)

    def likelihood(self, questions: NDArray[np.intp]) -> Floats:
        """(N, H, A) for these questions."""
        return self._likelihood[questions]

    def sums(self, weights: Floats) -> Floats:
        return product(self.by_answer, weights)

    @once
    def noise(self) -> Floats:
        return entropy(self.by_answer).T

    def alike(self, weights: Floats, questions: NDArray[np.intp]) -> NDArray[np.bool_]:
        new = questions[self._kinds[questions, 0] < 0]
        self._kinds[new] = _kinds(self.by_answer[:, new])
        kinds, possible = self._kinds[questions], np.sign(weights)
        likeliest = kinds[:, weights.argmax(axis=1)].T
        # The sum of (kind - likeliest)^2, in whole numbers, which are exact below 2^53.
        squares = possible @ (kinds**2).T + likeliest**2 * possible.sum(axis=1, keepdims=True)
        products = 2 * likeliest * (possible @ kinds.T)
        alike: NDArray[np.bool_] = (squares == products) & (squares < 2**53)
        return alike


def product(table: Floats, weights: Floats) -> Floats:
    """The sums (A, S, Q) of a table (A, Q, H) under `weights` (S, H), as one matrix product."""
    sums: Floats = table.reshape(-1, table.shape[-1]) @ weights.T
    return sums.reshape(*table.shape[:2], -1).swapaxes(1, 2)


def _kinds(table: Floats) -> NDArray[np.intp]:
    """A number (Q, H) for each hypothesis of (A, Q, H), shared by those with equal likelihoods."""
    order = np.lexsort(table)
    kinds = np.zeros_like(order)
    changes = np.diff(np.take_along_axis(table, order[None], -1)).any(axis=0)
    np.put_along_axis(kinds, order[:, 1:], changes.cumsum(-1), -1)
    return kinds
