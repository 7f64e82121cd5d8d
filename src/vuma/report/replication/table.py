"""The replication table: each published value, the run's own, and how the two compare."""

import math
from collections.abc import Mapping, Sequence
from itertools import product

from vuma.report.replication import (
    environments,
    limiting_cases,
    measure,
    models,
    participants,
    properties,
    sparse,
)
from vuma.report.replication.measure import Measured, PaperStudy, Unavailable
from vuma.report.replication.printed import Printed
from vuma.report.replication.published import Explanation, Published
from vuma.report.replication.summary import SWITCHED_OFF, UNEXPLAINED
from vuma.report.run import Run
from vuma.report.tables import plain

COLUMNS = ("source", "item", "published", "computed", "status", "note", "kind", "decimals", "study")

_MEASURES = {
    module.__name__.rpartition(".")[2]: module
    for module in (measure, models, participants, environments, limiting_cases, sparse, properties)
}

Verdict = tuple[str, str]  # a status and a note


def replicate(
    run: Run, published: Sequence[Published], explanations: Sequence[Explanation]
) -> dict[str, list[object]]:
    """The columns of replication.csv.

    A result is judged only if every input of the studies behind it is the paper's.
    """
    keys = {key for row in published for key in row.study.split()}
    off = {
        key: f"{SWITCHED_OFF}: the config has no {key}."
        for key in keys
        if PaperStudy(run, key).settings is None
    }
    judged, changed = [], dict(off)
    for row in published:
        absent = _first_reason(row, off)
        measured = Unavailable(absent) if absent else _measured(run, row)
        explanation = next((e for e in explanations if e.covers(row)), None)
        judge = _judge_input if row.is_input and not absent else _judge
        verdict = judge(row, measured, explanation)
        if row.is_input and verdict[0] == "unavailable":
            changed.setdefault(row.study.split()[0], verdict[1])
        judged.append((row, measured, verdict))

    rows = []
    for row, measured, verdict in judged:
        if not row.is_input and (reason := _first_reason(row, changed)):
            verdict = "unavailable", reason
        printed = Printed.parse(row.published)
        item = f"{row.item} (%)" if printed.percent else row.item
        computed = printed.in_units(measured.value) if isinstance(measured, Measured) else None
        if row.kind != "assumed":
            about = row.kind, printed.decimals, row.study.partition(" ")[0]
            rows.append((row.source, item, printed.cell, computed, *verdict, *about))
    return {name: [row[i] for row in rows] for i, name in enumerate(COLUMNS)}


def _first_reason(row: Published, reasons: Mapping[str, str]) -> str | None:
    return next((reasons[key] for key in row.study.split() if key in reasons), None)


def _measured(run: Run, row: Published) -> Measured | Unavailable:
    """The run's value. Where one number is printed for several, the one furthest from it."""
    values, absent = [], Unavailable("The run does not compute it.")
    if not row.measure:
        return absent
    module, _, function = row.measure.partition(".")
    study = PaperStudy(run, row.study.partition(" ")[0])
    for arguments in product(*(part.split(" + ") for part in row.of.split("; ") if part)):
        try:
            value = getattr(_MEASURES[module], function)(study, *arguments)
        except Unavailable as error:
            absent = error
        else:
            values.append(value if isinstance(value, Measured) else Measured(value))
    printed = Printed.parse(row.published)
    return max(values, key=lambda m: printed.gap(m.value)) if values else absent


def _judge(
    row: Published, measured: Measured | Unavailable, explanation: Explanation | None
) -> Verdict:
    if isinstance(measured, Unavailable):
        listed = explanation and explanation.status == "unavailable" and explanation.reason
        return "unavailable", listed or str(measured)
    printed = Printed.parse(row.published)
    if printed.agrees(measured.value, measured.error):
        slack = printed.tolerance(measured.error)
        sampled = f"Within rounding and sampling error: ±{slack:.2g}." if measured.error else ""
        return "reproduced", measured.note or sampled
    if explanation and _accounts_for(explanation, printed, measured):
        return explanation.status, f"{explanation.reason} {measured.note}".strip()
    return "differs", f"{UNEXPLAINED} {measured.note}".strip()


def _accounts_for(explanation: Explanation, printed: Printed, measured: Measured) -> bool:
    if explanation.status == "differs":
        return printed.gap(measured.value) <= float(explanation.expected or math.inf)
    return Printed.parse(explanation.expected).agrees(measured.value)


def _judge_input(
    row: Published, measured: Measured | Unavailable, misprint: Explanation | None
) -> Verdict:
    """An input is the paper's exactly, or else the user has changed it."""
    change = f"Changed: the paper's settings no longer hold in {row.study.split()[0]}."
    if isinstance(measured, Unavailable):
        return "unavailable", f"{change} {measured}"
    needed = Printed.parse(misprint.expected if misprint else row.published)
    if needed.gap(measured.value):
        value = plain(needed.in_units(measured.value))
        value += "%" * (needed.percent and not isinstance(measured.value, str))
        return "unavailable", f"{change} For {row.item}, it has {value} in place of {needed.text}."
    if misprint:
        return misprint.status, misprint.reason
    return "reproduced", "An input: the run uses the printed value."
