"""What participants said, as arrays: the form that readers produce and the analysis takes."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

Kind = Literal["rank", "rating", "choice"]


@dataclass(frozen=True)
class Trials:
    """Every valid response to one belief model, a row each.

    `values` is finite. It holds ranks (lowest is best, equal numbers tie), ratings (highest is
    best), or 1 for the chosen question and 0 for the rest. An ordering is stored as ranks.
    """

    model: str
    questions: tuple[str, ...]  # (Q,) named as in the model
    participant: NDArray[np.intp]  # (T,) positions in `Responses.participants`; may repeat
    values: NDArray[np.float64]  # (T, Q)


class Exclusion(NamedTuple):
    """A response that was left out. The reason quotes no cell: cells may hold personal data."""

    participant: str
    row: int  # in the file, counted from 1
    model: str
    people: int  # how many people the row stands for
    reason: str


@dataclass(frozen=True)
class Responses:
    """One study's responses. Each participant has a trial, and each model appears once."""

    kind: Kind
    participants: tuple[str, ...]  # (N,) distinct ids
    counts: NDArray[np.int64]  # (N,) how many people each id stands for; at least 1
    trials: tuple[Trials, ...]
    exclusions: tuple[Exclusion, ...] = ()
