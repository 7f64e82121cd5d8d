"""Participants' responses, from plain tables and the exports of survey tools.

Only ids and responses leave this module. No message, note or reason quotes a cell's text.
"""

import logging
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from vuma.behaviour.kinds import KINDS, RANK
from vuma.behaviour.trials import Exclusion, Offer, Responses
from vuma.errors import InputError
from vuma.files.keys import read_key
from vuma.files.surveys.entries import check_size
from vuma.files.surveys.folders import DataFile, File, data_files
from vuma.files.surveys.labels import UNKNOWN
from vuma.files.surveys.people import People
from vuma.files.surveys.study import Study
from vuma.files.surveys.trials import Found, joined, read_trials
from vuma.files.surveys.validity import judge
from vuma.files.surveys.values import Scale

log = logging.getLogger(__name__)

_ADVICE = {
    "no rating": " Check `response`, and list a scale's labels under `scale`.",
    "no model": " A column 'model' holds models' names in the config: rename any other.",
    "out of range": " Ranks run from 1 to the number of questions: check `response`.",
}


def read_responses(
    file: File | Iterable[File],
    questions: Mapping[str, Sequence[str]],
    response: str = "rank",
    *,
    columns: Mapping[str, Any] | None = None,
    key: File | None = None,
    scale: Scale = None,
) -> Responses:
    """The valid responses in a file, a folder or several, and the reason for each other one.

    `questions` has the questions asked, for each model that a trial may name; with one model,
    trials need not name it. The other arguments are the config's keys: see docs/files.md.
    """
    roles = {role: name for role, name in (columns or {}).items() if name}
    aliases, trials = roles.pop("questions", {}), roles.pop("trials", {})
    sheets = None if key is None else read_key(key)
    study = Study(questions, response.lower(), roles, aliases, trials, sheets, scale)
    paths, people = data_files(file, key), People()
    files, size = [], 0
    for path in paths:
        files.append(read_trials(path, study, people))
        check_size(path.name, size := size + len(files[-1].entries.row))
    found, entries = joined([(each.trials, each.entries) for each in files])
    source = np.repeat(
        np.arange(len(files), dtype=np.int32), [len(each.trials.person) for each in files]
    )

    kind = KINDS.get(study.response, RANK)
    read = dict.fromkeys(name for each in files for name in each.read)
    ignored = dict.fromkeys(name for each in files for name in each.ignored)
    responded = np.zeros(len(source), bool)
    responded[entries.row] = True
    unknown = (found.model == UNKNOWN) & responded & (found.reason == "")
    found.reason[unknown] = "invalid: names no model of this study"
    position = study.position(found.model, found.sheet, entries)
    values = judge(kind, entries, position, found.model, list(questions.values()), found.reason)
    del files, entries, position  # most of a large study's memory

    order = np.lexsort((found.row_number, source))
    valid = found.reason[order] == ""
    kept, left_out = order[valid], order[~valid]
    if not kept.size:
        raise InputError(_none_valid(paths, found))
    members, participant = np.unique(found.person[kept], return_inverse=True)
    counts = _counts(found, kept, participant, paths, source)
    models = [*questions, ""]
    used, offer = np.unique(found.model[kept], return_inverse=True)
    offers = [
        Offer(models[m], tuple(asked), values[kept[offer == number], : len(asked)])
        for number, m in enumerate(used)
        if (asked := questions[models[m]])
    ]
    table = pd.DataFrame({"participant": participant, "offer": offer})
    table["given"] = table.groupby("offer").cumcount()
    table["file"], table["row"] = source[kept] + 1, found.row_number[kept]
    exclusions = tuple(
        Exclusion(
            people.ids[found.person[trial]],
            int(found.row_number[trial]),
            models[found.model[trial]],
            int(found.people[trial]),
            found.reason[trial] + (f" ({paths[source[trial]].number})" if len(paths) > 1 else ""),
        )
        for trial in left_out
    )
    log.info("Responses are from the columns: %s.", ", ".join(read))
    if ignored:
        log.info("Columns that were not read: %s.", ", ".join(ignored))
    log.info("Read %d valid trials, and excluded %d.", len(kept), len(exclusions))
    ids = tuple(people.ids[member] for member in members.tolist())
    return Responses(kind, ids, counts, tuple(offers), table, exclusions)


def _none_valid(paths: list[DataFile], found: Found) -> str:
    where = paths[0].name if len(paths) == 1 else paths[0].path.parent
    if not found.reason.size:
        return f"{where}: there are no responses below the header."
    reasons = Counter(found.reason.tolist()).most_common(3)
    rows = {reason: found.row_number[found.reason == reason].min() for reason, _ in reasons}
    causes = "; ".join(f"{reason} ({n} from row {rows[reason]})" for reason, n in reasons)
    advice = "".join(advice for cause, advice in _ADVICE.items() if cause in causes)
    return f"{where}: no response is valid: {causes}.{advice}"


def _counts(
    found: Found,
    kept: NDArray[np.intp],
    participant: NDArray[np.intp],
    paths: list[DataFile],
    source: NDArray[np.int32],
) -> NDArray[np.int64]:
    """(N,) how many people each participant stands for, on which all their trials must agree."""
    counts = found.people[kept[np.unique(participant, return_index=True)[1]]]
    if (differs := np.flatnonzero(counts[participant] != found.people[kept])).size:
        trial = kept[differs[0]]
        raise InputError(
            f"{paths[source[trial]].name}, row {found.row_number[trial]}: this id has another "
            "count in an earlier row. Give each group of people an id of its own."
        )
    return counts.astype(np.int64)
