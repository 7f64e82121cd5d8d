"""The replication table as the report shows it: counted, and with the exceptions first."""

import math
from dataclasses import dataclass
from typing import Any

import pandas as pd

from vuma.report.tables import Column, Table
from vuma.report.wording import counted, listed, rounded, uncapital

STATUSES = ("reproduced", "misprint", "differs", "unavailable")
UNEXPLAINED = "Unexplained: neither a listed misprint nor a known difference accounts for it."

_MANY = 6  # rows with one note, which is then given once


@dataclass(frozen=True)
class Summary:
    """The finding, the counts by source, and tables of rows under each heading."""

    finding: str
    counts: Table
    groups: dict[str, list[Table]]


def summarise(table: pd.DataFrame) -> Summary:
    rows = table.fillna({"note": ""})
    status, is_input = rows["status"], rows["kind"] == "input"
    unexplained = rows["note"].str.startswith(UNEXPLAINED)
    reproduced = rows[(status == "reproduced") & ~is_input]
    groups = {
        "Unexplained differences": _by_note(rows[unexplained]),
        "Misprints": _by_note(rows[status == "misprint"], many=math.inf),
        "Known differences": _by_note(rows[(status == "differs") & ~unexplained]),
        "Unavailable": _by_note(rows[status == "unavailable"]),
        "Reproduced": [
            _rows(str(source), part, folded=True)
            for source, part in reproduced.groupby("source", sort=False)
        ],
    }
    counted_rows = rows[~is_input | (status == "misprint")]
    return Summary(
        _finding(counted_rows, int(unexplained.sum())),
        _counts(counted_rows),
        {heading: tables for heading, tables in groups.items() if tables},
    )


def _finding(rows: pd.DataFrame, unexplained: int) -> str:
    count = rows["status"].value_counts().reindex(STATUSES, fill_value=0)
    parts = [f"{count['reproduced']:,} reproduce"]
    if count["misprint"]:
        parts.append(counted(count["misprint"], "is a misprint", "are misprints"))
    if known := count["differs"] - unexplained:
        parts.append(f"{counted(known, 'differs', 'differ')} for known reasons")
    if unexplained:
        parts.append(f"{counted(unexplained, 'differs', 'differ')} without an explanation")
    finding = (
        f"Of {len(rows) - count['unavailable']:,} published values and claims that this run can "
        f"check, {listed(parts)}. Another {count['unavailable']:,} cannot be checked."
    )
    notes = rows.loc[rows["status"] == "differs", "note"].value_counts()
    if known >= _MANY and notes.iloc[0] > count["differs"] / 2 and not unexplained:
        reason = str(notes.index[0]).partition(". ")[0].rstrip(".")
        finding += f" In {notes.iloc[0]} of the differences, {uncapital(reason)}."
    return finding


def _counts(rows: pd.DataFrame) -> Table:
    sources = rows["source"].unique()
    counts = pd.crosstab(rows["source"], rows["status"])
    counts = counts.reindex(index=sources, columns=STATUSES, fill_value=0).replace(0, math.nan)
    columns = [Column(status.capitalize(), counts[status], 0) for status in STATUSES]
    title = "Results and claims by source"
    return Table("", title, "replication", [Column("Source", sources), *columns], folded=True)


def _by_note(rows: pd.DataFrame, many: float = _MANY) -> list[Table]:
    """A folded table for each common note, and then one table of the rows with rare notes."""
    common = rows["note"].map(rows["note"].value_counts()) >= many
    tables = [
        _rows(str(note), part.drop(columns="note"), folded=True)
        for note, part in rows[common].groupby("note", sort=False)
    ]
    if not common.all():
        tables.append(_rows("Other rows" if tables else "", rows[~common], folded=False))
    return tables


def _rows(title: str, rows: pd.DataFrame, folded: bool) -> Table:
    decimals = rows["decimals"].tolist()
    columns = [
        *([] if rows["source"].eq(title).all() else [Column("Source", rows["source"])]),
        Column("Item", rows["item"]),
        Column("Published", list(map(_shown, rows["published"], decimals))),
        Column(
            "Computed", [_shown(v, d + 1) for v, d in zip(rows["computed"], decimals, strict=True)]
        ),
        *([Column("Note", rows["note"])] if "note" in rows and rows["note"].any() else []),
    ]
    return Table("", title, "replication", columns, folded)


def _shown(value: Any, decimals: float) -> str:
    """A number to so many decimals. Numbers share their columns with text, and are read as text."""
    try:
        number = float(value)
    except ValueError:
        return str(value)
    if math.isnan(number):
        return ""
    text = f"{number:.4g}" if math.isnan(decimals) else rounded(number, int(decimals))
    return text.replace("inf", "∞")
