"""The table that vuma's own online experiment writes: docs/online.md describes it."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from vuma.beliefs import BeliefModel
from vuma.cells import fold
from vuma.files.surveys.exports import Export
from vuma.files.tables import Table
from vuma.studies.design.model_code import CODE, model_code

SESSION = "vuma_session"  # the column by which the table is known
_TOOL = "vuma's online experiment"
_REASONS = {
    "complete": "",
    "unfinished": "the experiment was not finished",
    "failed check": "failed the comprehension check",
    "failed learning": "did not reach the learning criterion",
}


def is_online(table: Table) -> bool:
    return table.find(SESSION) is not None


def responses_only(table: Table) -> Table:
    """`table` without the rows of the check and of training, or the headers of joined files."""
    return table.take(table.parsed(table.require("phase"), lambda cell: fold(cell) == "test") > 0)


def check_one_kind(export: Export, kinds: Collection[str]) -> None:
    if len(kinds) > 1:
        raise export.error(
            f"a study has one kind of response, but this has {' and '.join(sorted(kinds))}. "
            "Check `response`, and give each experiment's files a study of their own."
        )


def adapt_online(export: Export, models: Mapping[str, BeliefModel]) -> Export:
    """`export` with a study that knows its kind and columns, so that nothing needs to be asked."""
    kinds = set(map(fold, export.distinct(export.require("response_kind"))[0]))
    check_one_kind(export, kinds)
    kind, own = min(kinds, default=export.study.response), ("question", "response")
    columns = {role: role for role in own} | export.study.columns
    scale = [1, 2] if kind == "rank" else [0, 1]  # as a user confirms the kind
    study = replace(export.study, response=kind, columns=columns, scale=scale)
    titles = tuple(name if name in own else "" for name in export.names)
    return replace(_renamed(_sessions(export), models), study=study, titles=titles, tool=_TOOL)


def _sessions(export: Export) -> Export:
    """Each session's fullest copy, with any reason to exclude it."""
    names = (SESSION, "participant", "started", "status", "trial", "question", "response")
    cells = pd.DataFrame({name: export.column(export.require(name)) for name in names}, dtype=str)
    cells["status"] = cells["status"].map(fold)
    for row in np.flatnonzero(~cells["status"].isin(_REASONS)):
        raise export.error(f"a status is one of {', '.join(_REASONS)}.", int(row))
    # JATOS may hold the start of a session whose whole file the participant then sent.
    lacks = (cells["status"] == "unfinished").to_numpy(int) + (cells["response"] == "")
    cells = cells.iloc[np.argsort(lacks, kind="stable")]
    cells = cells.drop_duplicates([SESSION, "trial", "question"]).sort_index()

    reason = cells["status"].map(_REASONS).astype(object)
    if "status" in map(fold, export.study.where):
        reason[:] = ""
    # A reload before any response is harmless. After one, or after a failed check, it is a retake.
    counted = cells[(cells["response"] != "") | (cells["status"] == "failed check")]
    first = counted.sort_values("started", kind="stable").groupby("participant")[SESSION].first()
    again = counted[SESSION][counted[SESSION] != counted["participant"].map(first)]
    reason[cells[SESSION].isin(again)] = "took part before"

    export = export.take(cells.index.to_numpy())
    export.rows["reason"] = pd.Series(reason.to_numpy(), dtype=object)
    return export


def _renamed(export: Export, models: Mapping[str, BeliefModel]) -> Export:
    """`export` in which each model has the name under which the study has its code."""
    columns = [export.require("model"), export.require(CODE)]
    texts, codes = list(export.texts), export.codes.copy()
    unknown = []
    for name, code in (pairs := np.unique(export.codes[:, columns], axis=0)):
        likeliest_first = sorted(models, key=lambda own: fold(own) != fold(texts[name]))
        same = (own for own in likeliest_first if model_code(models[own]) == texts[code].upper())
        if own := next(same, None):
            texts += [own] * (own not in texts)
            rows = (export.codes[:, columns] == (name, code)).all(axis=1)
            codes[rows, columns[0]] = texts.index(own)
        else:
            unknown.append(texts[code][:20])
    if models and 0 < len(unknown) == len(pairs):
        raise export.error(
            f"the experiment showed the model with the code {unknown[0]}, which no model of this "
            "study has. A design changes with the seed, the config and the version of vuma. Under "
            "`models`, name the model.csv that was written with the page, or for a set give its "
            "folder as the study's `model`. Look in your copy of the design's folder, or in "
            "set_aside/*/designs/ if a run replaced it."
        )
    return replace(export, texts=texts, codes=codes)
