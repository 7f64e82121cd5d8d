"""Participants' responses, from plain tables and the exports of survey tools.

No message, note or reason quotes an id, a file's name, or what a person typed.
"""

import logging
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from vuma.behaviour.trials import COVARIATE, Exclusion, Offer, Responses
from vuma.beliefs import BeliefModel
from vuma.errors import InputError
from vuma.files.ids import ID_NAMES
from vuma.files.keys import CODE, check_printed, read_key
from vuma.files.surveys.exports import count, firsts, groups
from vuma.files.surveys.gather import Gathered
from vuma.files.surveys.people import copies
from vuma.files.surveys.sources import File, sources, stacks
from vuma.files.surveys.study import Study
from vuma.files.surveys.tools import HEADER_NAMES, adapt
from vuma.files.surveys.trials import MAX_VALUES, NO_RESPONSE, check_size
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

Asked = BeliefModel | Space | Sequence[str]


def read_responses(
    file: File | Iterable[File],
    questions: Mapping[str, Asked] | Asked,
    response: str = "rank",
    *,
    columns: Mapping[str, Any] | None = None,
    key: File | None = None,
    scale: Scale = None,
    where: Mapping[str, Any] | None = None,
    condition: str | None = None,
    covariates: Sequence[str] = (),
    sequence: Mapping[str, Any] | None = None,
    publish_ids: bool = False,
    models: Mapping[str, BeliefModel] | None = None,
    designs: Collection[str] = (),
) -> Responses:
    """The valid responses in a file, a folder or several, and the reason for each other one.

    `questions` is a model or its questions, or has these by name for each model that a trial may
    name. The other arguments up to `publish_ids` are the config's keys: see docs/files.md.

    Where a key or the responses say which model was printed, it is checked: pass `models` too if
    `questions` has only names. Those among them that are `designs` must be shown to be the same.
    """
    given = questions if isinstance(questions, Mapping) else {"model": questions}
    asked = {
        name: tuple(m.questions if isinstance(m, BeliefModel | Space) else m)
        for name, m in given.items()
    }
    roles = {role: name for role, name in (columns or {}).items() if name}
    aliases, parts = roles.pop("questions", {}), roles.pop("trials", {})
    kept = {c: v if isinstance(v, list | tuple | set) else [v] for c, v in (where or {}).items()}
    sheets = None if key is None else read_key(key)
    carry = {
        COVARIATE + c: c for c in ([covariates] if isinstance(covariates, str) else covariates)
    }
    carry |= {"condition": condition} if condition else {}
    if sequence is not None:
        if unknown := sequence.keys() - {*_OF_A_LOG, "repeats"}:
            raise InputError(f"sequence takes game, step, answer and repeats, not {min(unknown)}.")
        carry |= {role: sequence.get(role, role) for role in _OF_A_LOG}
    study = Study(asked, response.lower(), roles, aliases, parts, sheets, scale, kept, carry)
    files = sources(file, key)
    found, empty = Gathered(study, len(files)), []
    named = [roles[role] for role in ("id", "model", "count") if role in roles]
    for stack in stacks(files, (*ID_NAMES, *HEADER_NAMES, *named)):
        if isinstance(stack, int):
            empty.append(stack)
            continue
        found.add(adapt(stack, study))
        check_size(stack, sum(map(len, found.trials)), MAX_TRIALS, "trials")
        size = sum(each.size for model in found.values for each in model)
        check_size(stack, size, MAX_VALUES, "values in its different responses")
        del stack
    if not any(found.values) and (found.hints or not found.trials):
        raise next(iter(found.hints), InputError("The response file is empty."))
    trials = _joined(found, empty)
    responses = _responses(found, trials, publish_ids)
    valid = trials[trials["reason"] == ""]
    codes = (
        valid.get(f"carried {CODE}", pd.Series("", valid.index)).groupby(valid["model"]).unique()
    )
    printed = {name: codes[m] for m, name in enumerate(asked) if m in codes}
    whole = {name: m for name, m in given.items() if isinstance(m, BeliefModel)}
    check_printed({**asked, **whole, **(models or {})}, printed, key, designs)
    for item, value in responses.reading:
        log.info("%s: %s", item, value)
    return replace(responses, repeats=bool(sequence and sequence.get("repeats")))


