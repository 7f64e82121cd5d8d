"""What a candidate gives if it is read: its trials, their values, and each one's fault."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from vuma.beliefs import Floats
from vuma.cells import fold, words
from vuma.errors import InputError
from vuma.files.surveys import values
from vuma.files.surveys.exports import Export, Indices, count, firsts, groups
from vuma.files.surveys.labels import UNKNOWN
from vuma.files.surveys.layouts import Candidate
from vuma.files.surveys.study import Study

MAX_ENTRIES = 3_000_000
MAX_VALUES = 12_000_000
NO_RESPONSE = "no response"
_SCREEN = re.compile(r"\b(screen|task|type|measure|scale|dv|tag)\b")


@dataclass
class Reading:
    """T trials. Those that are alike share one of P responses, which is judged once."""

    candidate: Candidate
    trials: pd.DataFrame  # the export's first row for each, with its `given` among the P
    entries: pd.DataFrame  # responses to single questions: `given`, `label`, `value`, `cell`
    responses: pd.DataFrame = field(default_factory=pd.DataFrame)  # (P,) see `_judge`
    values: dict[int, Floats] = field(default_factory=dict)  # (its responses, Q) for each model
    doubt: InputError | None = None


def screen_columns(export: Export) -> list[int]:
    """The columns that say what kind of screen a row is."""
    return [c for c, name in enumerate(export.header) if _SCREEN.search(words(name))]


def shown_columns(export: Export) -> list[int]:
    """The columns that say what a screen showed."""
    return [c for c, h in enumerate(export.header) if h in ("stimulus", "prompt", "choices")]


def check_size(export: Export, size: int, limit: int, what: str) -> None:
    if size > limit:
        raise export.error(f"the study is over the limit of {limit:,} {what}.")


def read(
    export: Export, rows: pd.DataFrame, candidate: Candidate, study: Study, trial: int | None
) -> Reading:
    """`rows` (R,) has each row's `person`, `model` and `sheet`, and `trial` is that column."""
    if candidate.layout == "long":
        entries = _long_entries(export, candidate, study)
        given = _long_trials(export, rows, entries, study, trial)
        entries = entries.assign(given=given)[given >= 0]
        given = groups(entries["given"])
        trials = rows.iloc[entries["row"].iloc[firsts(given)]]
        entries, given = entries.assign(given=given), np.arange(len(trials))
    else:
        trials = rows[_trial_rows(export, rows, candidate, study)] if export.is_log else rows
        cells = export.codes[:, list(candidate.columns)][trials.index]
        given = groups(trials["model"], trials["sheet"], *cells.T)
        entries = _row_entries(export, cells[firsts(given)], candidate, study)
    reading = Reading(candidate, trials.assign(given=given), entries)
    _judge(export, reading, study)
    return reading


def _parsed(export: Export, cells: Indices, parse: Any) -> Indices:
    which, codes = pd.factorize(cells)
    return np.array([parse(export.texts[code]) for code in codes.tolist()], float)[which]


def _trial_rows(export: Export, rows: pd.DataFrame, candidate: Candidate, study: Study) -> Indices:
    """(R,) which screens of a log are trials, answered or not."""
    columns = [c for c, label in candidate.columns.items() if label != UNKNOWN]
    filled = np.asarray(export.codes[:, columns].any(axis=1))
    if candidate.layout == "grid" or not export.shared.issuperset(columns):
        return filled
    named = export.parsed(columns[0], study.labels.named_in) > 0
    if study.is_selection:  # nothing ticked, unless others answered something else at that point
        step = export.codes[:, export.require("trial_index", "time_elapsed")]
        empty = export.parsed(columns[0], "[]".__eq__) > 0
        named |= empty & (np.isin(step, step[named]) | ~np.isin(step, step[filled & ~empty]))
    model = export.find(study.columns.get("model", "model"))
    if model is not None and export.codes[named, model].any():
        alike = groups(*export.codes[:, screen_columns(export)].T)
        return np.asarray(filled & np.isin(alike, alike[named]) & (export.codes[:, model] > 0))
    shown = export.codes[:, shown_columns(export)]
    alike = groups(*export.codes[:, screen_columns(export)].T, *shown.T)
    return np.asarray(named | (filled & shown.any(axis=1) & np.isin(alike, alike[named])))


