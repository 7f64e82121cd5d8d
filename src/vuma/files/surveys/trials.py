"""One file's rows, gathered into trials: who responded, to which model, and on which sheet."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vuma.files.cells import fold
from vuma.files.ids import ID_NAMES, id_column
from vuma.files.keys import sheet_id
from vuma.files.surveys.entries import Entries, Indices, renumbered
from vuma.files.surveys.exports import HEADER_NAMES, Export, as_export
from vuma.files.surveys.folders import DataFile
from vuma.files.surveys.labels import UNKNOWN, Labels
from vuma.files.surveys.layouts import Layouts
from vuma.files.surveys.parts import choose_parts
from vuma.files.surveys.people import People, first_column_is_id
from vuma.files.surveys.study import Study
from vuma.files.tables import Table, read_table

_AVERAGES = ("mean", "average", "median")
_TOTALS = ("total", "totals", "sum")
_IS_IT_THE_ID = (
    "is this column the id? A value in it repeats. If it is, call it 'participant' or name it as "
    "columns.id. If not, put a column of ids first."
)
_EMPTY_BYTES = 5  # a byte-order mark and a line end: all that an aborted session may leave


class Found(NamedTuple):
    """T trials, valid or not."""

    person: Indices
    row_number: Indices
    people: Indices  # how many the trial stands for
    model: Indices  # may be UNKNOWN
    sheet: Indices
    reason: NDArray[np.object_]  # "" unless the trial is already known to be invalid


class FileTrials(NamedTuple):
    """A file's trials, and their entries, whose `row` is a position among the trials."""

    trials: Found
    entries: Entries
    read: list[str]  # the names of the columns of responses
    ignored: list[str]  # and of those that play no part


def read_trials(source: DataFile, study: Study, people: People) -> FileTrials:
    """The trials in one file."""
    path, file = source.path, source.number
    if file and path.is_file() and path.stat().st_size <= _EMPTY_BYTES:
        return FileTrials(*_silent(_stand_in(study, people.position(file)), []), [], [])
    named = [study.columns[role] for role in ("id", "model", "count") if role in study.columns]
    table = read_table(path, (*ID_NAMES, *HEADER_NAMES, *named), source.name)
    has_models = table.find(study.columns.get("model", "model")) is not None
    labels = study.labels
    export = as_export(table, labels, ranks=study.response in ("rank", "ordering"))
    roles = _roles(export, study)
    reserved = frozenset(roles.values())
    layout, parts = Layouts(
        export, labels, study.response, study.parse, study.columns, reserved
    ).find()
    if not parts and not (file and export.sessions is not None):  # a session that broke off
        if not len(export.table):
            raise table.error("there are no responses below the header.")
        raise table.error_at(_nothing_found(labels, export.tool), table.header_row)
    unnamed = len(study.questions) > 1 and not has_models
    wanted, candidates = study.columns.get("response"), list(study.questions) if unnamed else []
    chosen = choose_parts(export, parts, wanted, study.trials, candidates)
    if unnamed and any(model is None for _, model in chosen):
        raise table.error("no trial names its model. Add a column 'model', or set `model`.")
    used = reserved.union(*(part.columns for part, _ in chosen))
    guessed = "id" not in roles and 0 not in used and first_column_is_id(export)
    if guessed:
        roles["id"] = 0
    known = len(people.ids)
    rows = _rows(export, study, roles, *people.of_rows(export, roles.get("id"), guessed, file))
    if guessed and (rows.person < known).any():  # rows numbered from 1 in every file, perhaps
        raise export.table.error(_IS_IT_THE_ID, int(np.argmax(rows.person < known)), 0)
    if layout == "long" and "id" not in roles and export.sessions is None:
        if not file:
            raise table.error("a file with a row per question needs a column 'participant'.")
        rows.person[:] = rows.person[:1]

    pieces = []
    for part, model in chosen:
        entries = part.entries()
        if layout == "long":
            trial = _long_trials(export.table, rows, entries, roles.get("trial"))
        else:
            trial = entries.row
        distinct, trial = renumbered(trial)
        first = np.full(len(distinct), len(table), entries.row.dtype)  # each trial's first row
        np.minimum.at(first, trial, entries.row)
        found = Found._make(column[first] for column in rows)
        entries = entries._replace(row=trial)
        if model is not None:
            found.model[:] = study.models[fold(model)]
        if layout != "lists":  # a column or row for another model's question is no fault
            entries.value[study.position(found.model, found.sheet, entries) < 0] = np.nan
        if guessed and layout != "long" and "trial" not in roles:
            _check_distinct(export.table, found, first)
        pieces.append((found, entries))
    pieces.append(_silent(rows, [found for found, _ in pieces]))
    ignored = [n for c, n in enumerate(table.header) if n and c not in used | {roles.get("id")}]
    read = [export.table.header[column] for column in sorted(used - reserved)]
    return FileTrials(*joined(pieces), read, ignored)


def joined(pieces: Sequence[tuple[Found, Entries]]) -> tuple[Found, Entries]:
    """The trials of `pieces` in turn, with their entries renumbered to match."""
    pieces = [piece for piece in pieces if len(piece[0].person)] or pieces[:1]
    if len(pieces) == 1:  # the usual case, in which a large study need not be copied
        return pieces[0]
    starts = np.cumsum([0] + [len(found.person) for found, _ in pieces], dtype=np.int32)
    entries = [e._replace(row=e.row + start) for (_, e), start in zip(pieces, starts, strict=False)]
    return (
        Found._make(map(np.concatenate, zip(*(found for found, _ in pieces), strict=True))),
        Entries._make(map(np.concatenate, zip(*entries, strict=True))),
    )


