"""Payoff files: a row per decision, and a column per hypothesis."""

import math
from collections.abc import Sequence
from os import PathLike

import numpy as np

from vuma.beliefs import Payoffs
from vuma.cells import fold, heads_notes, may_be_thousands, number, tidy
from vuma.files.tables import read_table

_DECISION = ("decision", "decisions")
_SUMMARIES = ("total", "totals", "sum", "mean", "average", "prior")


def read_payoffs(path: str | PathLike[str], hypotheses: Sequence[str]) -> Payoffs:
    """The payoffs in a CSV, TSV or xlsx file, whose columns are matched to `hypotheses` by name."""
    table = read_table(path, expect=_DECISION)
    decision = table.require(*_DECISION)
    position = {fold(name): h for h, name in enumerate(hypotheses)}
    if len(position) < len(hypotheses):
        raise table.error("to be matched, hypotheses must differ in more than case and spacing.")
    columns: dict[int, int] = {}
    for column, name in enumerate(table.header):
        if column == decision or (fold(name) not in position and heads_notes(name)):
            continue
        if fold(name) not in position:
            cause = f"this is no hypothesis of the model, which has: {', '.join(hypotheses[:20])}."
            raise table.error_at(cause, table.header_row, column)
        if columns.setdefault(position[fold(name)], column) != column:
            raise table.error_at(f"two columns are called {name!r}.", table.header_row)
    if missing := [name for h, name in enumerate(hypotheses) if h not in columns]:
        cause = f"every hypothesis needs a column. Add {', '.join(missing[:20])}."
        raise table.error_at(cause, table.header_row)
    if not len(table):
        raise table.error("it needs a row for each decision.")
    decisions, seen = table.column(decision), {""}
    for row, name in enumerate(map(fold, decisions)):
        if name in seen:
            raise table.error("each decision needs a name of its own.", row, decision)
        if name in _SUMMARIES:
            cause = f"is {decisions[row]!r} a decision? Then rename it. If not, delete the row."
            raise table.error(cause, row, decision)
        seen.add(name)
    values = [table.parsed(columns[h], payoff) for h in range(len(hypotheses))]
    return Payoffs(tuple(decisions), np.column_stack(values))


def payoff(cell: str) -> float:
    """The payoff in a cell. A ValueError gives the cause where it holds none."""
    text = tidy(cell)[:40]
    if may_be_thousands(text):
        raise ValueError(f"is {text} in thousands or a decimal? Write digits alone, or {text}0.")
    if math.isnan(value := number(cell)):
        found = f"not {text!r}" if text else "and the cell is empty"
        raise ValueError(f"a payoff is a number without a unit, such as 10, 0 or -2.5, {found}.")
    return value
