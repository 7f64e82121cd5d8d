"""An adapter per tool. Google Forms needs none: its headers hold the questions' names."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from vuma.cells import fold, number, tidy
from vuma.files.surveys.exports import Export, firsts, groups
from vuma.files.surveys.study import Study
from vuma.files.tables import Table

HEADER_NAMES = ("StartDate", "ResponseId", "trial_type", "psychopyVersion", "Timestamp")

# What Qualtrics' labels say of a response: the column's names, good labels, bad ones, and why.
_STATUSES = (
    (
        ("Status", "Response Type"),
        r"|0|4|16|32|36|48|ex|normal|imported|(ex )?offline|.*\bip\b.*",
        r"1|2|8|9|12|17|40|.*(preview|test|spam|vorschau|aperçu|vista previa|anteprima).*",
        "a preview, a test or spam",
    ),
    (
        ("Finished",),
        r"|1|true|yes|wahr|vrai|verdadero|verdadeiro|vero|waar",
        r"0|false|no|falsch|faux|falso|onwaar",
        "the survey was not finished",
    ),
)
_QUALTRICS_OWN = re.compile(
    r"_DO(_|$)|^DO-|_(First Click|Last Click|Page Submit|Click Count)$|^(Status|Finished)$"
)
_PSYCHOPY_OWN = (".rt", ".started", ".stopped", ".duration", ".history", ".time", ".corr")
_JSPSYCH_ANSWERS = ("response", "responses", "button pressed", "key press")  # the last three in 6
_UNNAMED_FIELD = re.compile(r"(P\d+_)?Q\d+")


def adapt(export: Export, study: Study) -> Export:
    """`export`, recognised by its header as one tool's or as a plain table."""
    below = header_rows(export)
    for repeated in (export.header, *below):  # at the top, and again where files were joined
        same = np.arange(len(export))
        for column, text in enumerate(repeated):
            codes = export.codes[same, column]
            same = same[np.isin(codes, [c for c in pd.unique(codes) if export.texts[c] == text])]
        export = export.take(np.delete(np.arange(len(export)), same)) if len(same) else export
    header = set(map(fold, export.header))
    if below or "responseid" in header or {"response id", "response type"} <= header:
        has_text = below and "ImportId" not in "".join(below[0])
        return _qualtrics(export, below[0] if has_text else export.header, study)
    adapter = {"jsPsych": _jspsych, "PsychoPy": _psychopy}.get(tool := log_tool(export))
    return adapter(replace(export, tool=tool), study) if adapter else export


def log_tool(table: Table) -> str:
    """The tool that wrote `table`, if it has a row per screen, and otherwise ""."""
    header = set(map(fold, table.header))
    if "trial type" in header and header & {"trial index", "time elapsed"}:
        return "jsPsych"
    dotted = (n.endswith(".itemtext") or ("expname" in header and "." in n) for n in header)
    return "PsychoPy" if "psychopyversion" in header or any(dotted) else ""


def header_rows(table: Table) -> list[tuple[str, ...]]:
    """What Qualtrics puts below its tags, such as Q1_1: the questions' text, and import ids."""
    top = [tuple(table.row(row)) for row in range(min(2, len(table)))]
    imports = [i for i, row in enumerate(top) if any(c[2:].startswith("ImportId") for c in row)]
    has_text = any(fold(cell) in ("response id", "responseid") for row in top[:1] for cell in row)
    return top[: imports[0] + 1 if imports else has_text]


def _qualtrics(export: Export, texts: tuple[str, ...], study: Study) -> Export:
    header = export.header
    if header[0] == "V1":  # the oldest exports name their own columns in the second row
        header = tuple(texts[c] if re.fullmatch(r"V\d+", h) else h for c, h in enumerate(header))

    def title(tag: str, text: str) -> str:
        if _QUALTRICS_OWN.search(tag):
            return ""
        stem = re.sub(r"_\d+$", "", tag)  # the number is a position, not a name
        if fold(tag) in study.labels.lookup or not text:
            return tag
        return f"{stem} {text}" if tag != text and study.labels.within(stem) else text

    # Embedded data has no text but its tag, and is set by the survey rather than by the person.
    embedded = frozenset(c for c, tag in enumerate(header) if tag == texts[c] and header != texts)
    titles = tuple(map(title, header, texts))
    export = replace(export, header=header, titles=titles, tool="Qualtrics", settings=embedded)
    for names, good, bad, reason in reversed(_STATUSES):
        column = export.find(*names)
        if column is None or column in (export.named(name, "where") for name in study.where):
            continue
        labels, which = export.distinct(column)
        said = [fold(label).removesuffix(".0") for label in labels]
        if not all(re.fullmatch(f"{good}|{bad}", label) for label in said):
            raise export.ask(
                f"which labels in the column {header[column]!r} mark a real, finished response?",
                [("delete the others", {"where": {header[column]: labels[:8]}})],
            )
        is_bad = np.array([re.fullmatch(bad, label) is not None for label in said], bool)
        export.rows.loc[is_bad[which], "reason"] = reason
    return export


