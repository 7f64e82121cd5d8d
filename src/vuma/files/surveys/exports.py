"""What Qualtrics, jsPsych and PsychoPy add to a table of responses, undone.

Google Forms needs nothing here: its grids are headers that hold the questions' names.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from vuma.files.cells import fold, number, tidy
from vuma.files.surveys.labels import Labels
from vuma.files.tables import Table

HEADER_NAMES = ("StartDate", "ResponseId", "trial_type", "psychopyVersion", "Timestamp")
_QUALTRICS_TRIAL_RUN = re.compile(r"^(1|2|8|9|12|17|40)$|preview|test|spam", re.IGNORECASE)
_TIMINGS = (".rt", ".started", ".stopped", ".duration", ".history", ".time")
_UNNAMED_FIELD = re.compile(r"(P\d+_)?Q\d+")
_HTML_TAG = re.compile(r"</?[a-z][^<>]*>")
_DISPLAY_ORDER = re.compile(r"_DO(_|$)")


@dataclass(frozen=True)
class Export:
    """A table of responses, and what its tool says about the rows."""

    table: Table
    titles: tuple[str, ...]  # (C,) the text in which to look for each column's question
    tool: str = ""
    # (R,) for a log with a row per screen, where most rows are no trial: who made each row.
    sessions: NDArray[np.intp] | None = None
    settings: frozenset[int] = frozenset()  # a log's columns that may name what was only shown
    faults: tuple[tuple[str, NDArray[np.bool_]], ...] = ()  # a reason, and (R,) where it holds


def as_export(table: Table, labels: Labels, ranks: bool) -> Export:
    """`table`, recognised by its header as one tool's export or as a plain file."""
    header = {fold(name) for name in table.header}
    if "responseid" in header or {"response id", "response type"} <= header or _imports(table):
        return _qualtrics(table, labels)
    if "trial type" in header and header & {"trial index", "time elapsed"}:
        return _jspsych(table, labels, ranks)
    if "psychopyversion" in header or any(
        name.endswith(".itemtext") or ("expname" in header and "." in name) for name in header
    ):
        return _psychopy(table)
    return Export(table, table.header)


def _row(table: Table, row: int) -> list[str]:
    return table.row(row) if row < len(table) else []


def _imports(table: Table) -> list[int]:
    return [row for row in (0, 1) if any('{"ImportId"' in cell for cell in _row(table, row))]


def _qualtrics(table: Table, labels: Labels) -> Export:
    """Up to three header rows: tags such as Q1_1, the questions' text, and import ids."""
    imports = _imports(table)
    has_text = imports == [1] or "response id" in map(fold, _row(table, 0))
    texts = table.row(0) if has_text else [""] * len(table.header)
    table = table.take(slice(imports[0] + 1 if imports else int(has_text), None))

    def title(tag: str, text: str) -> str:
        if _DISPLAY_ORDER.search(tag):
            return ""
        if fold(tag) in labels.lookup:
            return tag
        if text and fold(text) in labels.aliases:
            return text
        return re.sub(r"_\d+$", "", tag) + " " + text  # the number is a position, not a name

    faults = []
    if (status := table.find("Status", "Response Type")) is not None:
        trial_run = table.parsed(status, lambda cell: bool(_QUALTRICS_TRIAL_RUN.search(cell)))
        faults.append(("a preview, a test or spam", trial_run > 0))
    if (finished := table.find("Finished")) is not None:
        left = table.parsed(finished, lambda cell: fold(cell) in ("0", "false"))
        faults.append(("the survey was not finished", left > 0))
    titles = tuple(map(title, table.header, texts))
    return Export(table, titles, "Qualtrics", faults=tuple(faults))


def _psychopy(table: Table) -> Export:
    """A file per session and a row per screen. A component's columns are `component.field`."""
    titles = tuple("" if name.endswith(_TIMINGS) else name for name in table.header)
    settings = [c for c, name in enumerate(titles) if "." not in name or name.endswith("itemText")]
    sessions = np.zeros(len(table), np.intp)
    if (date := table.find("date")) is not None:  # when a session began, if files were joined
        dated = np.maximum.accumulate(np.arange(len(table)) * (table.codes[:, date] > 0))
        sessions = table.take(dated).distinct(date)[1]
    return Export(table, titles, "PsychoPy", sessions, frozenset(settings))


