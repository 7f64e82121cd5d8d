"""The replication table: each published value, the run's own, and how the two compare."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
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
from vuma.report.replication.measure import Measure, Measured, Study, Unavailable
from vuma.report.replication.printed import Printed
from vuma.report.replication.published import Explanation, Published
from vuma.report.replication.summary import UNEXPLAINED
from vuma.report.run import Run

COLUMNS = ("source", "item", "published", "computed", "status", "note", "kind", "decimals")

_INPUTS = ("input", "assumed")
_MEASURES: dict[str, Measure] = {
    name: function
    for module in (measure, models, participants, environments, limiting_cases, sparse, properties)
    for name, function in vars(module).items()
    if getattr(function, "__module__", None) == module.__name__
}


def replicate(
    run: Run, published: Sequence[Published], explanations: Sequence[Explanation]
) -> dict[str, list[object]]:
    """The columns of replication.csv.

    A result is judged only if every input of the studies behind it is the paper's.
    """
    found = [(row, _measured(run, row), _explanation(row, explanations)) for row in published]
    changes: dict[str, str] = {}
    for row, measured, explanation in found:
        if row.kind in _INPUTS and _judge_input(row, measured, explanation)[0] == "unavailable":
            changes.setdefault(row.study.split()[0], _change(row, measured))

    rows = []
    for row, measured, explanation in found:
        if row.kind == "assumed":
            continue
        if row.kind == "input":
            status, note = _judge_input(row, measured, explanation)
        else:
            status, note = _judge(row, measured, explanation)
            if reason := _other_setup(run, row, changes):
                status, note = "unavailable", reason
        printed = Printed.parse(row.published)
        item = f"{row.item} (%)" if printed.percent else row.item
        computed = printed.in_units(measured.value) if isinstance(measured, Measured) else None
        rows.append(
            (row.source, item, printed.cell, computed, status, note, row.kind, printed.decimals)
        )
    return {name: [row[i] for row in rows] for i, name in enumerate(COLUMNS)}


def _measured(run: Run, row: Published) -> Measured | Unavailable:
    """The run's value. Where one number is printed for several, the one furthest from it."""
    if reason := _other_setup(run, row, {}) or (not row.measure and "The run does not compute it."):
        return Unavailable(reason)
    study = Study(run, row.study.partition(" ")[0])
    values, absent = [], Unavailable()
    for arguments in product(*(part.split(" + ") for part in row.of.split("; ") if part)):
        try:
            value = _MEASURES[row.measure](study, *arguments)
        except Unavailable as error:
            absent = error
        else:
            values.append(value if isinstance(value, Measured) else Measured(value))
    printed = Printed.parse(row.published)
    return max(values, key=lambda m: printed.gap(m.value)) if values else absent


def _explanation(row: Published, explanations: Sequence[Explanation]) -> Explanation | None:
    return next((explanation for explanation in explanations if explanation.covers(row)), None)


def _other_setup(run: Run, row: Published, changes: Mapping[str, str]) -> str | None:
    """Why the run is not the paper's, as far as this row goes."""
    for key in row.study.split():
        if Study(run, key).settings is None:
            return f"Switched off: the config has no {key}."
    return next((changes[key] for key in row.study.split() if key in changes), None)


def _judge(
    row: Published, measured: Measured | Unavailable, explanation: Explanation | None
) -> tuple[str, str]:
    if isinstance(measured, Unavailable):
        listed = explanation and explanation.status == "unavailable" and explanation.reason
        return "unavailable", listed or str(measured)
    printed = Printed.parse(row.published)
    if printed.agrees(measured.value, measured.error):
        slack = printed.tolerance(measured.error)
        sampled = f"Within sampling error: ±{slack:.2g}." if measured.error else ""
        return "reproduced", measured.note or sampled
    if explanation and _accounts_for(explanation, printed, measured):
        return explanation.status, f"{explanation.reason} {measured.note}".strip()
    return "differs", f"{UNEXPLAINED} {measured.note}".strip()


def _accounts_for(explanation: Explanation, printed: Printed, measured: Measured) -> bool:
    if explanation.status == "differs":
        return printed.gap(measured.value) <= float(explanation.expected or math.inf)
    return Printed.parse(explanation.expected).agrees(measured.value)


def _judge_input(
    row: Published, measured: Measured | Unavailable, explanation: Explanation | None
) -> tuple[str, str]:
    """An input is the paper's exactly, or else the user has changed it."""
    if isinstance(measured, Measured):
        if explanation and not Printed.parse(explanation.expected).gap(measured.value):
            return explanation.status, explanation.reason
        if not explanation and not Printed.parse(row.published).gap(measured.value):
            return "reproduced", "An input: the run uses the printed value."
    return "unavailable", _change(row, measured)


def _change(row: Published, measured: Measured | Unavailable) -> str:
    key = row.study.split()[0]
    if isinstance(measured, Unavailable):
        reason = str(measured)
        return reason if reason.startswith("Switched") else f"Changed: {key}. {reason}"
    printed = Printed.parse(row.published)
    value = printed.in_units(measured.value)
    with suppress(ValueError):
        value = f"{value:.10g}" + "%" * printed.percent
    return f"Changed: {key} is not the paper's ({row.item}: {value}, not {row.published})."
