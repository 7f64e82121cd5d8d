"""A user's table, held whole: the one reading path for responses, rule lists, spaces and keys."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from itertools import chain, count, islice
from os import PathLike
from typing import Self

import numpy as np
from numpy.typing import NDArray

from vuma import cells
from vuma.errors import InputError
from vuma.files.rounding import as_distributions
from vuma.files.sheets import Row, Sheet, open_sheet

MAX_ROWS = 1_200_000
MAX_CELLS = 15_000_000
MAX_TEXTS = 1_200_000
MAX_CHARACTERS = 50_000_000
MAX_COUNT = 1_000_000_000
_CHUNK_CELLS = 2_000  # few enough rows at once to leave the garbage collector idle


@dataclass(frozen=True, eq=False)
class Table(Sheet):
    """R rows by C columns of tidied text. Each distinct text is stored, and parsed, once.

    Methods take and name rows by position, from 0; messages give the number in the file.
    """

    texts: list[str]  # distinct; the first is ""
    codes: NDArray[np.int32]  # (R, C) positions in `texts`, so 0 is an empty cell
    row_numbers: NDArray[np.intp]  # (R,) as a spreadsheet shows them

    def __len__(self) -> int:
        return len(self.codes)

    def error(self, cause: str, row: int | None = None, column: int | None = None) -> InputError:
        """The error to raise for `cause`, naming the file, and the row and column if given."""
        return self.error_at(cause, None if row is None else int(self.row_numbers[row]), column)

    def take(self, rows: slice | NDArray[np.bool_] | NDArray[np.intp]) -> Self:
        """The table of just these rows."""
        return replace(self, codes=self.codes[rows], row_numbers=self.row_numbers[rows])

    def column(self, column: int) -> list[str]:
        """The R texts in a column."""
        return [self.texts[code] for code in self.codes[:, column].tolist()]

    def row(self, row: int) -> list[str]:
        """The C texts in a row."""
        return [self.texts[code] for code in self.codes[row].tolist()]

    def distinct(self, column: int) -> tuple[list[str], NDArray[np.intp]]:
        """A column's distinct texts in order of appearance, and (R,) which one each row has."""
        codes, first, which = np.unique(
            self.codes[:, column], return_index=True, return_inverse=True
        )
        order = np.argsort(first)
        return [self.texts[code] for code in codes[order].tolist()], np.argsort(order)[which]

    def parsed(self, column: int, parse: Callable[[str], float]) -> NDArray[np.float64]:
        """(R,) `parse` of each cell. Its ValueError becomes a message with the row and column."""
        texts, which = self.distinct(column)
        values = np.empty(len(texts))
        for index, text in enumerate(texts):
            try:
                values[index] = parse(text)
            except ValueError as cause:
                raise self.error(str(cause), int(np.argmax(which == index)), column) from None
        return values[which]

    def counts(self, column: int, least: int = 0) -> NDArray[np.int64]:
        """(R,) whole numbers from `least` up. The message for any other cell does not quote it."""

        def whole(cell: str) -> float:
            value = cells.number(cell)
            if cells.may_be_thousands(cell):
                raise ValueError(
                    f"is {cell} in thousands or a decimal? Write the count in digits alone."
                )
            if not (least <= value <= MAX_COUNT and value.is_integer()) or "%" in cell:
                raise ValueError(f"a count must be a whole number from {least} to {MAX_COUNT}.")
            return value

        return self.parsed(column, whole).astype(np.int64)

    def distribution(self, column: int) -> NDArray[np.float64]:
        """(R,) probabilities that sum to 1. Rounding is logged and undone; more is an error."""
        values = self.parsed(column, cells.probability)[:, None]
        return as_distributions(values, lambda _: self.place(None, column))[:, 0]


def read_table(path: str | PathLike[str], expect: Collection[str] = (), name: str = "") -> Table:
    """The table in a CSV, TSV or xlsx file, without its title and its empty rows and columns.

    `expect` has column names by which to know the header; without them it is the first wide row.
    Messages call the file by its path, or by `name`.
    """
    return as_table(*open_sheet(path, expect, name))


def as_table(sheet: Sheet, rows: Iterator[Row]) -> Table:
    """The table of `rows`, each as wide as the header."""
    width = len(sheet.header)
    code_of: defaultdict[str, int] = defaultdict(count(1).__next__, {"": 0})
    flat, characters = array("i"), 0
    while chunk := list(islice(rows, 1 + _CHUNK_CELLS // width)):
        known = len(code_of)
        flat.fromlist(list(map(code_of.__getitem__, chain.from_iterable(chunk))))
        characters += sum(map(len, islice(reversed(code_of), len(code_of) - known)))
        for size, limit, what in (
            (len(flat) // width, MAX_ROWS, "rows"),
            (len(flat), MAX_CELLS, "cells"),
            (len(code_of), MAX_TEXTS, "different values"),
            (characters, MAX_CHARACTERS, "characters in its different values"),
        ):
            if size > limit:
                raise sheet.error_at(
                    f"the table is over the limit of {limit:,} {what}. Remove what is not needed."
                )
    tidied = np.array([code_of[cells.tidy(text)] for text in list(code_of)], np.int32)
    texts = list(code_of)
    del code_of
    codes = tidied[np.asarray(flat)].reshape(-1, width)
    del flat
    kept = np.flatnonzero(codes.any(axis=1))
    used = np.flatnonzero(codes.any(axis=0) | np.array(list(map(bool, sheet.header))))
    return Table(
        sheet.name,
        tuple(sheet.header[column] for column in used),
        sheet.header_row,
        texts,
        codes[np.ix_(kept, used)],
        kept + sheet.header_row + 1,
    )
