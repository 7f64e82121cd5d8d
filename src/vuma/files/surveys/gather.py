"""One export's trials, from the choice of its rows and columns to what is said about them."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from vuma.beliefs import Floats
from vuma.cells import fold, words
from vuma.errors import InputError
from vuma.files.keys import CODE, sheet_id
from vuma.files.surveys import people, verify
from vuma.files.surveys.exports import Export, count
from vuma.files.surveys.labels import UNKNOWN, whole_words
from vuma.files.surveys.layouts import Candidate, Claim, propose
from vuma.files.surveys.study import Study
from vuma.files.surveys.trials import NO_RESPONSE, Reading, read

_AVERAGES, _TOTALS = ("mean", "average", "median"), ("total", "totals", "sum")
_NOTABLE = re.compile(
    r"\b(phase|block|stage|part|practice|training|session|task|condition|cond|group|treatment|"
    r"answer|outcome|feedback|finished|complete|completed|attention|exclude|excluded)\b"
)


class Gathered:
    """What a study's exports have given so far."""

    def __init__(self, study: Study, files: int) -> None:
        self.study, self.files = study, files
        self.trials: list[pd.DataFrame] = []
        self.values: list[list[Floats]] = [[] for _ in study.questions]  # for each model
        self.notes: dict[str, dict[str, None]] = {}
        self.left_out = 0  # by `where`
        self.hints: list[InputError] = []  # why logs gave nothing, in case no other gives anything

    def note(self, item: str, *said: str) -> None:
        for each in said:
            self.notes.setdefault(item, {})[each] = None

    def add(self, export: Export) -> None:
        """Read an export's trials."""
        study, roles = self.study, _roles(export, self.study)
        carried = {name: export.named(column, name) for name, column in study.carry.items()}
        filters = {export.named(name, "where"): kept for name, kept in study.where.items()}
        ids, used = people.id_candidates(export, study), {*roles.values(), *carried.values()}
        people.spread(export, [*ids, *carried.values(), *(roles[r] for r in {"sheet"} & {*roles})])
        cause = (
            "`where` keeps no row." if len(export) else "there are no responses below the header."
        )
        for column, kept in filters.items():
            wanted = {sheet_id(str(each)) for each in kept}
            keep = export.parsed(column, lambda cell: sheet_id(cell) in wanted) > 0  # noqa: B023
            export, self.left_out = export.take(keep), self.left_out + int((~keep).sum())
        if not len(export):
            self.hints.append(export.error(cause))
            return
        candidates = propose(export, study, {*used, *ids})
        if broke_off := export.is_log and not candidates:
            self.hints.append(verify.nothing_found(export, study, []))
        parts = [] if broke_off else list(_parts(export, study, candidates, roles))
        top = [c for part, _ in parts for c in part if c.claim == max(p.claim for p in part)]
        long = bool(top) and all(c.layout == "long" for c in top)
        who = people.choose_id(export, study, {*used, *filters}.union(*map(_columns, top)), long)
        rows = _described(export, study, people.people(export, who, long), roles)
        is_form = fold(export.header[0]) == "timestamp"
        self.note("Tool", export.tool or ("Google Forms" if is_form else "a plain table"))
        no_id = f"none, so each {people.unit(export, long)} is a person"
        self.note("Id", no_id if who is None else repr(export.header[who]))
        found: list[pd.DataFrame] = []
        for part, model in parts:
            own = rows if model is None else rows.assign(model=study.models[fold(model)])
            reader = partial(read, export, own, study=study, trial=roles.get("trial"))
            reading = verify.choose(export, part, study, reader)
            found.append(self._stored(reading).assign(part=np.int16(len(found))))
            used |= _columns(reading.candidate)
            of_model = f" for {model}" if model else ""
            self.note("Responses", verify.describe(export, reading.candidate) + of_model)
        heard = np.concatenate([[], *(trials["person"] for trials in found)])
        silent = rows[~rows["person"].isin(heard)].drop_duplicates("person")
        silent["reason"] = silent["reason"].replace("", NO_RESPONSE)
        trials = pd.concat([*found, silent.assign(given=0, said=0.0, part=np.int16(0))])
        self._keep(export, trials, carried | {role: roles[role] for role in {CODE} & {*roles}})
        for role, column in (roles | carried).items():
            self.note(f"Column for {words(role)}", repr(export.header[column]))
        unread = [c for c in candidates if not set(c.columns) & used]
        self.note("Not used", *(verify.describe(export, replace(c, layout="")) for c in unread))
        for column in sorted(set(range(len(export.header))) - {*used, *filters, *ids}):
            notable = export.titles[column] and _NOTABLE.search(words(export.header[column]))
            if notable and count(export.codes[trials.index, column]) > 1:
                self.note("Not used", repr(export.header[column][:80]))

    def _stored(self, reading: Reading) -> pd.DataFrame:
        """A reading's trials, whose `given` is now a position in their model's `values`."""
        trials = reading.trials
        about = reading.responses.iloc[trials["given"]].set_axis(trials.index)
        starts = np.array([*(sum(map(len, each)) for each in self.values), 0], np.int32)
        for model, values in reading.values.items():
            self.values[model].append(values)
        return trials.assign(
            reason=trials["reason"].mask(trials["reason"] == "", about["reason"]),
            given=about["place"] + starts[trials["model"]],
            said=about["said"],
        )

    def _keep(self, export: Export, trials: pd.DataFrame, carried: dict[str, int]) -> None:
        texts, start = np.array(export.texts, object), len(self.trials) << 32
        for name, column in carried.items():
            cells = texts[export.codes[trials.index, column]]
            trials[f"carried {name}"] = pd.Series(cells, trials.index, object)
        if self.files > 1 or export.tool:
            trials = people.marked(export, trials, start)
        # An id is the same person in every export, and a row without one is nobody else.
        trials["person"] = np.where(trials["id"] == "", trials["person"].to_numpy(int) + start, -1)
        self.trials.append(
            trials.drop(columns=["sheet", "session", "said", "part"], errors="ignore")
        )


