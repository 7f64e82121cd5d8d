"""A table for people to read: the same one goes on the page and into a manuscript."""

import math
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from vuma.display import counted, probability
from vuma.figures.names import capital, words
from vuma.report.wording import rounded

_COUNTS = {
    "questions": ("question",),
    "hypotheses": ("hypothesis", "hypotheses"),
    "explicit": ("rule in mind", "rules in mind"),
}


@dataclass(frozen=True)
class Cell:
    text: str
    number: bool = False
    bold: bool = False


@dataclass(frozen=True)
class Column:
    """Text, or numbers with so many `decimals`. The rows in `bold` are the best."""

    header: str
    values: Collection[Any]
    decimals: int | None = None
    bold: Collection[int] = ()
    tiny: bool = False  # whether a value below the last decimal is shown, and not rounded to 0
    chance: bool = False  # a p value or the like, which is never shown as 0 or 1

    def cells(self) -> Iterator[Cell]:
        for row, value in enumerate(self.values):
            if isinstance(value, float) and math.isnan(value):
                yield Cell("", self.decimals is not None)
            elif self.chance:
                text = probability(value)
                yield Cell(text, text[0] not in "<>")
            elif self.decimals is not None:
                yield Cell(rounded(value, self.decimals, self.tiny), True, row in self.bold)
            else:
                yield Cell(plain(value))


@dataclass(frozen=True)
class ReportTable:
    """`name` is one word for its files, and `source` the result that has it in full, if any."""

    name: str
    title: str
    source: str
    columns: Sequence[Column]
    folded: bool = False  # on the page, until the reader opens it
    footnotes: Sequence[str] = ()

    def __len__(self) -> int:
        return len(self.columns[0].values)

    def rows(self, most: int | None = None) -> Iterator[tuple[Cell, ...]]:
        return islice(zip(*(column.cells() for column in self.columns), strict=True), most)


def plain(value: object) -> str:
    """A name or a setting as text."""
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if isinstance(value, float):
        return "none" if math.isnan(value) else f"{value:.12g}"
    return str(value)


def named(header: str, names: Iterable[object]) -> Column:
    """A column of norms or strategies, in words."""
    return Column(header, [capital(words(name)) if isinstance(name, str) else "" for name in names])


def chances(header: str, values: Collection[float]) -> Column:
    return Column(header, values, 3, chance=True)


def varying(frame: pd.DataFrame, keys: Iterable[str]) -> list[str]:
    """Those of the settings that a sweep varies."""
    return [key for key in keys if key in frame and frame[key].nunique(dropna=False) > 1]


def setting_columns(frame: pd.DataFrame, keys: Iterable[str]) -> list[Column]:
    return [Column(capital(words(key)), frame[key]) for key in keys]


def setting_text(row: "pd.Series[Any]", keys: Iterable[str]) -> str:
    return ", ".join(_setting(key, row[key]) for key in keys)


def _setting(key: str, value: Any) -> str:
    if key == "skip_useless":
        return f"useless queries {'skipped' if value else 'allowed'}"
    return counted(value, *_COUNTS[key]) if key in _COUNTS else f"{words(key)} = {plain(value)}"


def filled(*columns: Column) -> list[Column]:
    """The columns that hold anything."""
    return [column for column in columns if any(cell.text for cell in column.cells())]
