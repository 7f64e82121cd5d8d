"""Participants' responses, from plain tables and the exports of survey tools.

No message, note or reason quotes an id, a file's name, or what a person typed.
"""

import logging
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

from vuma.behaviour.trials import COVARIATE, Exclusion, Offer, Responses, firsts
from vuma.beliefs import BeliefModel
from vuma.errors import InputError, check_type
from vuma.files.keys import CODE, check_printed, read_key
from vuma.files.model_sets import read_models
from vuma.files.sheets import as_path
from vuma.files.surveys.exports import check_size, groups
from vuma.files.surveys.gather import CARRIED, Gathered
from vuma.files.surveys.online import adapt_online, check_one_kind, is_online
from vuma.files.surveys.people import SPELT_APART, are_spelt_apart, copies
from vuma.files.surveys.sources import exports, sources
from vuma.files.surveys.study import Study
from vuma.files.surveys.trials import MAX_VALUES, NO_RESPONSE
from vuma.files.surveys.values import Scale
from vuma.spaces import Space

log = logging.getLogger(__name__)

MAX_IDS = 350_000  # as many as the analysis takes, with one norm
MAX_TRIALS = 1_200_000
_OF_A_LOG = ("game", "step", "answer")
_ADVICE = {
    "no rating": " Check `response`, and list a scale's labels under `scale`.",
    "no model": " A column 'model' holds models' names in the config: rename any other.",
    "out of range": " Ranks run from 1 to the number of questions: check `response`.",
}

File = str | PathLike[str]
Asked = BeliefModel | Space | Sequence[str]


def read_responses(
    file: File | Iterable[File],
    questions: Mapping[str, Asked] | Asked | File,
    response: str | None = None,
    *,
    columns: Mapping[str, Any] | None = None,
    key: File | None = None,
    scale: Scale = None,
    where: Mapping[str, Any] | None = None,
    condition: str | None = None,
    covariates: Sequence[str] = (),
    sequence: Mapping[str, Any] | bool | None = None,
    publish_ids: bool = False,
    models: Mapping[str, BeliefModel] | None = None,
    designs: Collection[str] = (),
) -> Responses:
    """The valid responses in a file, a folder or several, and the reason for each other one.

    The arguments from `response` to `publish_ids` are the config's keys: see docs/files.md.

    Parameters
    ----------
    file
        A table or a survey tool's export, a folder or a zip of them, or a list of these.
    questions
        A model or its questions, or these by name for each model that a trial may name. Or the
        path of a model, or of a folder of them.
    response
        "rank" (the default), "ordering", "rating", "choice" or "selection".
    columns
        The column map, for a file whose columns are not recognised.
    key
        A counterbalancing key.
    scale
        The lowest and highest rating, or the labels from worst to best.
    where
        The rows to keep, such as {"phase": "test"}. A list allows several values.
    condition
        The column that names the conditions.
    covariates
        Columns that describe people, such as their age.
    sequence
        For a log of games: the columns `game`, `step` and `answer`, and whether a question stays on
        offer (`repeats`).
    publish_ids
        Keep the file's ids, which are otherwise replaced.
    models
        Where a key or the responses say which model was printed, it is checked: pass the models
        here if `questions` has only names.
    designs
        The names of those models that must be shown to be the same.

    Returns
    -------
    Responses
        Its `table` has a row per trial and question, and `exclusions` what was left out.

    Examples
    --------
    >>> model = vuma.read_model("resources/nelson2005/vuma_experiment.csv")
    >>> vuma.read_responses("resources/nelson2005/rankings.csv", model).table.columns.tolist()
    ['participant', 'trial', 'model', 'question', 'value']
    """
    if isinstance(questions, str | PathLike):
        questions = read_models(questions)
    given = questions if isinstance(questions, Mapping) else {"model": questions}
    asked = {str(name): _questions(each) for name, each in given.items()}
    roles = {role: name for role, name in _mapping("columns", columns).items() if name}
    aliases, parts = (
        _as_text(_mapping(f"columns.{role}", roles.pop(role, None)))
        for role in ("questions", "trials")
    )
    kept = {
        column: list(value) if pd.api.types.is_list_like(value) else [value]
        for column, value in _mapping("where", where).items()
    }
    of_a_log = _mapping("sequence", None if sequence is True else sequence)
    carry = _carried(condition, covariates, None if sequence in (None, False) else of_a_log)
    sheets = {} if key is None else read_key(key)
    kind = str(response or "rank").lower()
    study = Study(asked, kind, _as_text(roles), aliases, parts, sheets, scale, kept, carry)
    whole = {str(n): m for n, m in given.items() if isinstance(m, BeliefModel)} | dict(models or {})
    found = _gathered(_paths(file), key, study, whole, stated=bool(response))
    trials = _joined(found)
    valid = trials.filter(["model", CARRIED + CODE])[trials["reason"] == ""].drop_duplicates()
    by_name = valid.groupby(np.array(list(asked))[valid["model"]])
    codes = {str(name): own.get(CARRIED + CODE, ()) for name, own in by_name}
    responses = _responses(found, trials, publish_ids, bool(of_a_log.get("repeats")))
    check_printed({**asked, **whole}, codes, key, designs)
    for item, value in responses.reading:
        log.info("%s: %s", item, value)
    return responses


