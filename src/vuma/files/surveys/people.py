"""Who made each row, under an id that is safe to publish."""

import re

import numpy as np
from numpy.typing import NDArray

from vuma.files.cells import fold
from vuma.files.surveys.exports import Export
from vuma.files.surveys.labels import words

ID_NAMES = (
    *("participant", "participant id", "participantid", "participant code", "participant number"),
    *("id", "subject id", "subjectid", "subject", "subj", "pid", "respondent id", "respondent"),
    *("response id", "responseid", "run id"),
)
_NO_IDS = ("timestamp", "date", "age", "gender", "sex", "condition")
_PERSONAL_HEADER = re.compile(
    r"name|mail|address|phone|mobile|birth|\bip\b|\buser|login|student|worker|post ?code|zip"
)
_PERSONAL_CELL = re.compile(r"@|\d+\.\d+\.\d+\.\d+|:[0-9a-f]*:|^\+\d[\d ()-]{7}", re.IGNORECASE)
_CODE = re.compile(r"[^\W\d_]{0,3}[-_ ]?\d{1,6}[a-z]?|(?:subj|part|pat|sim)[a-z]*[-_ ]?\d+", re.I)
_TIME = re.compile(r"\d+[-/.]\d+[-/.]\d+.*\d:\d\d")


def id_column(export: Export) -> int | None:
    """The column with one of the usual names for an id."""
    own = ("ResponseId",) if export.tool == "Qualtrics" else ()
    return export.table.find(*own, *ID_NAMES)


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
        texts = [table.texts[key] if key > 0 else "" for key in keys.tolist()]
        # A column that is only taken for the id may hold names, under a header in any language.
        hidden = column is not None and (
            _PERSONAL_HEADER.search(words(f"{table.header[column]} {export.titles[column]}"))
            or (guessed and not all(_CODE.fullmatch(text) for text in texts if text))
        )
        positions = np.empty(len(keys), np.intp)
        for index in np.argsort(first).tolist():
            text, place = texts[index], f"{file} row {table.row_numbers[first[index]]}".strip()
            shown = text and not hidden and not _PERSONAL_CELL.search(text)
            positions[index] = self.position(text if shown else place, text)
        return positions[which], (cells == 0) & cells.any() & (export.sessions is None)
