"""What a candidate gives if it is read: its trials, their values, and each one's fault."""

import re
from collections.abc import Iterator
from itertools import islice

import numpy as np
import pandas as pd

from vuma.behaviour.trials import firsts
from vuma.beliefs import Floats
from vuma.cells import fold
from vuma.files.surveys.exports import Array, Export, check_size, count, groups
from vuma.files.surveys.labels import UNKNOWN
from vuma.files.surveys.layouts import Candidate
from vuma.files.surveys.study import Study
from vuma.files.surveys.values import is_missing

MAX_ENTRIES = 3_000_000
MAX_VALUES = 12_000_000
NO_RESPONSE = "no response"
# The headers of columns that say what kind of screen a row is, and what it showed.
SCREEN, SHOWN = r".*\b(screen|task|type|measure|scale|dv|tag)\b.*", "stimulus|prompt|choices"
_NOTHING = re.compile(r"\[\]|-|(none|nothing|neither)\b[\w .]*")  # as a selection


class Reading:
    """T trials. Those that are alike share one of P responses, which is judged once.

    `trials` has the export's first row for each, with its `given` among the P. Whatever the layout,
    `entries` has a row per response to a single question: `given`, `label`, `cell` and `value`.
    `responses` (P,) has the `model`, any `reason`, the `place` in `values[model]`, which is
    (that model's responses, Q), and a hash of what was `said`.
    """

    def __init__(self, candidate: Candidate, rows: pd.DataFrame, trial: list[int], branched: bool):
        """`rows` has each one's `person`, `model` and `sheet`, and `trial` is that column, if any.

        If the survey is `branched`, a blank may be a question that was never shown.
        """
        export = self.export = candidate.export
        self.candidate, self.study, self.branched = candidate, export.study, branched
        if candidate.asked:
            entries = _long_entries(candidate)
            given = _long_trials(export, rows, entries, trial)
            self.entries = entries[given >= 0].assign(given=groups(given[given >= 0]))
            first = self.entries["row"].iloc[firsts(self.entries["given"].to_numpy())]
            self.trials = rows.iloc[first].assign(given=range(len(first)))
        else:
            rows = rows[_trial_screens(candidate)] if export.is_log else rows
            cells = export.codes[:, list(candidate.columns)][rows.index]
            given = groups(rows["model"], rows["sheet"], *cells.T)
            self.trials = rows.assign(given=given)
            self.entries = _row_entries(candidate, cells[firsts(given)])
        self.values: dict[int, Floats] = {}
        self.responses = self._judged()
        # The response of each trial that has one, and that nothing else excludes.
        kept = self.trials["given"][self.trials["reason"] == ""]
        self.answered = kept[(self.responses["reason"] != NO_RESPONSE).to_numpy()[kept]]

    def _judged(self) -> pd.DataFrame:
        study = self.study
        about = self.trials[["model", "sheet"]].iloc[firsts(self.trials["given"].to_numpy())]
        model, sheet = about.to_numpy().T
        width = study.sizes[model].max(initial=1)
        check_size(len(model) * width, MAX_VALUES, "values in its different responses")
        table = np.full((len(model), width + 1), np.nan)
        faults = list(self._fill(table, model, sheet))
        reason = np.full(len(model), "invalid: names no model of this study", object)
        said, place = np.zeros(len(model)), np.zeros(len(model), np.int32)
        for number, names in enumerate(study.questions.values()):
            if not len(own := np.flatnonzero(model == number)):
                continue
            values = self.values[number] = table[own, : len(names)]
            found = [(holds[own], text) for holds, text in faults]
            found += [(np.isnan(values), "incomplete: no response to {!r}")]
            found += [(holds, f"invalid: {text}") for holds, text in study.kind.faults(values)]
            reason[own], place[own] = "", range(len(own))
            for holds, text in reversed(found):  # so that the first fault is the reason
                holds = holds[:, None] if holds.ndim == 1 else holds
                hit, texts = holds.any(axis=1), np.array([*map(text.format, names)], object)
                reason[own[hit]] = texts[holds[hit].argmax(axis=1)]
            said[own] = np.nan_to_num(values, posinf=0) @ np.cos(range(len(names)))
        columns = {"model": model, "place": place, "said": said}
        return pd.DataFrame(columns).assign(reason=pd.Series(reason, dtype=object))

    def _fill(self, table: Floats, model: Array, sheet: Array) -> Iterator[tuple[Array, str]]:
        """Put the entries in `table` (P, Q + 1), and give their faults as `Kind.faults` does."""
        candidate, export, study = self.candidate, self.export, self.study
        given, label, value = (self.entries[c].to_numpy() for c in ("given", "label", "value"))
        column = study.positions[model[given], sheet[given], label]
        stray, known = column == UNKNOWN, (column >= 0) & ~np.isnan(value)
        column[~known] = UNKNOWN  # the spare column
        table[given, column], repeats = value, np.zeros(table.shape, np.int32)
        np.add.at(repeats, (given, column), np.int32(1))
        table, answers = table[:, :-1], repeats[:, :-1].sum(axis=1)

        def times(entries: Array) -> Array:
            return np.bincount(given[entries], minlength=len(table))

        # A blank selects nothing, unless the table has a way of its own to say so.
        others = times(stray & candidate.is_list & ~np.isnan(value)) > 0
        blank = np.full(len(table), study.is_selection and not self.branched)
        blank &= not (value == 0).any()
        blank &= times(np.isnan(value) & candidate.is_list) == 0  # such as NA
        yield (answers == 0) & ~others & ~blank, NO_RESPONSE
        unclear = times(stray & (study.kind.single & ~np.isnan(value) | np.isinf(value))) > 0
        unclear |= (answers == 0) & (times(stray & (value > 0)) > 0)
        unclear &= candidate.is_list
        yield unclear, "invalid: names something other than the model's questions"
        yield repeats[:, :-1] > 1, "invalid: several responses to {!r}"
        yield np.isinf(table), f"invalid: the response to {{!r}} is no {study.kind.entry}"
        if study.kind.measures:
            percent = export.each(self.entries["cell"].to_numpy(), lambda text: "%" in text)
            mixed = (times(known & percent) > 0) & (times(known & ~percent & (value > 1)) > 0)
            yield mixed, "invalid: mixes percentages with plain numbers above 1"
        if study.kind.marks:  # a question without a mark was not taken
            unmarked = ~np.isfinite(table)
            if study.is_selection:
                unmarked &= self._offered(model, sheet, slice(None))
            if study.is_selection and not candidate.is_list and (value == 0).any():
                # Where 0 says so, NA says something else, and so does a blank beside a 0.
                gaps = np.isnan(value) | ((value == 0) & (candidate.layout == "grid"))
                unmarked &= (times(gaps & ~stray) == 0)[:, None]
            table[unmarked] = 0
        if study.is_rank:  # write-ins are dropped, and what is left out of the top few ties last
            worst = np.fmax.reduce(table, axis=1)
            write_ins = times(stray & (value < worst[given]))
            fits = (worst <= answers + write_ins) & (np.fmin.reduce(table, axis=1) >= 1)
            moved = fits & (write_ins > 0)
            table[moved] = pd.DataFrame(table[moved]).rank(axis=1, method="min")
            if export.is_log and candidate.asked:  # where the session may have broken off
                fits &= times(~stray) >= study.sizes[model]
            labels = [*(candidate.items or candidate.columns).values()]
            offered = self._offered(model, sheet, slice(None) if candidate.is_list else labels)
            np.copyto(table, answers[:, None] + 1, where=np.isnan(table) & fits[:, None] & offered)

    def _offered(self, model: Array, sheet: Array, labels: list[int] | slice) -> Array:
        """(P, Q) the questions that have one of the `labels`. Only those can be passed over."""
        at, sizes = self.study.positions[..., labels], self.study.sizes
        offered = np.zeros((*at.shape[:2], sizes.max() + 1), bool)
        np.put_along_axis(offered, at, True, axis=2)
        return np.asarray(offered[..., : sizes[model].max(initial=1)][model, sheet])


