"""Who made each row, under an id that is safe to publish."""

import re

import numpy as np
from numpy.typing import NDArray

from vuma.files.cells import fold
from vuma.files.ids import publishable
from vuma.files.surveys.exports import Export

MAX_IDS = 350_000  # as many as the analysis takes, with one norm
_NO_IDS = ("timestamp", "date", "age", "gender", "sex", "condition")
_TIME = re.compile(r"\d+[-/.] ?\d+[-/.] ?\d+.*\d:\d\d")


def first_column_is_id(export: Export) -> bool:
    """Whether a file is plain, with its id first. Google Forms puts the time there."""
    table = export.table
    if export.tool or fold(table.header[0]) in _NO_IDS:
        return False
    return not all(_TIME.search(cell) for cell in table.distinct(0)[0] if cell)


class People:
    """The participants of a study, across its files.

    Someone whose id is missing, or may be personal, is called after their first row.
    """

    def __init__(self) -> None:
        self.ids: list[str] = []
        self._positions: dict[object, int] = {}

    def position(self, name: str, known_by: str = "") -> int:
        """The position in `ids` of the person `known_by` a cell, who is called `name` if new."""
        position = self._positions.setdefault(known_by or (name,), len(self.ids))
        if position == len(self.ids):
            self.ids.append(name)
        return position

    def of_rows(
        self, export: Export, column: int | None, guessed: bool, file: str
    ) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
        """(R,) each row's position in `ids`, and (R,) whether its id was left empty."""
        table = export.table
        own = np.arange(len(table)) if export.sessions is None else export.sessions
        cells = np.zeros(len(table), np.int32) if column is None else table.codes[:, column]
        if export.sessions is not None:  # an id on any screen is that of the whole session
            of_session = np.zeros(len(table) + 1, np.int32)
            np.maximum.at(of_session, own, cells)
            cells = np.where(cells > 0, cells, of_session[own])
        keys, first, which = np.unique(
            np.where(cells > 0, cells, -1 - own), return_index=True, return_inverse=True
        )
        if len(keys) > MAX_IDS:
            raise table.error(
                f"the file is over the limit of {MAX_IDS:,} participants. Give people who respond "
                "alike one row and a count."
            )
        texts = [table.texts[key] if key > 0 else "" for key in keys.tolist()]
        header = "" if column is None else f"{table.header[column]} {export.titles[column]}"
        shown = publishable(texts, header, guessed)
        positions = np.empty(len(keys), np.intp)
        for index in np.argsort(first).tolist():
            name = shown[index] or f"{file} row {table.row_numbers[first[index]]}".strip()
            positions[index] = self.position(name, texts[index])
        return positions[which], (cells == 0) & cells.any() & (export.sessions is None)
