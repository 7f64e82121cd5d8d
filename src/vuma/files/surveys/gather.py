"""One export's trials, from the choice of its rows and columns to what is said about them."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial

import numpy as np
import pandas as pd

from vuma.beliefs import Floats
from vuma.cells import TRUTH, fold, words
from vuma.errors import InputError
from vuma.files.keys import CODE, sheet_id
from vuma.files.surveys import people, verify
from vuma.files.surveys.exports import Array, Export, count
from vuma.files.surveys.labels import UNKNOWN, whole_words
from vuma.files.surveys.layouts import Candidate, Claim, are_branches, propose
from vuma.files.surveys.study import Study
from vuma.files.surveys.trials import NO_RESPONSE, Reading

CARRIED = "carried "  # before the name of a column that is brought along
_AVERAGES, _TOTALS = ("mean", "average", "median"), ("total", "totals", "sum")
_NOTABLE = (
    r".*\b(is)?(phase|block|stage|part|practice|training|session|task|condition|cond|group|treatment|"
    r"answer|outcome|feedback|finished|complete|completed|attention|exclude|excluded)\b.*"
)


class Gathered:
    """What a study's exports have given so far."""

    def __init__(self, study: Study, files: int) -> None:
        self.study, self.files, self.left_out = study, files, 0  # the last, by `where`
        self.trials: list[pd.DataFrame] = []
        self.values: list[list[Floats]] = [[] for _ in study.questions]  # for each model
        self.notes: dict[str, list[str]] = {"Tool": [], "Id": [], "Responses": []}
        self.empty: list[int] = []
        self.hints: list[InputError] = []  # why exports gave nothing, in case all do
        self._filtered: dict[str, set[str]] = {}  # the cells in each column of `where`

    def note(self, item: str, said: str) -> None:
        if said not in self.notes.setdefault(item, []):
            self.notes[item].append(said)

    def add(self, export: Export | int) -> None:
        """Read an export's trials, or note the number of an empty file as an aborted session."""
        if isinstance(export, int):
            return self.empty.append(export)
        study, roles, ids = self.study, _roles(export), people.id_candidates(export)
        filters = {export.named(name, "where"): name for name in study.where}
        constant = [column for role, column in roles.items() if role in (*study.carry, "sheet")]
        people.spread(export, ids + constant)
        cause = "`where` keeps no row" if len(export) else "there are no responses below the header"
        export = self._kept(export, filters)
        if not len(export):
            return self.hints.append(export.error(f"{cause}."))
        candidates, used = propose(export, {*roles.values(), *ids}), {*roles.values(), *filters}
        if not candidates:
            self.hints.append(verify.nothing_found(export))
            if not export.is_log:  # in which the session may have broken off
                raise self.hints[-1]
        parts = list(_parts(candidates, "model" in roles)) if candidates else []
        top = [c for part, _ in parts for c in part if c.claim == max(p.claim for p in part)]
        asked = top[0].asked if top and all(c.asked for c in top) else []
        # `where` may well list the people to keep, but one value for all tells nobody apart.
        alike = {c for c in filters if c not in ids and count(export.codes[:, c]) == 1}
        taken = alike.union(roles.values(), asked, *(c.columns for c in top))
        self.note("Id", people.identify(export, taken, asked))
        is_form = export.names[0] == "timestamp"
        self.note("Tool", export.tool or ("Google Forms" if is_form else "a plain table"))
        rows, found = _described(export, roles), list[pd.DataFrame]()
        trial = [roles[role] for role in roles if role == "trial"]
        branched = study.is_selection and are_branches([part[0] for part, _ in parts])
        for part, model in parts:
            own = rows.assign(model=study.models[fold(model)]) if model else rows
            reading = verify.choose(
                part, partial(Reading, rows=own, trial=trial, branched=branched)
            )
            found.append(self._stored(reading).assign(part=np.int16(len(found))))
            used |= {*reading.candidate.columns, *reading.candidate.asked}
            self.note("Responses", f"{reading.candidate}" + f" for {model}" * bool(model))
        trials = pd.concat([each for each in (*found, _silent(rows, found)) if len(each)])
        trials = people.stamps(export, trials) if self.files > 1 or export.tool else trials
        for role, column in roles.items():
            self.note(f"Column for {words(role)}", repr(export.header[column]))
            if role in (*study.carry, CODE):
                cells = np.array(export.texts, object)[export.codes[trials.index, column]]
                trials[CARRIED + role] = pd.Series(cells, trials.index, object)
        for candidate in (c for c in candidates if not set(c.columns) & used):
            self.note("Not used", str(candidate))
        for column in sorted({*export.headed(_NOTABLE)} - {*used, *ids}):
            if export.titles[column] and count(export.codes[trials.index, column]) > 1:
                self.note("Not used", repr(export.header[column][:80]))
        return self.trials.append(trials.drop(columns=["sheet", "unit", "said", "part"]))

    def check_where(self) -> None:
        """Once all is read: a value that keeps no row may be a slip for one that was left out."""
        for name, kept in self.study.where.items():
            seen = self._filtered.get(name, set())
            idle = [value for value in kept if seen.isdisjoint(_spellings([value]))]
            if idle and not seen <= {"", *_spellings(kept)}:
                raise InputError(
                    f"`where` lists {idle[0]!r} for {name!r}, but no row has it there, and rows "
                    "with other values would be left out. Mend it, or take it off the list."
                )

    def _kept(self, export: Export, filters: dict[int, str]) -> Export:
        """The rows that `where` keeps, given its name for each column."""
        keep = np.ones(len(export), bool)
        for column, name in filters.items():
            labels, which = export.distinct(column)
            cells = list(map(sheet_id, labels))
            self._filtered.setdefault(name, set()).update(cells)
            keep &= np.isin(cells, [*_spellings(self.study.where[name])])[which]
        self.left_out += int((~keep).sum())
        return export.take(keep) if filters else export

    def _stored(self, reading: Reading) -> pd.DataFrame:
        """A reading's trials, whose `given` is now a position in their model's `values`."""
        trials = reading.trials
        about = reading.responses.iloc[trials["given"]].set_axis(trials.index)
        starts = np.array([*(sum(map(len, each)) for each in self.values), 0], np.int32)
        for model, values in reading.values.items():
            self.values[model].append(values)
        reason = trials["reason"].mask(trials["reason"] == "", about["reason"])
        given = about["place"] + starts[trials["model"]]
        return trials.assign(reason=reason, given=given, said=about["said"])