def _mapping(key: str, given: Any) -> dict[str, Any]:
    check_type(key, given or {}, Mapping, "a dictionary")
    return {str(name): value for name, value in (given or {}).items()}


def _as_text(names: Mapping[str, object]) -> dict[str, str]:
    return {key: str(name) for key, name in names.items()}


def _carried(
    condition: str | None, covariates: Sequence[str], of_a_log: Mapping[str, Any] | None
) -> dict[str, str]:
    """The header of each column to bring along, by its name in the table of trials."""
    check_type("condition", condition or "", str, "the name of one column")
    carry = {f"{COVARIATE}{name}": name for name in np.atleast_1d(covariates).tolist()}
    carry |= {"condition": condition} if condition else {}
    if of_a_log is not None:
        if unknown := of_a_log.keys() - {*_OF_A_LOG, "repeats"}:
            raise InputError(f"sequence takes game, step, answer and repeats, not {min(unknown)}.")
        carry |= {role: of_a_log.get(role, role) for role in _OF_A_LOG}
    return _as_text(carry)


def _questions(asked: Asked) -> tuple[str, ...]:
    check_type("questions", asked, BeliefModel | Space | Iterable, "a model or its questions")
    names = tuple(asked.questions if isinstance(asked, BeliefModel | Space) else asked)
    if not all(isinstance(name, str) for name in names):
        raise InputError("Questions are named by text. Give several models as {name: model}.")
    return names


def _paths(file: Any) -> list[Path]:
    several = isinstance(file, Iterable) and not isinstance(file, str | pd.DataFrame)
    return list(map(as_path, file)) if several else [as_path(file)]


def _gathered(
    named: list[Path],
    key: File | None,
    study: Study,
    models: Mapping[str, BeliefModel],
    stated: bool,
) -> Gathered:
    """Unless the kind of response was `stated`, the online experiment's data give their own."""
    with TemporaryDirectory() as scratch:
        files = dict.fromkeys(sources(named, scratch))
        if not (data := [file for file in files if not (key and file == as_path(key).resolve())]):
            raise InputError("`file` holds no CSV, TSV, xlsx or JSON file of responses.")
        found = Gathered(study, len(data))
        for export in exports(data, study):
            if not isinstance(export, int):
                export = adapt_online(export, models) if is_online(export) else export
                if not (stated or found.trials):
                    found.study = replace(study, response=export.study.response)
                check_one_kind(export, {found.study.kind.name, export.study.kind.name})
            found.add(export)
            check_size(sum(map(len, found.trials)), MAX_TRIALS, "trials")
            size = sum(each.size for model in found.values for each in model)
            check_size(size, MAX_VALUES, "values in its different responses")
    if not any(found.values) and (found.hints or not found.trials):
        raise next(iter(found.hints), InputError("The response file is empty."))
    found.check_where()
    return found


