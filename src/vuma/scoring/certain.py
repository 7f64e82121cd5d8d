"""Sums and maxima over the hypotheses that give each answer, where all answers are certain.

Both classes are `shortcuts.CertainSums`: one for many beliefs about few hypotheses, and one for
any number of hypotheses, whose likelihood it never builds.
"""

import numpy as np
from numpy.typing import NDArray

from vuma.beliefs import Codes, Floats
from vuma.scoring.noisy import product

_MOST_RANKS = 1000  # the powers of 4 that a float can hold
_MOST_CELLS = 4_000_000  # of a likelihood worth building
_ROWS = 2**18  # codes that are packed at a time


class _CertainAnswers:
    """Hypothesis h gives question q its answer `codes[h, q]`, or the other of two if `turned`."""

    def __init__(self, codes: Codes, answers: int, turned: NDArray[np.bool_]) -> None:
        self._codes, self._answers, self._turned = codes, answers, turned

    def likelihood(self, questions: NDArray[np.intp]) -> Floats:
        """(N, H, A) for these questions."""
        codes = (self._codes[:, questions] ^ self._turned[questions]).T
        likelihood: Floats = np.equal.outer(np.arange(self._answers), codes).astype(float)
        return likelihood.transpose(1, 2, 0)


class Indicators(_CertainAnswers):
    """By products with a matrix of ones and zeros."""

    def __init__(self, codes: Codes, answers: int, turned: NDArray[np.bool_]) -> None:
        super().__init__(codes, answers, turned)
        self._gives = np.equal.outer(np.arange(answers), (codes ^ turned).T).astype(
            float, order="C"
        )

    def sums(self, weights: Floats) -> Floats:
        return product(self._gives, weights)

    def maxima(self, weights: Floats) -> Floats:
        # With 4^(500 - rank) for each weight, a sum's exponent tells its first rank.
        beliefs, count = weights.shape
        order = np.argsort(-weights, axis=1)
        powers = np.empty(weights.shape)
        np.put_along_axis(powers, order, np.ldexp(1.0, _MOST_RANKS - 2 * np.arange(count)), axis=1)
        rank = (_MOST_RANKS + 1023 - (self.sums(powers).view(np.int64) >> 52)) >> 1
        falling = np.zeros((beliefs, count + 1))  # ends in 0, for an answer that none gives
        falling[:, :-1] = np.take_along_axis(weights, order, axis=1)
        np.minimum(rank, count, out=rank)
        rank += np.arange(beliefs)[:, None] * (count + 1)
        return falling.take(rank.swapaxes(1, 2)).swapaxes(1, 2)  # in the order of memory


class Histograms(_CertainAnswers):
    """By one histogram for each bundle of questions, whose answers are the digits of a number."""

    def __init__(self, codes: Codes, answers: int, turned: NDArray[np.bool_]) -> None:
        super().__init__(codes, answers, turned)
        count, questions = codes.shape
        bins = min(count // 8, 4096)  # few enough to stay in the cache, and to be worth filling
        self._digits = max((k for k in range(1, 13) if answers**k <= bins), default=1)
        bundles = -(-questions // self._digits)
        kind = np.min_scalar_type(answers**self._digits)
        self._bundles = np.empty((bundles, count), kind)
        rows = max(1, _ROWS // questions)
        digits = np.zeros((min(rows, count), self._digits * bundles), kind)
        places = (answers ** np.arange(self._digits)[::-1]).astype(kind)
        for start in range(0, count, rows):
            some = digits[: count - start]
            some[:, :questions] = codes[start : start + rows]
            numbers = np.einsum("d,hdb->hb", places, some.reshape(-1, self._digits, bundles))
            self._bundles[:, start : start + rows] = numbers.T

    def sums(self, weights: Floats) -> Floats:
        return np.stack([self._by_answer(np.add, each) for each in weights], axis=1)

    def maxima(self, weights: Floats) -> Floats:
        return np.stack([self._by_answer(np.maximum, each) for each in weights], axis=1)

    def _by_answer(self, combine: np.ufunc, weights: Floats) -> Floats:
        """(A, Q) from `weights` (H,)."""
        bundles, answers = self._bundles, self._answers
        if 2 * np.count_nonzero(weights) < len(weights):
            possible = weights.nonzero()[0]
            bundles, weights = bundles[:, possible], weights[possible]
        bins = np.zeros((len(bundles), answers**self._digits))
        for histogram, numbers in zip(bins, bundles, strict=True):
            combine.at(histogram, numbers.astype(np.intp), weights)
        digits = []
        for _ in range(self._digits):
            bins = bins.reshape(len(bundles), answers, -1)
            digits.append(combine.reduce(bins, axis=2).T)
            bins = combine.reduce(bins, axis=1)
        result: Floats = np.hstack(digits)[:, : len(self._turned)]
        result[:2, self._turned] = result[1::-1, self._turned]
        return result


def certain_answers(
    codes: Codes, answers: int, turned: NDArray[np.bool_] | None = None
) -> Indicators | Histograms:
    """The quicker of the two for these `codes` (H, Q)."""
    small = len(codes) <= _MOST_RANKS and codes.size * answers <= _MOST_CELLS
    turned = np.zeros(codes.shape[1], bool) if turned is None else turned
    return (Indicators if small else Histograms)(codes, answers, turned)
