"""An adapter per tool. Google Forms needs none: its headers hold the questions' names."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import count

import numpy as np

from vuma.behaviour.trials import firsts
from vuma.cells import fold, number, tidy, words
from vuma.files.surveys.exports import Export, groups
from vuma.files.surveys.study import Study
from vuma.files.surveys.values import is_time
from vuma.files.tables import Table

HEADER_NAMES = ("StartDate", "ResponseId", "trial_type", "psychopyVersion", "Timestamp")

# Qualtrics translates its text and its labels, and a spreadsheet true and false. Tags never change.
RESPONSE_ID = "response ?id|antwort id|id de respuesta"
_RESPONSE_TYPE = "response type|antworttyp|tipo de respuesta"
# For each of Qualtrics' status columns: its good labels, its bad ones, and what those mean.
_STATUSES = {
    f"status|{_RESPONSE_TYPE}": (
        r"|0|4|16|32|36|48|ex|normal|imported|(ex )?offline|.*\bip\b.*",
        r"1|2|8|9|12|17|40|.*(preview|test|spam|vorschau).*",
        "a preview, a test or spam",
    ),
    "finished|beendet|finalizado": (
        r"|1|true|yes|wahr|verdadero|verdadeiro|vero|vrai|waar",
        r"0|false|no|falsch|falso|faux|onwaar",
        "the survey was not finished",
    ),
}
_QUALTRICS_OWN = (
    r"_DO(_|$)|^DO-|_(First Click|Last Click|Page Submit|Click Count)$|^(Status|Finished)$"
)
_PSYCHOPY_OWN = (".rt", ".started", ".stopped", ".duration", ".history", ".time", ".corr")


def adapt(export: Export) -> Export:
    """`export`, recognised by its header as one tool's or as a plain table."""
    below = header_rows(export)
    for repeated in (export.header, *below):  # also where files were joined
        likely = export.each(export.codes[:, :3], set(repeated).__contains__).all(axis=1)
        if same := [
            row for row in np.flatnonzero(likely).tolist() if tuple(export.row(row)) == repeated
        ]:
            export = export.take(np.delete(np.arange(len(export)), same))
    export = export if below else _retagged(export)
    is_text = all(map(export.headed, (RESPONSE_ID, _RESPONSE_TYPE)))
    if below or is_text or export.headed("responseid"):
        has_text = below and "ImportId" not in "".join(below[0])
        return _qualtrics(export, below[0] if has_text else export.header)
    adapter = {"jsPsych": _jspsych, "PsychoPy": _psychopy}.get(tool := log_tool(export))
    return adapter(replace(export, tool=tool, is_log=True)) if adapter else export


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
    has_text = any(re.fullmatch(RESPONSE_ID, words(cell)) for row in top[:1] for cell in row)
    if len(top) > 1 and "ResponseId" in table.header:  # in any language, its text is no id
        text, first = (row[table.header.index("ResponseId")] for row in top)
        has_text |= first.startswith("R_") and bool(re.fullmatch(r"[^\d_]+", text))
    return top[: imports[0] + 1 if imports else has_text]


def _retagged(export: Export) -> Export:
    """An export that lost its row of tags, with those back that are known by their places."""
    first = export.row(0) if len(export) and not export.headed(RESPONSE_ID) else []
    for place, cell in enumerate(first[7:9], 7):  # an anonymous survey has no column of addresses
        if re.fullmatch(r"R_\w{15}", cell) and is_time(first[place - 1]):
            tags = {2: "Status", place - 2: "Finished", place: "ResponseId"}
            return replace(export, header=tuple(map(tags.get, count(), export.header)))
    return export


def _qualtrics(export: Export, texts: tuple[str, ...]) -> Export:
    header, study = export.header, export.study
    if header[0] == "V1":  # the oldest exports name their own columns in the second row
        header = tuple(texts[c] if re.fullmatch(r"V\d+", h) else h for c, h in enumerate(header))

    def title(tag: str, text: str) -> str:
        stem = re.sub(r"_\d+$", "", tag)  # the number is a position, not a name
        text = f"{stem} {text}" if text not in (tag, "") and study.labels.within(stem) else text
        text = tag if fold(tag) in study.labels.lookup else text or tag
        return "" if re.search(_QUALTRICS_OWN, tag) else text

    # Embedded data has no text but its tag, and is set by the survey rather than by the person.
    embedded = frozenset(c for c, tag in enumerate(header) if tag == texts[c] and header != texts)
    titles = tuple(map(title, header, texts))
    export = replace(export, header=header, titles=titles, tool="Qualtrics", settings=embedded)
    filtered = {export.named(name, "where") for name in study.where}
    for names, (good, bad, reason) in _STATUSES.items():
        for column in set(export.headed(names)[:1]) - filtered:
            labels, which = export.distinct(column)
            said = [fold(label).removesuffix(".0") for label in labels]
            if not all(re.fullmatch(f"{good}|{bad}", label) for label in said):
                raise export.ask(
                    f"which labels under {header[column]!r} mark a real, finished response?",
                    [("delete the others", {"where": {header[column]: labels[:8]}})],
                )
            export.exclude(np.array([re.fullmatch(bad, s) for s in said], bool)[which], reason)
    return export