def _roles(export: Export, study: Study) -> dict[str, int]:
    """The columns that describe a trial, by role."""
    table, roles = export.table, {}
    titles = [fold(title) for title in export.titles]
    for role in ("id", "model", "count", "trial", *(["sheet"] if study.key else [])):
        if role in study.columns:
            name = study.columns[role]
            # Qualtrics heads a column with a tag, and has the question's text below it.
            below = [c for c, title in enumerate(titles) if title.partition(" ")[2] == fold(name)]
            by_text = export.tool == "Qualtrics" and below and table.find(name) is None
            roles[role] = below[0] if by_text else table.require(name)
        elif role == "sheet":
            roles[role] = table.require(role)
        elif role != "count" or not export.tool:  # in an export, it counts something else
            column = table.find("ResponseId" if role == "id" else role)
            if role == "id" and (column is None or export.tool != "Qualtrics"):
                column = id_column(table)
            if column is not None and fold(table.header[column]) not in study.labels.lookup:
                roles[role] = column
    return roles


def _nothing_found(labels: Labels, tool: str) -> str:
    names = ", ".join(repr(labels.names[label]) for label in sorted(labels.sets[0])[:10])
    advice = {
        "Qualtrics": " Export choice text rather than numeric values.",
        "jsPsych": " For buttons, save the trial's `choices` with its data.",
    }
    return (
        f"no column is named after the questions ({names}), or holds their names. Questions are "
        "matched by name, never by position: give the file's text for each under "
        "columns.questions. With a row per question, name the columns under columns.question and "
        f"columns.response.{advice.get(tool, '')}"
    )


def _rows(
    export: Export, study: Study, roles: dict[str, int], person: Indices, no_id: NDArray[np.bool_]
) -> Found:
    """What each of the table's rows says about the trial that it belongs to."""
    table = export.table

    def positions(role: str, find: Callable[[str], int], default: int) -> Indices:
        if role not in roles:
            return np.full(len(table), default, np.int32)
        return table.parsed(roles[role], find).astype(np.int32)

    models, sheets = study.models, study.sheets
    model = positions("model", lambda c: models.get(fold(c), UNKNOWN), models.get("", UNKNOWN))
    sheet = positions("sheet", lambda c: sheets.get(sheet_id(c), UNKNOWN), 0)
    average = positions("id", lambda cell: fold(cell) in _AVERAGES, False) > 0
    others = (*_TOTALS, "sd") if average.any() else _TOTALS  # alone, SD is someone's initials
    summary = positions("id", lambda cell: fold(cell) in others, False) > 0
    if not (summary | average).all():  # a file of published means has no other rows
        summary |= average
    count = (~summary).astype(np.int32)
    if "count" in roles:
        count[~summary] = table.take(~summary).counts(roles["count"])
    reason = np.full(len(table), "", object)
    faults = (
        *export.faults,
        ("a summary of other rows", summary),
        ("the count is 0", count == 0),
        ("invalid: the id is empty", no_id),
        ("invalid: the sheet is not in the key", sheet == UNKNOWN),
    )
    for text, holds in reversed(faults):
        reason[holds] = text
    return Found(
        person.astype(np.int32), table.row_numbers.astype(np.int32), count, model, sheet, reason
    )


def _combined(*keys: NDArray[np.integer]) -> Indices:
    """A number from 0 for each distinct combination of `keys`, whose values are -1 or more."""
    group = np.zeros(len(keys[0]), np.intp)
    for key in keys:
        if key.size and key.min() < key.max():
            group = np.unique(group * (int(key.max()) + 2) + key + 1, return_inverse=True)[1]
    return group


def _long_trials(table: Table, rows: Found, entries: Entries, column: int | None) -> Indices:
    """(E,) the trial of each entry, in a table with a row per question."""
    group = _combined(*(key[entries.row] for key in (rows.person, rows.model, rows.sheet)))
    if column is not None:
        numbered = _combined(group, table.codes[entries.row, column])
        if numbered.max(initial=0) + 1 < len(group):  # or else the column only counts rows
            return numbered
    # Repeats are further trials only if every question has as many; otherwise none is trusted.
    cell = _combined(group, entries.label)
    times = np.bincount(cell)
    order = np.argsort(cell, kind="stable")
    repeat = np.empty_like(cell)
    repeat[order] = np.arange(len(cell)) - (np.cumsum(times) - times)[cell[order]]
    most = np.zeros(len(group), np.intp)
    np.maximum.at(most, group, times[cell])
    uneven = np.bincount(group, times[cell] != most[group]) > 0
    return _combined(group, np.where(uneven[group], 0, repeat))


def _check_distinct(table: Table, found: Found, rows: Indices) -> None:
    """A first column such as `age` would merge different people, if it were taken for the id."""
    group = _combined(found.person, found.model, found.sheet)
    if (repeated := np.flatnonzero(np.bincount(group)[group] > 1)).size:
        raise table.error(_IS_IT_THE_ID, int(rows[repeated[0]]), 0)


def _stand_in(study: Study, person: int) -> Found:
    """The one row that an empty file counts as."""
    numbers = person, 1, 1, study.models.get("", UNKNOWN), 0
    return Found._make([*(np.array([number]) for number in numbers), np.array([""], object)])


def _silent(rows: Found, found: list[Found]) -> tuple[Found, Entries]:
    """An empty trial for each person who has rows but no trial, so that they are counted."""
    heard = np.concatenate([rows.person[:0], *(each.person for each in found)])
    people, first = np.unique(rows.person, return_index=True)
    silent = first[~np.isin(people, heard)]
    none = np.empty(0, np.int32)
    return Found._make(c[silent] for c in rows), Entries(none, none, np.empty(0), none > 0)