def _jspsych(table: Table, labels: Labels, ranks: bool) -> Export:
    """A row per screen. A survey screen keeps its answers as JSON, which become columns."""
    clock = table.require("trial_index", "time_elapsed")
    ticks = table.parsed(clock, number)
    sessions = np.cumsum(np.diff(ticks, prepend=-1) <= 0, dtype=np.intp)
    settings = frozenset(range(len(table.header)))
    if (response := table.find("response", "responses")) is not None:
        table = _with_fields(table, response, labels, ranks)
    return Export(table, table.header, "jsPsych", sessions, settings)


def _with_fields(table: Table, response: int, labels: Labels, ranks: bool) -> Table:
    """`table` with a column for each JSON field that names questions, or is named after one."""
    kinds, choices = table.require("trial_type"), table.find("choices")
    shown = table.codes[:, choices] if choices is not None else np.zeros(len(table), np.int32)
    screens: dict[tuple[int, int, int], int] = {}
    cells = table.codes[:, kinds].tolist(), table.codes[:, response].tolist(), shown.tolist()
    which = [screens.setdefault(screen, len(screens)) for screen in zip(*cells, strict=True)]
    codes = {text: code for code, text in enumerate(table.texts)}
    fields: dict[str, dict[int, int]] = {}
    plain = np.zeros(len(screens), np.int32)
    for screen, (kind, code, buttons) in enumerate(screens):
        cell, kind_name = table.texts[code], table.texts[kind]
        answers = _json(cell)
        if isinstance(answers, dict):
            from_zero = ranks and kind_name == "survey-likert"
            for name, text in _flattened("", answers, from_zero):
                fields.setdefault(name, {})[screen] = codes.setdefault(text, len(codes))
            continue
        if "button" in kind_name and cell.isdecimal():  # a position: only `choices` can name it
            names = _json(table.texts[buttons])
            by_position = dict(enumerate(names if isinstance(names, list) else []))
            cell = tidy(_HTML_TAG.sub("", str(by_position.get(int(cell), "null"))))
        plain[screen] = codes.setdefault(cell, len(codes))
    texts = list(codes)
    for name, found in fields.items():
        # Every screen with an unnamed question has a Q0, so only those that name one are trials.
        if _UNNAMED_FIELD.fullmatch(name) and fold(name) not in labels.lookup:
            fields[name] = {s: code for s, code in found.items() if labels.named_in(texts[code])}
    blocks = labels.blocks(tuple(fields)).values()
    kept = {
        name: by_screen
        for index, (name, by_screen) in enumerate(fields.items())
        if any(index in block for block in blocks)
        or any(labels.named_in(texts[code]) for code in set(by_screen.values()))
    }
    added = np.zeros((len(screens), len(kept)), np.int32)
    for column, by_screen in enumerate(kept.values()):
        added[list(by_screen), column] = list(by_screen.values())
    wider = np.hstack([table.codes, added[which]])
    wider[:, response] = plain[which]
    taken = set(map(fold, table.header))
    header = (*table.header, *(f"response.{n}" if fold(n) in taken else n for n in kept))
    return replace(table, header=header, texts=texts, codes=wider)


def _json(cell: str) -> object:
    try:
        return json.loads(cell) if cell.startswith(("{", "[")) else None
    except (ValueError, RecursionError):
        return None


def _flattened(
    prefix: str, answers: dict[str, object], from_zero: bool
) -> Iterator[tuple[str, str]]:
    for name, value in answers.items():
        if isinstance(value, dict):
            yield from _flattened(f"{prefix}{name}.", value, from_zero)
        elif isinstance(value, list):
            yield prefix + name, " > ".join(map(str, value)) or "null"
        elif isinstance(value, int) and from_zero:
            yield prefix + name, str(value + 1)
        else:  # never empty, which marks a screen without this field
            yield prefix + name, "null" if value is None else tidy(str(value)) or "null"
