"""Counting how often norms agree. Counts are integers, so they add up alike in any order."""

from collections.abc import Iterable
from itertools import cycle

import numpy as np
from numpy.typing import NDArray

from vuma.beliefs import Floats
from vuma.ties import compare

Counts = NDArray[np.int64]

OUTCOMES = ("agree", "disagree", "tie", "disagree_with_extreme", "disagree_without_extreme")
_CELLS = 2_000_000  # trials x norms x norms at a time, so that many norms need no more memory


def tally_environments(
    scored: Iterable[tuple[Floats, Floats]], kinds: int, extreme: float
) -> Counts:
    """Counts (kinds, P + 1, outcomes, 2) from blocks and their merits, which cycle through kinds.

    For each of the P pairs of norms and each outcome, they hold the sum over trials of the number
    of question pairs with that outcome, and the sum of its square. The last row counts whole
    trials instead: those in which any two norms disagree, and those in which none do.
    """
    totals: dict[int, Counts] = {}
    for kind, (block, merits) in zip(cycle(range(kinds)), scored):
        step = max(1, _CELLS // len(merits) ** 2)
        for start in range(0, block.shape[-1], step):
            some = np.s_[..., start : start + step]
            totals[kind] = totals.get(kind, 0) + _tally(block[some], merits[some], extreme)
    return np.stack(list(totals.values()))


def _tally(block: Floats, merits: Floats, extreme: float) -> Counts:
    norms, questions, trials = merits.shape
    a, b = np.triu_indices(norms, 1)
    is_extreme = (block[1:] <= extreme) | (block[1:] >= 1 - extreme)
    moderate = ~(is_extreme[0::2] | is_extreme[1::2])
    counts = np.zeros((len(OUTCOMES), len(a) + 1, trials), dtype=np.int16)
    agree, disagree, tie, with_extreme, without_extreme = counts
    for first in range(questions - 1):
        for second in range(first + 1, questions):
            prefers = compare(merits[:, first], merits[:, second])
            accord = prefers[a] * prefers[b]
            opposed = accord < 0
            agree[:-1] += accord > 0
            disagree[:-1] += opposed
            without_extreme[:-1] += opposed & (moderate[first] & moderate[second])
    tie[:-1] = questions * (questions - 1) // 2 - agree[:-1] - disagree[:-1]
    with_extreme[:] = disagree - without_extreme
    for outcome in (disagree, with_extreme, without_extreme):
        outcome[-1] = outcome.any(axis=0)
    agree[-1] = 1 - disagree[-1]
    sums = counts.sum(axis=-1, dtype=np.int32).astype(np.int64)
    # With two questions every count is 0 or 1, and so its own square.
    squares = sums if questions == 2 else np.einsum("opn,opn->op", counts, counts, dtype=np.int64)
    return np.stack([sums.T, squares.T], axis=-1)
