"""The predictions of outside rules: a number for each model and question."""

import math
from os import PathLike

import pandas as pd

from vuma.cells import doubtful_thousand, fold, heads_notes, number
from vuma.files.tables import Table, read_table

_KEYS = ("model", "question")


def read_predictions(path: str | PathLike[str]) -> pd.DataFrame:
    """The columns `model` and `question`, then one for each rule, whose best is its highest."""
    table = read_table(path, expect=_KEYS)
    table.require("question")
    columns: dict[str, object] = {}
    for column, name in enumerate(table.header):
        if fold(name) in map(fold, columns):
            raise table.error_at(f"two columns are called {name!r}.", table.header_row)
        if fold(name) in _KEYS:
            columns[fold(name)] = table.column(column)
        elif name and not heads_notes(name):  # a column without a name numbers the rows
            _check_no_thousands(table, column)
            columns[name] = table.parsed(column, _prediction)
    return pd.DataFrame(columns)


def _check_no_thousands(table: Table, column: int) -> None:
    cells = table.column(column)
    # A program that rounds to 1.200 gives every cell a point.
    if cell := doubtful_thousand(cells, ".," if any(map(str.isdecimal, cells)) else ","):
        cause = f"is {cell} in thousands or a decimal? Write digits alone, or {cell}0."
        raise table.error(cause, cells.index(cell), column)


def _prediction(cell: str) -> float:
    value = float(cell) if fold(cell) in ("inf", "-inf") else number(cell)
    if cell and math.isnan(value):
        raise ValueError(
            f"{cell[:40]!r} is no number. Every column but model and question is a rule."
        )
    return value