def _like(export: Export, rows: Array, answered: Array, headers: str) -> Array:
    """Which of the `rows` are screens of a kind on which any was `answered`."""
    kind = groups(rows * 0, *export.codes[:, export.headed(headers)][rows].T)
    return np.isin(kind, kind[answered])


def _trial_screens(candidate: Candidate) -> Array:
    """(R,) which screens of a log are trials, answered or not."""
    export, study = candidate.export, candidate.export.study
    columns = [c for c, label in candidate.columns.items() if label != UNKNOWN]
    filled, rows = export.codes[:, columns].any(axis=1), np.arange(len(export))
    if candidate.layout == "grid" or not export.shared.issuperset(columns):
        return np.asarray(filled)
    named = export.each(export.codes[:, columns[0]], study.labels.named_in)
    if study.is_selection:  # nothing ticked, unless others ticked something else at that point
        empty, step = export.each(export.codes[:, columns[0]], "[]".__eq__), "trial index"
        named |= empty & (
            _like(export, rows, named, step) | ~_like(export, rows, filled & ~empty, step)
        )
    model = export.find(study.columns.get("model", "model"))
    if model is not None and export.codes[named, model].any():
        return np.asarray(
            filled & _like(export, rows, named, SCREEN) & (export.codes[:, model] > 0)
        )
    filled &= export.codes[:, export.headed(SHOWN)].any(axis=1)
    return np.asarray(named | (filled & _like(export, rows, named, f"{SCREEN}|{SHOWN}")))