def _joined(found: Gathered, empty: list[int]) -> pd.DataFrame:
    """All trials in the order of the files, each once, with people numbered across the files."""
    stand_in = {"row": 1, "id": "", "people": 1, "given": 0, "stamped": False, "timed": False}
    aborted = pd.DataFrame({"file": empty, "person": -1 - np.array(empty, int), **stand_in})
    aborted = aborted.assign(reason=NO_RESPONSE, model=found.study.models.get("", -1))
    aborted = aborted.assign(batch=aborted["person"], print=np.uint64(0))
    trials = pd.concat([*found.trials, *[aborted] * bool(empty)], ignore_index=True)
    found.trials.clear()
    trials = trials.iloc[np.lexsort((trials["row"], trials["file"]))]
    if "print" in trials and (again := copies(trials)).any():
        found.note("Repeated downloads", f"{again.sum():,} copies of earlier trials are left out")
        trials = trials[~again]
    trials["person"] = groups(trials["id"], trials["person"])
    if count(trials["person"]) > MAX_IDS:
        raise InputError(
            f"The study is over the limit of {MAX_IDS:,} participants. Give people who respond "
            "alike one row and a count."
        )
    return trials.fillna({name: "" for name in trials if str(name).startswith("carried ")})


def _responses(found: Gathered, trials: pd.DataFrame, publish_ids: bool) -> Responses:
    study, valid = found.study, (trials["reason"] == "").to_numpy()
    if not valid.any():
        rows = trials.groupby("reason")["row"].agg(["size", "min"]).nlargest(3, "size")
        causes = "; ".join(f"{r} ({n} from row {row})" for r, n, row in rows.itertuples())
        advice = "".join(advice for cause, advice in _ADVICE.items() if cause in causes)
        raise InputError(f"In the responses, no response is valid: {causes}.{advice}")

    def place(file: int, row: int) -> str:
        return f"file {file}, " * (found.files > 1) + f"row {row}"

    first = trials[["id", "file", "row"]].iloc[firsts(trials["person"].to_numpy())]
    ids = np.array(
        [
            text if publish_ids and text else f"person {number} ({place(file, row)})"
            for number, (text, file, row) in enumerate(first.itertuples(index=False), 1)
        ],
        object,
    )
    carried = {f"carried {name}": name for name in study.carry}
    kept = trials.loc[valid, ["person", "model", "given", "people", "file", "row", *carried]]
    participant, members = pd.factorize(kept["person"])
    counts = kept["people"].to_numpy(np.int64)[firsts(participant)]
    for file, row in kept[["file", "row"]][counts[participant] != kept["people"]].to_numpy():
        raise InputError(
            f"In the responses, {place(file, row)}: this id has another count in an earlier row. "
            "Give each group of people an id of its own."
        )
    models, offers = [*study.questions, ""], []
    offer, used = pd.factorize(kept["model"], sort=True)
    given = kept["given"].to_numpy(copy=True)
    trials_of = kept.groupby(offer).indices
    for number, model in enumerate(used):
        own = trials_of[number]
        given[own], rows_used = pd.factorize(given[own])
        values = np.concatenate(found.values[model])[rows_used]
        offers.append(Offer(models[model], tuple(study.questions[models[model]]), values))
    table = pd.DataFrame({"participant": participant, "offer": offer, "given": given})
    table = table.join(kept[["file", "row", *carried]].reset_index(drop=True))
    left = trials[~valid].reset_index(drop=True)
    left = left.assign(
        participant=ids[left["person"]], model=np.array(models, object)[left["model"]]
    )
    left = left[["participant", "file", "row", "model", "people", "reason", *carried]]
    suffix = " (file {})" * (found.files > 1)
    exclusions = tuple(
        Exclusion(who, row, model, people, reason + suffix.format(file))
        for who, file, row, model, people, reason, *_ in left.itertuples(index=False)
    )
    totals = {
        "Files": found.files,
        "People": counts.sum(),
        "Trials": counts[participant].sum(),
        "Excluded": left["people"].sum(),
        **({"Rows left out by where": found.left_out} if study.where else {}),
    }
    notes = [(item, "; ".join(said)) for item, said in found.notes.items()]
    notes.sort(key=lambda note: {"Tool": 0, "Id": 1, "Responses": 2}.get(note[0], 3))
    return Responses(
        study.kind,
        tuple(ids[members]),
        counts,
        tuple(offers),
        table.rename(columns=carried),
        exclusions,
        (*notes, *((item, f"{total:,}") for item, total in totals.items())),
        left.rename(columns=carried),
    )
