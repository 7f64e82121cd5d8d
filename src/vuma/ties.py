"""The one rule for whether two questions tie, and the orderings that follow from it."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

# Relative, because a tiny usefulness is a real one: the norms return 0, not noise, for no use.
TOLERANCE = 1e-9


def compare(a: ArrayLike, b: ArrayLike) -> NDArray[np.int8]:
    """1 where `a` is the more useful, -1 where `b` is, and 0 where they tie. Infinities tie."""
    a, b = np.asarray(a, dtype=float), np.asarray(b, dtype=float)
    with np.errstate(invalid="ignore", over="ignore"):
        gap = a - b  # NaN between equal infinities, which fails both tests below
    rounding = TOLERANCE * np.minimum(np.abs(a), np.abs(b))
    sign: NDArray[np.int8] = np.subtract(gap > rounding, gap < -rounding, dtype=np.int8)
    return sign


def best(merits: NDArray[np.float64]) -> NDArray[np.bool_]:
    """Which of the questions (..., Q) tie for the most useful."""
    return np.logical_not(compare(merits, merits.max(axis=-1, keepdims=True)))


def ranks(merits: NDArray[np.float64]) -> NDArray[np.float64]:
    """Ranks of the questions (..., Q): 1 is the most useful, and ties share their mean rank."""
    order = np.argsort(-merits, axis=-1, kind="stable")
    falling = np.take_along_axis(merits, order, axis=-1)
    step = compare(falling[..., :-1], falling[..., 1:]) != 0
    edge = np.ones((*merits.shape[:-1], 1), dtype=bool)
    place = np.arange(1, merits.shape[-1] + 1)
    starts = np.where(np.concatenate([edge, step], axis=-1), place, 0)
    ends = np.where(np.concatenate([step, edge], axis=-1), place, place[-1])
    first = np.maximum.accumulate(starts, axis=-1)
    last = np.minimum.accumulate(ends[..., ::-1], axis=-1)[..., ::-1]
    result = np.empty(merits.shape)
    np.put_along_axis(result, order, (first + last) / 2, axis=-1)
    return result