def _columns(candidate: Candidate) -> set[int]:
    return {*candidate.columns, *(candidate.columns.values() if candidate.layout == "long" else ())}


def _roles(export: Export, study: Study) -> dict[str, int]:
    """The columns that describe a trial, by role."""
    roles = {}
    for role in ("model", "trial", "count", "sheet", CODE):
        if role in study.columns or (role == "sheet" and study.key):
            name = study.columns.get(role, role)
            roles[role] = export.named(name, f"columns.{role}" if role in study.columns else "key")
        elif role in study.labels.lookup or (role == "count" and export.tool):
            continue  # in an export, it counts something else
        elif (column := export.find(role)) is not None:
            roles[role] = column
    if "sheet" in roles and not study.key:
        raise export.error(
            "labels differ between sheets, but the study has no `key`. Give the key.csv that came "
            "with the sheets. If every sheet used the questions' own names, rename this column.",
            column=roles["sheet"],
        )
    return roles


def _parts(
    export: Export, study: Study, candidates: list[Candidate], roles: dict[str, int]
) -> Iterator[tuple[list[Candidate], str | None]]:
    """The candidates for each of a row's trials, with its model if the headers give that."""

    def matching(phrase: str, among: list[Candidate]) -> list[Candidate]:
        exact = [c for c in among if c.matches(export, phrase, exact=True)]
        if found := exact or [c for c in among if c.matches(export, phrase)]:
            return found
        options = [(verify.describe(export, c), c.config) for c in candidates]
        raise export.ask(f"no column of responses has {phrase!r} in its header.", options)

    if not candidates:
        raise verify.nothing_found(export, study, [])
    if wanted := study.columns.get("response"):
        candidates = matching(wanted, candidates)
    if study.trials:
        yield from ((matching(phrase, candidates), m) for phrase, m in study.trials.items())
    elif len(study.questions) == 1 or "model" in roles:
        yield candidates, None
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


def _described(
    export: Export, study: Study, rows: pd.DataFrame, roles: dict[str, int]
) -> pd.DataFrame:
    """`rows` with each one's `model`, `sheet`, number of `people`, and any `reason`."""
    for role, known, key, default in (
        ("model", study.models, fold, study.models.get("", UNKNOWN)),
        ("sheet", study.sheets, sheet_id, 0),
    ):
        found = role in roles and export.parsed(roles[role], lambda c: known.get(key(c), UNKNOWN))  # noqa: B023
        rows[role] = np.asarray(found if role in roles else [default] * len(rows), np.int32)
    names = rows["id"].map({t: t.lower() for t in rows["id"].unique() if t.isalpha()})
    average = names.isin(_AVERAGES).to_numpy()
    summary = names.isin((*_TOTALS, "sd") if average.any() else _TOTALS).to_numpy()  # or initials
    summary = summary if (summary | average).all() else summary | average  # or published means
    counts = (~summary).astype(np.int32)
    if "count" in roles:
        counts[~summary] = export.take(~summary).counts(roles["count"])
    for reason, holds in (
        ("a summary of other rows", summary),
        ("the count is 0", counts == 0),
        ("invalid: the sheet is not in the key", rows["sheet"] == UNKNOWN),
    ):
        rows.loc[holds & (rows["reason"] == ""), "reason"] = reason
    return rows.assign(people=counts)