def _row_entries(
    export: Export, cells: Indices, candidate: Candidate, study: Study
) -> pd.DataFrame:
    check_size(export, int(np.count_nonzero(cells)), MAX_ENTRIES, "responses to single questions")
    given, column = (each.astype(np.int32) for each in np.nonzero(cells))
    label = np.array(list(candidate.columns.values()), np.int32)[column]
    entries = pd.DataFrame({"given": given, "label": label, "cell": cells[given, column]})
    if candidate.layout == "grid":
        value = _parsed(export, entries["cell"].to_numpy(), study.parse)
        if study.kind.marks:  # a ticked box may hold its own label
            own = _parsed(export, entries["cell"].to_numpy(), study.labels.only) == label
            value[own & np.isinf(value)] = 1
        return entries.assign(value=value)
    items = [
        (code, *item)
        for code in entries["cell"].unique().tolist()
        if study.labels.named_in(text := export.texts[code]) or not values.is_missing(text)
        for item in study.labels.listed(text)
    ]
    if study.is_selection:  # which says outright that nothing is selected
        nothing = [
            c for c in entries["cell"].unique() if fold(export.texts[c]) in ("none", "[]", "-")
        ]
        items += [(code, UNKNOWN, 1) for code in nothing]
    check_size(export, len(items), MAX_ENTRIES, "responses to single questions")
    listed = pd.DataFrame(items, columns=["cell", "label", "value"])
    listed = listed.astype({"cell": np.int32, "label": np.int32, "value": float})
    entries = entries.rename(columns={"label": "place"}).merge(listed, on="cell")
    placed = np.isfinite(entries["value"]) & ((entries["place"] > 0) | study.kind.marks)
    return entries.assign(value=entries["value"].mask(placed, entries["place"].clip(lower=1)))


def _long_entries(export: Export, candidate: Candidate, study: Study) -> pd.DataFrame:
    asked, cell = (
        export.codes[:, [*candidate.columns.values()]],
        export.codes[:, [*candidate.columns]],
    )
    label_of = np.full(len(export.texts), UNKNOWN, np.int32)
    label_of[list(candidate.items)] = list(candidate.items.values())
    is_form = export.header[min(candidate.columns.values())].lower().endswith(".itemtext")
    wanted = label_of[asked] >= 0
    if study.is_rank:
        others = (asked > 0) & ~wanted
        wanted[others] = _parsed(export, asked[others], study.labels.resembles) == 0
    row, pair = np.nonzero(wanted & ((cell > 0) | is_form | (not export.is_log)))
    check_size(export, len(row), MAX_ENTRIES, "responses to single questions")
    value = _parsed(export, cell[row, pair], study.parse)
    entries = pd.DataFrame({"row": row.astype(np.int32), "label": label_of[asked[row, pair]]})
    entries = entries.assign(cell=cell[row, pair], value=value)
    # Screens of a kind that never has a response, such as a fixation cross, are no trials.
    alike = groups(row * 0, *export.codes[:, screen_columns(export) + shown_columns(export)][row].T)
    answered = alike[np.isfinite(value) & (entries["label"] >= 0)]
    return entries[np.isin(alike, answered)] if len(answered) else entries


def _long_trials(
    export: Export, rows: pd.DataFrame, entries: pd.DataFrame, study: Study, trial: int | None
) -> Indices:
    """(E,) the trial of each entry, or -1, in a table with a row per question."""
    row, label = entries["row"].to_numpy(), entries["label"].to_numpy()
    group = groups(*(rows[name].to_numpy()[row] for name in ("person", "model", "sheet")))
    known = label >= 0
    for column in [trial, *(export.named(name, role) for role, name in study.carry.items())]:
        finer = group if column is None else groups(group, export.codes[row, column])
        parts_repeats = count(finer[known], label[known]) > count(group[known], label[known])
        if count(finer) < len(finer) and (column == trial or parts_repeats):
            group = finer  # or else the column only counts rows
    # Repeats are further trials only if every question has as many; otherwise none is trusted.
    cell = groups(group[known], label[known])
    times = pd.Series(np.bincount(cell)[cell]).groupby(group[known])
    turn = pd.Series(cell).groupby(cell).cumcount() * (
        times.transform("min") == times.transform("max")
    )
    numbers = np.full(len(row), np.nan)
    numbers[known] = groups(group[known], turn)
    # A write-in belongs with the questions above it, or else below.
    filled = pd.Series(numbers).groupby(group).ffill().groupby(group).bfill()
    return filled.fillna(-1).to_numpy(np.int32)