def _silent(rows: pd.DataFrame, trials: list[pd.DataFrame]) -> pd.DataFrame:
    """An excluded trial for each person who has none among `trials`."""
    heard = np.concatenate([np.zeros(0, np.int32), *(each["person"] for each in trials)])
    silent = rows[~np.isin(rows["person"], heard)].drop_duplicates("person")
    reason = silent["reason"].replace("", NO_RESPONSE)
    return silent.assign(reason=reason, given=np.int32(0), said=0.0, part=np.int16(0))


def _spellings(kept: Iterable[object]) -> Iterator[str]:
    """The cells that `where` keeps. YAML makes true of yes and of on."""
    for value in kept:
        if isinstance(value, bool):
            yield from (word for word, t in (TRUTH | {"on": 1, "off": 0}).items() if t == value)
        else:
            yield sheet_id(str(value))


def _roles(export: Export) -> dict[str, int]:
    """The columns that describe a trial, by role."""
    study, roles = export.study, {}
    for role in ("model", "trial", "count", "sheet", CODE):
        # In an export, `count` counts something else.
        is_free = role not in study.labels.lookup and not (role == "count" and export.tool)
        if role in study.columns or (role == "sheet" and study.key):
            name = study.columns.get(role, role)
            roles[role] = export.named(name, f"columns.{role}" if role in study.columns else "key")
        elif is_free and (column := export.find(role)) is not None:
            roles[role] = column
    if "sheet" in roles and not study.key:
        raise export.error(
            "labels differ between sheets, but the study has no `key`. Give the key.csv that came "
            "with the sheets. If every sheet used the questions' own names, rename this column.",
            column=roles["sheet"],
        )
    return roles | {role: export.named(name, role) for role, name in study.carry.items()}


