"""Trials beside what the norms say of their questions, in blocks that each fit in memory."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array

from vuma.behaviour.noise import Indices
from vuma.behaviour.trials import firsts
from vuma.beliefs import Floats


@dataclass(frozen=True)
class Block:
    """T trials on one model, which met S situations and gave U distinct responses.

    A situation is a belief, with Q of the model's questions on offer. All of a person's trials in
    one situation are in one block.
    """

    offer: int
    shown: Indices  # (S, Q) positions among the offer's questions
    usefulness: Floats  # (S, K, Q)
    rankings: Floats  # (U, Q) mid-ranks
    trial: Indices  # (T,) positions in the table of trials
    person: Indices  # (T,)
    situation: Indices  # (T,)
    response: Indices  # (T,)

    def take(self, trials: Indices | NDArray[np.bool_] | slice) -> Self:
        """These trials, with only their own situations and responses."""
        situation, met = pd.factorize(self.situation[trials])
        response, given = pd.factorize(self.response[trials])
        return replace(
            self,
            shown=self.shown[met],
            usefulness=self.usefulness[met],
            rankings=self.rankings[given],
            trial=self.trial[trials],
            person=self.person[trials],
            situation=situation,
            response=response,
        )

    def cases(self) -> tuple[Indices, Indices, Indices]:
        """Each trial's case (T,), and the situation (n,) and response (n,) of each distinct one."""
        case, keys = pd.factorize(self.situation * len(self.rankings) + self.response)
        return case, *np.divmod(keys, len(self.rankings))

    def slices(self, values: int) -> Iterator[tuple[Indices, Self]]:
        """Parts, and their places, for work with so many `values` for each trial and question."""
        size = max(1, 1_000_000 // (values * self.shown.shape[1]))
        if len(self.trial) <= size:
            yield np.arange(len(self.trial)), self
            return
        order = np.lexsort((self.response, self.situation))
        for start in range(0, len(order), size):
            yield order[start : start + size], self.take(order[start : start + size])

    def meetings(self) -> Indices:
        """A number (T,) that the trials of one person in one situation share."""
        return pd.factorize(self.person * len(self.shown) + self.situation)[0].astype(np.intp)


def add_up(
    totals: NDArray[np.floating],
    person: Indices,
    row: Indices,
    values: Floats,
    weight: Floats | None = None,
) -> None:
    """Add the `row` (T,) of `values` (n, ...) to the totals (N, ...) of each `person` (T,)."""
    who, people = pd.factorize(person)
    weight = np.ones(len(row)) if weight is None else weight
    times = csr_array((weight, (who, row)), (len(people), len(values)))
    sums = np.asarray(times @ values.reshape(len(values), -1))
    totals[people] += sums.reshape(-1, *values.shape[1:])


def earlier(keys: Indices) -> Indices:
    """How many equal entries come before each of `keys` (T,)."""
    return np.asarray(pd.Series(keys).groupby(keys, sort=False).cumcount(), dtype=np.intp)


def distinct_rows(rows: NDArray[np.generic]) -> tuple[Indices, Indices]:
    """Where each distinct row of (T, Q) first comes, in order, and which of them each row is."""
    as_bytes = np.ascontiguousarray(rows).view(f"V{rows.shape[1] * rows.itemsize}")[:, 0]
    which = pd.factorize(np.array(as_bytes.tolist(), dtype=object))[0]
    return firsts(which), which


def distinct_rankings(rankings: Floats, row: Indices) -> tuple[Floats, Indices]:
    """Mid-ranks (U, Q) without their repeats, and where each `row` (T,) is among those."""
    base, questions = 2.0 * rankings.shape[1] + 1, rankings.shape[1]
    if questions * np.log2(base) > 53:
        first, which = distinct_rows(rankings)
    else:  # as the digits of whole numbers, which is much faster
        which = pd.factorize((2 * rankings @ base ** np.arange(questions)).astype(np.int64))[0]
        first = firsts(which)
    return rankings[first], which[row]
