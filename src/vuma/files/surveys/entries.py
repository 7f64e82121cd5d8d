"""Responses to single questions: the form to which every layout of a table is brought."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vuma.errors import InputError

MAX_ENTRIES = 3_000_000

Indices = NDArray[np.signedinteger]  # 32 bits where there is one per entry, to halve the memory


def renumbered(numbers: Indices) -> tuple[Indices, Indices]:
    """As `np.unique` with its inverse, for small numbers from 0, without a sort's memory."""
    present = np.zeros(numbers.max(initial=-1) + 1, bool)
    present[numbers] = True
    return np.flatnonzero(present), (np.cumsum(present, dtype=np.int32) - 1)[numbers]


class Entries(NamedTuple):
    """E responses to single questions, each from one row and one part of a table."""

    row: Indices
    label: Indices  # may be UNKNOWN
    value: NDArray[np.float64]  # NaN if missing, inf if unreadable
    percent: NDArray[np.bool_]


def check_size(file: str, entries: int) -> None:
    """Refuse a study that reaches so many `entries` with this `file`."""
    if entries > MAX_ENTRIES:
        raise InputError(
            f"{file}: the study is over the limit of {MAX_ENTRIES:,} responses to single "
            "questions. Give people who respond alike one row and a count."
        )