def _psychopy(export: Export) -> Export:
    """A file per session and a row per screen. A component's columns are `component.field`."""
    # A loop saves each column again, as `loop.component.field`.
    twins = {h for h in export.header if h.count(".") > 1 and h.partition(".")[2] in export.header}
    titles = tuple("" if h in twins or h.endswith(_PSYCHOPY_OWN) else h for h in export.header)
    settings = {c for c, name in enumerate(titles) if "." not in name or name.endswith("itemText")}
    dates = export.codes[:, export.headed("date")].sum(axis=1)  # which tell joined files apart
    began = dates[np.maximum.accumulate(np.arange(len(export)) * (dates > 0))]
    export.rows["unit"] = groups(export.rows["file"], began)
    return replace(export, titles=titles, settings=frozenset(settings))


def _jspsych(export: Export) -> Export:
    """A row per screen. A survey screen keeps its answers as JSON, whose fields become columns."""
    ticks = export.parsed(export.require("trial_index", "time_elapsed"), number)
    export.rows["unit"] = groups(export.rows["file"], np.cumsum(np.diff(ticks, prepend=-1) <= 0))
    answers = export.headed("response|responses|button pressed|key press")  # the last three in 6
    study, header, titles, codes = export.study, [*export.header], [*export.titles], export.codes
    code_of = {text: code for code, text in enumerate(export.texts)}
    for column in answers:
        about = codes[:, [export.require("trial_type"), column, *export.headed("choices")[:1]]]
        which = groups(*about.T)
        cells = ([export.texts[code] for code in row] for row in about[firsts(which)].tolist())
        screens = [_screen(study, export.names[column], *each) for each in cells]
        # Only a screen that names a question, or that the config speaks of, gets its columns.
        wanted = (
            fields
            for fields in screens
            if any(
                fold(f) in study.mentioned or study.labels.within(f"{f} {fields[f]}")
                for f in fields
            )
        )
        names = sorted({""}.union(*wanted))
        added = [[code_of.setdefault(s.get(n, ""), len(code_of)) for n in names] for s in screens]
        codes[:, column], *fields = np.array(added, np.int32).reshape(-1, len(names))[which].T
        codes = np.column_stack([codes, *fields])
        header += [f"{header[column]}.{name}" for name in names[1:]]
        titles += names[1:]
    unnamed = [c for c, title in enumerate(titles) if re.fullmatch(r"(P\d+_)?Q\d+", title)]
    settings, shared = (
        frozenset(range(len(export.header))) - {*answers},
        frozenset(answers + unnamed),
    )
    export = replace(export, header=tuple(header), titles=tuple(titles), texts=list(code_of))
    return replace(export, codes=codes, settings=settings, shared=shared)


def _screen(study: Study, column: str, plugin: str, cell: str, choices: str = "") -> dict[str, str]:
    """A survey's answers by field, or under "" another response, with buttons and keys by name."""
    if isinstance(answers := _json(cell), dict):
        return dict(_fields("", answers, study.is_rank and plugin == "survey-likert"))
    mapped, buttons = cell in study.labels.aliases, _json(choices)
    if "button" in plugin and cell.isdecimal():  # a position, named by `choices` or the column map
        if not isinstance(buttons, list) or int(cell) >= len(buttons):
            return {"": cell if mapped else "a button"}
        text = tidy(re.sub(r"</?[a-z][^<>]*>", "", str(buttons[int(cell)])))
        mapped &= len(buttons) in map(len, study.labels.sets)
        return {"": cell if mapped and fold(text) not in study.labels.lookup else text}
    if column == "key press" and cell.isdecimal() and not mapped:  # the key's code
        return {"": chr(int(cell)) if 48 <= int(cell) <= 90 else "another key"}
    return {"": cell}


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