def _parts(candidates: list[Candidate], by_row: bool) -> Iterator[tuple[list[Candidate], str]]:
    """The candidates for each of a row's trials, with its model unless that is given `by_row`."""
    export, study = candidates[0].export, candidates[0].export.study

    def matching(phrase: str) -> list[Candidate]:
        if best := max(c.matches(phrase) for c in candidates):
            return [c for c in candidates if c.matches(phrase) == best]
        options = [(str(c), c.config) for c in candidates]
        raise export.ask(f"no column of responses has {phrase!r} in its header.", options)

    if wanted := study.columns.get("response"):
        candidates = matching(wanted)
    if study.trials:
        yield from ((matching(phrase), model) for phrase, model in study.trials.items())
    elif len(study.questions) == 1 or by_row:
        yield candidates, ""
    else:
        by_words = {words(model): model for model in study.questions}
        found = {c: whole_words(by_words).search(words(c.name)) for c in candidates}
        named = {c: by_words[match[0]] for c, match in found.items() if match}
        if not named or any(c.claim > Claim.WEAK and c not in named for c in candidates):
            raise export.error(
                "no trial names its model. Add a column 'model', set `model`, or give each set "
                "of columns its model under columns.trials."
            )
        for model in dict.fromkeys(named.values()):
            yield [c for c in named if named[c] == model], model


def _described(export: Export, roles: dict[str, int]) -> pd.DataFrame:
    """The export's rows with each one's `row`, `model`, `sheet`, `people`, and any `reason`."""
    study, rows = export.study, export.rows

    def positions(role: str, known: dict[str, int], form: Callable[[str], str]) -> Array:
        cells = export.codes[:, roles[role]] if role in roles else np.zeros(len(rows), np.int32)
        return export.each(cells, lambda cell: known.get(form(cell), UNKNOWN), np.int32)

    sheets = {sheet_id(name): index for index, name in enumerate(study.key or [""])}
    model, sheet = positions("model", study.models, fold), positions("sheet", sheets, sheet_id)
    summary = _is_summary(rows["id"])
    counts = (~summary).astype(np.int32)
    if "count" in roles:
        counts[~summary] = export.take(~summary).counts(roles["count"])
    if study.is_selection and _ends_in_a_note(export):  # or it would pass as an empty selection
        export.exclude(rows.index == len(rows) - 1, "a note below the table")
    export.exclude(summary, "a summary of other rows")
    export.exclude(counts == 0, "the count is 0")
    export.exclude(sheet == UNKNOWN, "invalid: the sheet is not in the key")
    return rows.assign(row=export.row_numbers, model=model, sheet=sheet, people=counts)


def _is_summary(ids: "pd.Series[str]") -> Array:
    """(R,) which rows sum up others. SD alone may be initials, and means may be all there is."""
    which, distinct = pd.factorize(ids)
    names = pd.Index([name.lower() for name in distinct], dtype=object)
    average = names.isin(_AVERAGES)
    total = names.isin((*_TOTALS, "sd") if average.any() else _TOTALS)
    return np.asarray(total if (total | average).all() else total | average)[which]


def _ends_in_a_note(export: Export) -> bool:
    """Whether the last row has only a first cell, with words where the rows above have ids."""
    *above, last = (bool(re.search(r"[^\w.@-]", t)) for t in export.take(slice(-9, None)).column(0))
    return last and not (any(above) or export.codes[-1, 1:].any() or len(export.header) == 1)
