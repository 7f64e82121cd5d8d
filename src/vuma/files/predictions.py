"""The predictions of outside rules: a number for each model and question."""

import math
from os import PathLike

import pandas as pd

from vuma.cells import fold, heads_notes, may_be_thousands, number
from vuma.files.tables import read_table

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
            columns[name] = table.parsed(column, _prediction)
    return pd.DataFrame(columns)


def _prediction(cell: str) -> float:
    if "," in cell and may_be_thousands(cell):
        raise ValueError(f"is {cell} in thousands or a decimal? Write digits alone, or {cell}0.")
    value = float(cell) if fold(cell) in ("inf", "-inf") else number(cell)
    if cell and math.isnan(value):
        raise ValueError(
            f"{cell[:40]!r} is no number. Every column but model and question is a rule."
        )
    return value