def _judge(export: Export, reading: Reading, study: Study) -> None:
    """Find each response's `reason`, `place` among its model's values, and a hash of those."""
    about = reading.trials[["model", "sheet"]].iloc[firsts(reading.trials["given"].to_numpy())]
    model, entries, candidate = about["model"].to_numpy(), reading.entries, reading.candidate
    sizes = np.array([*map(len, study.asked), 0])
    check_size(export, sizes[model].sum(), MAX_VALUES, "values in its different responses")
    given, value = entries["given"].to_numpy(), entries["value"].to_numpy()
    question = study.meant[about["sheet"].to_numpy()[given], entries["label"].to_numpy()]
    percent = _parsed(export, entries["cell"].to_numpy(), lambda text: "%" in text) > 0
    # Only a question that was on offer can be ranked last by being left out.
    labels = candidate.items or candidate.columns
    offered = study.meant[:, slice(None) if candidate.layout == "list" else [*labels.values()]]
    reasons = np.full(len(model), "invalid: names no model of this study", object)
    place, said = np.zeros(len(model), np.int32), np.zeros(len(model))
    # A blank selects nothing, unless the table has a way of its own to say so.
    chose = np.bincount(given[entries["label"] >= 0], minlength=len(model)) > 0
    says_none = (value == 0).any() or (candidate.layout == "list" and not chose[given].all())
    blank = study.is_selection and not says_none
    of_model = pd.Series(given).groupby(model[given]).indices
    for m, own in pd.Series(model).groupby(model).indices.items():
        if (number := int(str(m))) == UNKNOWN:
            continue
        asked, at = study.asked[number], np.asarray(of_model.get(m, np.zeros(0, int)))
        at = at[~np.isnan(value[at]) | (export.is_log and candidate.layout == "long")]
        position = np.full(study.meant.max() + len(sizes) + sizes.sum(), UNKNOWN, np.int32)
        position[asked] = range(len(asked))
        place[own], names = range(len(own)), list(study.questions.values())[number]
        table = reading.values[number] = np.full((len(own), len(asked)), np.nan)
        reason, valid = np.full(len(own), "", object), np.ones(len(own), bool)
        cells = place[given[at]], position[question[at]], value[at], percent[at]
        listed, is_log = candidate.layout == "list", export.is_log and candidate.layout == "long"
        for holds, text in _faults(
            table, *cells, np.isin(asked, offered), listed, is_log, blank, study
        ):
            new = valid & (holds if holds.ndim == 1 else holds.any(axis=1))
            texts = np.array([text.format(name) for name in names if new.any()], object)
            reason[new] = text if holds.ndim == 1 else texts[holds[new].argmax(axis=1)]
            valid &= ~new
        reasons[own], said[own] = reason, np.nan_to_num(table, posinf=0) @ np.cos(asked)
    reading.responses = pd.DataFrame({"place": place, "said": said})
    reading.responses["reason"] = pd.Series(reasons, dtype=object)


def _faults(
    table: Floats,
    row: Indices,
    column: Indices,
    value: Floats,
    percent: Indices,
    offered: Indices,
    listed: bool,
    by_screen: bool,
    blank: bool,
    study: Study,
) -> Iterator[tuple[Indices, str]]:
    """Fill in `table` (P, Q) from entries (E,), and give the faults as `Kind.faults` does."""

    def times(entry: Indices) -> Indices:
        return np.bincount(row[entry], minlength=len(table))

    kind, stray, known = study.kind, column < 0, (column >= 0) & ~np.isnan(value)
    yield (times(known | (stray & listed)) == 0) & (not blank), NO_RESPONSE
    unclear = times(stray & (kind.single | np.isinf(value))) > 0
    unclear |= (times(known) == 0) & (not study.is_selection)
    yield unclear & listed, "invalid: names something other than the model's questions"
    table[row[known], column[known]] = value[known]
    again, repeated = np.zeros(len(row), bool), np.zeros(table.shape, bool)
    again[known] = pd.Index(row[known].astype(int) * table.shape[1] + column[known]).duplicated()
    repeated[row[again], column[again]] = True
    yield repeated, "invalid: several responses to {!r}"
    yield np.isinf(table), f"invalid: the response to {{!r}} is no {kind.entry}"
    if kind.marks:
        table[~np.isfinite(table)] = 0
    if study.is_rank:
        write_in, ranked = stray & np.isfinite(value), np.isfinite(table).sum(axis=1)
        worst = np.fmax.reduce(table, axis=1)
        fits = (worst <= ranked + times(write_in)) & (np.fmin.reduce(table, axis=1) >= 1)
        moved = fits & (times(write_in & (value < worst[row])) > 0)
        table[moved] = pd.DataFrame(table[moved]).rank(axis=1, method="min")
        is_top = fits & (moved | (worst <= ranked))
        is_top &= (times(~stray) >= table.shape[1]) | (not by_screen)  # or the session broke off
        np.copyto(table, ranked[:, None] + 1, where=np.isnan(table) & is_top[:, None] & offered)
    yield np.isnan(table), "incomplete: no response to {!r}"
    for holds, text in kind.faults(table):
        yield holds, f"invalid: {text}"
    mixed = (times(known & percent) > 0) & (times(known & ~percent & (value > 1)) > 0)
    yield mixed, "invalid: mixes percentages with plain numbers above 1"