def _joined(found: Gathered) -> pd.DataFrame:
    """All trials in the order of the files, each once, with people numbered across the files."""
    if found.empty:  # sessions that were aborted
        blank = {"row": 1, "id": "", "person": 0, "people": 1, "given": 0, "reason": NO_RESPONSE}
        blank |= {"model": found.study.models.get("", -1), "print": np.uint64(0), "batch": 0}
        found.trials.append(pd.DataFrame({"file": found.empty, "timed": False, **blank}))
    trials, found.trials = pd.concat(found.trials, ignore_index=True), []
    if (np.diff(order := np.lexsort((trials["row"], trials["file"]))) < 0).any():
        trials = trials.iloc[order]
    if "print" in trials and (again := copies(trials)).any():
        found.note("Repeated downloads", f"{again.sum():,} copies of earlier trials are left out")
        trials = trials[~again]
    if found.files > 1:  # an id is one person in every file, and a row without one is nobody else
        if "id" not in found.study.columns and are_spelt_apart(set(trials["id"])):
            raise InputError(f"Across the files, {SPELT_APART} If they differ, set columns.id.")
        unnamed = groups(trials["file"], trials["person"]) * (trials["id"] == "")
        trials["person"] = groups(trials["id"], unnamed)
        trials = trials.fillna(dict.fromkeys(trials.filter(like=CARRIED), ""))
    trials["person"] = groups(trials["person"])
    what = "participants. Give people who respond alike one row and a count"
    check_size(trials["person"].max() + 1, MAX_IDS, what)
    return trials


def _responses(
    found: Gathered, trials: pd.DataFrame, publish_ids: bool, repeats: bool
) -> Responses:
    study, valid = found.study, (trials["reason"] == "").to_numpy()
    if not valid.any():
        rows = trials.groupby("reason")["row"].agg(["size", "min"]).nlargest(3, "size")
        causes = "; ".join(f"{r} ({n} from row {row})" for r, n, row in rows.itertuples())
        advice = "".join(advice for cause, advice in _ADVICE.items() if cause in causes)
        raise InputError(f"In the responses, no response is valid: {causes}.{advice}")
    place, suffix = ("file {0}, row {1}", " (file {})") if found.files > 1 else ("row {1}", "")
    first = trials[["id", "file", "row"]].iloc[firsts(trials["person"].to_numpy())]
    names = (
        text if publish_ids and text else f"person {number} ({place.format(file, row)})"
        for number, (text, file, row) in enumerate(first.itertuples(index=False), 1)
    )
    ids, models = np.fromiter(names, object), np.array([*study.questions, ""], object)
    carried = {CARRIED + name: name for name in study.carry}
    kept, left = (trials[rows].reset_index(drop=True) for rows in (valid, ~valid))
    participant, members = pd.factorize(kept["person"])
    counts = kept["people"].to_numpy(np.int64)[firsts(participant)]
    for file, row in kept[["file", "row"]][counts[participant] != kept["people"]].to_numpy():
        raise InputError(
            f"In the responses, {place.format(file, row)}: this id has another count in an earlier "
            "row. Give each group of people an id of its own."
        )
    (offer, used), given = pd.factorize(kept["model"], sort=True), kept["given"].to_numpy(int, True)
    offers, trials_of = [], kept.groupby("model").indices
    for model in used:
        given[trials_of[model]], distinct = pd.factorize(given[trials_of[model]])
        values = np.concatenate(found.values[model])[distinct]
        offers.append(Offer(models[model], tuple(study.questions[models[model]]), values))
    kept = kept.assign(participant=participant, offer=offer, given=given)
    kept = kept[["participant", "offer", "given", "file", "row", *carried]].rename(columns=carried)
    left = left.assign(participant=ids[left["person"]], model=models[left["model"]])
    left = left[["participant", "file", "row", "model", "people", "reason", *carried]]
    exclusions = tuple(
        Exclusion(who, row, model, people, reason + suffix.format(file))
        for who, file, row, model, people, reason, *_ in left.itertuples(index=False)
    )
    totals = {"Files": found.files, "People": counts.sum(), "Trials": counts[participant].sum()}
    totals["Excluded"] = left["people"].sum()
    totals |= {"Rows left out by where": found.left_out} if study.where else {}
    reading = [(item, "; ".join(said)) for item, said in found.notes.items()]
    reading += [(item, f"{total:,}") for item, total in totals.items()]
    people, left = tuple(ids[members]), left.rename(columns=carried)
    return Responses(
        study.kind, people, counts, tuple(offers), kept, exclusions, tuple(reading), left, repeats
    )