def _psychopy(export: Export, study: Study) -> Export:
    """A file per session and a row per screen. A component's columns are `component.field`."""

    def title(name: str) -> str:
        twin = name.partition(".")[2]  # a loop saves each column again, as `loop.component.field`
        is_twin = "." in twin and twin in export.header
        return "" if is_twin or name.endswith(_PSYCHOPY_OWN) else name

    titles = tuple(map(title, export.header))
    settings = {c for c, name in enumerate(titles) if "." not in name or name.endswith("itemText")}
    began = np.zeros(len(export), np.int32)
    if (date := export.find("date")) is not None:  # which tells joined files apart
        dates = export.codes[:, date]
        began = dates[np.maximum.accumulate(np.arange(len(export)) * (dates > 0))]
    rows = export.rows.assign(session=groups(export.rows["file"], began))
    return replace(export, titles=titles, settings=frozenset(settings), rows=rows)


def _jspsych(export: Export, study: Study) -> Export:
    """A row per screen. A survey screen keeps its answers as JSON, whose fields become columns."""
    ticks = export.parsed(export.require("trial_index", "time_elapsed"), number)
    session = groups(export.rows["file"], np.cumsum(np.diff(ticks, prepend=-1) <= 0))
    answers = [c for c, name in enumerate(export.header) if fold(name) in _JSPSYCH_ANSWERS]
    export = replace(
        export,
        rows=export.rows.assign(session=session),
        settings=frozenset(range(len(export.header))) - set(answers),
        shared=frozenset(answers),
    )
    for column in answers:
        export = _unpacked(export, column, study)
    return export


def _unpacked(export: Export, column: int, study: Study) -> Export:
    """`export` with buttons and keys by name, and a column for each field that may be wanted."""
    about = [
        c for c in (export.find("trial_type"), column, export.find("choices")) if c is not None
    ]
    which = groups(*export.codes[:, about].T)
    screens = []
    for row in firsts(which).tolist():
        plugin, cell, *choices = (export.texts[code] for code in export.codes[row, about])
        if isinstance(answers := _json(cell), dict):
            from_zero = study.is_rank and plugin == "survey-likert"
            screens.append(dict(_fields(".", answers, from_zero)))
        elif "button" in plugin and cell.isdecimal():
            screens.append({"": _button(cell, _json("".join(choices)), study)})
        else:
            is_code = (
                fold(export.header[column]) == "key press" and cell not in study.labels.aliases
            )
            is_key = is_code and cell.isdecimal() and 48 <= int(cell) <= 90
            screens.append({"": chr(int(cell)) if is_key else cell})
    wanted = {""} | {
        field
        for fields in screens
        for field in fields
        if fold(field[1:]) in study.mentioned or study.labels.within(f"{field[1:]} {fields[field]}")
    }
    # Fields beside those may be write-ins among the ranks.
    beside = (fields for fields in screens if any(study.labels.within(f[1:]) for f in fields))
    names = sorted(wanted.union(*beside))
    code_of = {text: code for code, text in enumerate(export.texts)}
    cells = [[code_of.setdefault(s.get(name, ""), len(code_of)) for name in names] for s in screens]
    added = np.array(cells, np.int32).reshape(-1, len(names))[which]
    codes = np.hstack([export.codes, added[:, 1:]])
    codes[:, column] = added[:, 0]
    titles = (*export.titles, *(name[1:] for name in names[1:]))
    return replace(
        export,
        header=(*export.header, *(export.header[column] + name for name in names[1:])),
        titles=titles,
        texts=list(code_of),
        codes=codes,
        shared=export.shared | {c for c, t in enumerate(titles) if _UNNAMED_FIELD.fullmatch(t)},
    )


def _button(position: str, choices: object, study: Study) -> str:
    """A button is saved as its position, which only `choices` or the column map can name."""
    buttons = choices if isinstance(choices, list) else []
    if int(position) >= len(buttons):
        return position if position in study.labels.aliases else "a button"
    text = tidy(re.sub(r"</?[a-z][^<>]*>", "", str(buttons[int(position)])))
    mapped = position in study.labels.aliases and len(buttons) in map(len, study.labels.sets)
    return position if mapped and fold(text) not in study.labels.lookup else text


def _json(cell: str) -> object:
    try:
        return json.loads(cell) if cell.startswith(("{", "[")) else None
    except (ValueError, RecursionError):
        return None


def _fields(prefix: str, answers: dict[str, object], from_zero: bool) -> Iterator[tuple[str, str]]:
    for name, value in answers.items():
        if isinstance(value, dict):
            yield from _fields(f"{prefix}{name}.", value, from_zero)
        elif isinstance(value, list):
            yield prefix + name, " | ".join(map(str, value)) or "[]"
        else:  # never empty, which marks a screen without this field
            value = value + 1 if isinstance(value, int) and from_zero else value
            yield prefix + name, "null" if value is None else tidy(str(value)) or "null"
