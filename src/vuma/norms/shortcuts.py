"""What a norm's shortcuts see: one model's Q questions under S beliefs, as sums over hypotheses.

A norm's formula visits every hypothesis of every question under every belief. Where an identity
reduces it to sums over hypotheses, those come from matrix products or histograms instead.
"""

from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from vuma.beliefs import Floats
from vuma.norms.once import once

TINY = 1e-300  # keeps ratios and logarithms finite


class Sums(Protocol):
    def sums(self, weights: Floats) -> Floats:
        """The sum (A, S, Q) over hypotheses of `weights` (S, H) times P(answer | hypothesis)."""


class NoisySums(Sums, Protocol):
    @property
    def noise(self) -> Floats:
        """The entropy (H, Q) of a question's answers under each hypothesis, in nats."""

    def alike(self, weights: Floats, questions: NDArray[np.intp]) -> NDArray[np.bool_]:
        """Whether all hypotheses of some weight give these questions one likelihood, (S, N)."""


class CertainSums(Sums, Protocol):
    def maxima(self, weights: Floats) -> Floats:
        """The largest (A, S, Q) of the `weights` (S, H) of the hypotheses that give each answer."""


Answers = TypeVar("Answers", bound=Sums, covariant=True)


@dataclass(frozen=True)
class Beliefs(Generic[Answers]):
    """S beliefs about one model, with the terms that several norms share.

    `weights` (S, H) is each belief over its largest probability. Equally likely hypotheses then
    weigh 1, and sums over them are exact.
    """

    weights: Floats
    answers: Answers

    @once
    def total(self) -> Floats:
        """The weight (S, 1) of all hypotheses."""
        total: Floats = self.weights.sum(axis=1, keepdims=True)
        return total

    @once
    def mass(self) -> Floats:
        """The weight (A, S, Q) of each answer."""
        return self.answers.sums(self.weights)

    @once
    def probability(self) -> Floats:
        """P(answer), (A, S, Q)."""
        return self.mass / self.total

    @once
    def rest(self) -> Floats:
        """The weight (A, S, Q) of the other answers."""
        return others(self.mass)

    @once
    def split(self) -> NDArray[np.bool_]:
        """Whether more than one answer is possible, (S, Q)."""
        split: NDArray[np.bool_] = self.rest.min(axis=0) > 0
        return split

    def given_likeliest(self, tied: float) -> "Beliefs[Answers]":
        """The beliefs of one who holds only the hypotheses within `tied` of the likeliest."""
        return Beliefs((self.weights >= 1 - tied).astype(float), self.answers)


def entropy(probabilities: Floats) -> Floats:
    """The entropy (...) in nats of distributions (A, ...), right to 1e-16 but not to 16 digits."""
    logs = probabilities + TINY
    np.log(logs, out=logs)
    nats: Floats = -np.einsum("a...,a...->...", probabilities, logs)
    return nats


def others(values: Floats) -> Floats:
    """For each of `values` (A, ...), the sum of the others. Subtracting it would lose digits."""
    if len(values) == 2:
        return values[::-1]
    sums = np.zeros_like(values)
    np.cumsum(values[:-1], axis=0, out=sums[1:])
    sums[:-1] += np.cumsum(values[:0:-1], axis=0)[::-1]
    return sums
