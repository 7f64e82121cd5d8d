"""The replication table as the report shows it: each place in a paper once, failures first."""

import math
from dataclasses import dataclass
from typing import Any

import pandas as pd

from vuma.display import counted
from vuma.report.tables import Column, ReportTable
from vuma.report.wording import listed, rounded, uncapital

STATUSES = ("differs", "misprint", "unavailable", "reproduced")
UNEXPLAINED = "Unexplained: neither a listed misprint nor a known difference accounts for it."
SWITCHED_OFF = "Switched off"

_MANY = 3  # rows with one note, which is then given once


@dataclass(frozen=True)
class Place:
    """A table, figure or passage of a paper, and the `studies` that its results rest on."""

    paper: str
    name: str
    tally: str
    holds: bool
    studies: frozenset[str]
    table: ReportTable


@dataclass(frozen=True)
class Replication:
    finding: str
    places: list[Place]

    @property
    def papers(self) -> list[str]:
        return list(dict.fromkeys(place.paper for place in self.places))


def summarise(table: pd.DataFrame) -> Replication | None:
    """What the run's studies replicate, or None if they are the user's own."""
    rows = table.fillna({"note": "", "study": ""})
    rows = rows[(rows["kind"] != "input") | (rows["status"] == "misprint")]
    if rows["note"].str.startswith(SWITCHED_OFF).any():
        rows = rows[rows["status"] != "unavailable"]
        rows = rows[rows["source"].isin(rows["source"][rows["study"] != ""])]
    if rows.empty:
        return None
    places = [_place(str(source), part) for source, part in rows.groupby("source", sort=False)]
    return Replication(_finding(rows), places)


def _tally(rows: pd.DataFrame) -> list[str]:
    count = rows["status"].value_counts()
    unexplained = rows["note"].str.startswith(UNEXPLAINED).sum()
    known = count.get("differs", 0) - unexplained
    parts = (
        (unexplained, "differs without an explanation", "differ without an explanation"),
        (count.get("reproduced", 0), "reproduces", "reproduce"),
        (count.get("misprint", 0), "is a misprint", "are misprints"),
        (known, "differs as noted", "differ as noted"),
        (count.get("unavailable", 0), "cannot be checked", "cannot be checked"),
    )
    return [counted(*part) for part in parts if part[0]]


def _finding(rows: pd.DataFrame) -> str:
    finding = f"Of {len(rows):,} published values and claims, {listed(_tally(rows))}."
    notes = rows.loc[rows["status"] == "differs", "note"].value_counts()
    if len(notes) and notes.iloc[0] > max(_MANY, notes.sum() / 2):
        reason = str(notes.index[0]).partition(". ")[0].rstrip(".")
        if not UNEXPLAINED.startswith(reason):
            finding += f" In {notes.iloc[0]} of the differences, {uncapital(reason)}."
    return finding


def _place(source: str, rows: pd.DataFrame) -> Place:
    rows = rows.sort_values("status", key=lambda status: status.map(STATUSES.index), kind="stable")
    times = rows["note"][rows["note"] != ""].value_counts(sort=False)
    marks = {note: f"[{n}]" for n, note in enumerate(times.index[times >= _MANY], 1)}
    decimals = rows["decimals"].tolist()
    computed = [_shown(v, d + 1) for v, d in zip(rows["computed"], decimals, strict=True)]
    columns = [
        Column("Item", rows["item"]),
        Column("Published", list(map(_shown, rows["published"], decimals))),
        Column("Computed", computed),
        Column("Status", rows["status"]),
        *([Column("Note", [marks.get(n, n) for n in rows["note"]])] if len(times) else []),
    ]
    footnotes = [f"{mark} {note}" for note, mark in marks.items()]
    paper, _, name = source.partition(", ")
    authors, _, year = paper.rpartition(" ")
    return Place(
        f"{authors} ({year})",
        name,
        listed(_tally(rows)),
        bool((rows["status"] == "reproduced").all()),
        frozenset(rows["study"]),
        ReportTable("", "", "replication", columns, footnotes=footnotes),
    )


def _shown(value: Any, decimals: float) -> str:
    """A number to so many decimals. Numbers share their columns with text, and are read as text."""
    try:
        number = float(value)
    except ValueError:
        return str(value)
    if math.isnan(number):
        return ""
    text = f"{number:.4g}" if math.isnan(decimals) else rounded(number, int(decimals), True)
    return text.replace("inf", "∞")