def _entries(export: Export, label: Array, cell: Array, **where: Array) -> pd.DataFrame:
    check_size(len(cell), MAX_ENTRIES, "responses to single questions")
    value = export.each(cell, export.study.parse, float)
    if export.study.kind.marks:  # a ticked box may hold its own label
        value[np.isinf(value) & (export.each(cell, export.study.labels.only, int) == label)] = 1
    return pd.DataFrame({"label": label, "cell": cell, "value": value, **where}, copy=False)


def _listed(study: Study, cell: str) -> tuple[tuple[int, float], ...]:
    """As `Labels.listed`, but with 0 for a selection of nothing, and NaN for a code such as NA."""
    if study.is_selection and _NOTHING.fullmatch(fold(cell)) and not study.labels.within(cell):
        return ((UNKNOWN, 0),)
    if not is_missing(cell) or study.labels.named_in(cell):
        return study.labels.listed(cell)
    return () if cell == "-99" else ((UNKNOWN, np.nan),)  # Qualtrics' code for a skipped question


def _row_entries(candidate: Candidate, cells: Array) -> pd.DataFrame:
    export, study, filled = candidate.export, candidate.export.study, cells > 0
    given = np.repeat(np.arange(len(cells), dtype=np.int32), filled.sum(axis=1))
    label = np.broadcast_to(np.array([*candidate.columns.values()], np.int32), cells.shape)[filled]
    if candidate.layout == "grid":
        return _entries(export, label, cells[filled], given=given)
    codes = pd.unique(cells[filled]).tolist()
    items = ((code, *item) for code in codes for item in _listed(study, export.texts[code]))
    fields = [("cell", np.int32), ("label", np.int32), ("value", float)]
    listed = pd.DataFrame(np.fromiter(islice(items, MAX_ENTRIES + 1), fields))
    check_size(len(listed), MAX_ENTRIES, "responses to single questions")
    entries = pd.DataFrame({"given": given, "place": label, "cell": cells[filled]}).merge(listed)
    placed = np.isfinite(entries["value"]) & ((entries["place"] > 0) | study.kind.marks)
    placed &= entries["value"] > 0
    return entries.assign(value=entries["value"].mask(placed, entries["place"].clip(lower=1)))


def _long_entries(candidate: Candidate) -> pd.DataFrame:
    export, study = candidate.export, candidate.export.study
    asked, cell = export.codes[:, candidate.asked], export.codes[:, list(candidate.columns)]
    label_of = np.full(len(export.texts), UNKNOWN, np.int32)
    label_of[list(candidate.items)] = list(candidate.items.values())
    wanted = label_of[asked] >= 0
    if study.is_rank:  # with write-ins
        wanted |= (asked > 0) & ~export.each(asked, study.labels.resembles)
    if export.is_log and not export.names[candidate.asked[0]].endswith("itemtext"):
        wanted &= cell > 0
    row = np.nonzero(wanted)[0].astype(np.int32)
    entries = _entries(export, label_of[asked[wanted]], cell[wanted], row=row)
    # Screens of a kind that never has a response, such as a fixation cross, are no trials.
    answered = np.asarray(np.isfinite(entries["value"]) & (entries["label"] >= 0))
    return entries[_like(export, row, answered, f"{SCREEN}|{SHOWN}")] if answered.any() else entries


def _long_trials(
    export: Export, rows: pd.DataFrame, entries: pd.DataFrame, trial: list[int]
) -> Array:
    """(E,) the trial of each entry, or -1, in a table with a row per question."""
    row, label = entries["row"].to_numpy(), entries["label"].to_numpy()
    group, known = groups(*rows[["person", "model", "sheet"]].to_numpy()[row].T), label >= 0
    carried = [export.named(name, role) for role, name in export.study.carry.items()]
    for column in trial + carried:
        finer = groups(group, export.codes[row, column])
        parts_repeats = count(finer[known], label[known]) > count(group[known], label[known])
        if count(finer) < len(finer) and (column in trial or parts_repeats):
            group = finer  # or else the column only counts rows
    # Repeats are further trials only if every question has as many; otherwise none is trusted.
    cell = groups(group[known], label[known])
    times = pd.Series(np.bincount(cell)[cell]).groupby(group[known])
    even = times.transform("min") == times.transform("max")
    numbers = np.full(len(row), np.nan)
    numbers[known] = groups(group[known], pd.Series(cell).groupby(cell).cumcount() * even)
    # A write-in belongs with the questions above it, or else below.
    filled = pd.Series(numbers).groupby(group).ffill().groupby(group).bfill()
    return filled.fillna(-1).to_numpy(np.int32)
