"""How long people's games were, beside the greedy and the optimal plans."""

import logging
from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import entr, softmax

from vuma.beliefs import BeliefModel, answer_codes
from vuma.errors import InputError
from vuma.norms.questions import Norm
from vuma.spaces import Space
from vuma.studies.participants.cohorts import Cohorts
from vuma.studies.participants.estimates import means_by
from vuma.studies.participants.logs import ANSWER_MISSING, CONTRADICTION, NO_ANSWER
from vuma.studies.participants.predictions import INFORMATIVE, score_rules
from vuma.studies.participants.replay import Replay
from vuma.studies.planning.compare import plan_space

GAMES = ["participant", "condition", "game", "model", "questions", "bits_left", "solved", "ended"]
LENGTHS = [
    "model",
    "asker",
    "condition",
    "people",
    "solved_share",
    "questions",
    "questions_se",
    "proved",
]

_NODES, _PLANNED = 30_000, 20  # for the optimal plans of all models together, and how many models

log = logging.getLogger(__name__)


def game_table(replay: Replay, cohorts: Cohorts) -> pd.DataFrame:
    """Each game up to where it was cut, if it was. It is solved if no question could tell more."""
    record, responses = replay.log, replay.responses
    by_place = np.argsort(replay.place)
    last = by_place[np.diff(record.game[replay.place[by_place]], append=-1) != 0]
    place = replay.place[last]
    following = np.minimum(place + 1, len(record.game) - 1)
    ended = np.where(record.game[following] == record.game[place], record.reason[following], "")
    ended[record.answer[place] == NO_ANSWER] = ANSWER_MISSING
    ended[replay.impossible[place]] = CONTRADICTION
    bits, solved = np.full(len(last), np.nan), np.zeros(len(last), dtype=bool)
    for offer, model in enumerate(replay.models):
        own = np.flatnonzero((replay.offer[last] == offer) & (ended == ""))
        size = max(1, 1_000_000 // max(model.likelihood.shape[:2]))
        for start in range(0, len(own), size):
            some = own[start : start + size]
            beliefs = softmax(replay.log_beliefs(place[some], after=True), axis=1)
            bits[some] = entr(beliefs).sum(1) / np.log(2)
            solved[some] = ~score_rules("", model, [INFORMATIVE], beliefs).any((1, 2))
    columns = [
        np.array(responses.participants, dtype=object)[replay.person[last]],
        cohorts.names[cohorts.member[last]],
        responses.trials["game"].to_numpy()[last],
        np.array([offer.model for offer in responses.offers], dtype=object)[replay.offer[last]],
        replay.steps[last],
        bits,
        solved,
        ended,
    ]
    return pd.DataFrame(dict(zip(GAMES, columns, strict=True)))


def length_table(replay: Replay, games: pd.DataFrame, norms: Sequence[Norm]) -> pd.DataFrame:
    """The mean length of people's solved games, and what plans need where answers are certain."""
    responses, rows = replay.responses, []
    counts = pd.Series(responses.counts, responses.participants)
    whole = games[games["ended"] == ""]
    whole = whole.assign(questions=whole["questions"].where(whole["solved"]))
    own = whole.groupby(["model", "condition", "participant"], sort=False)[
        ["solved", "questions"]
    ].mean()
    for (model, condition), part in own.groupby(["model", "condition"], sort=False):
        weight = counts[part.index.get_level_values("participant")].to_numpy()
        people, mean, error = means_by(np.zeros(len(part), np.intp), part.to_numpy(float), weight)
        rows.append((model, "people", condition, people[0, 0], *mean[0], error[0, 1], None))
    for offer, model in list(zip(responses.offers, replay.models, strict=True))[:_PLANNED]:
        for plan in _plans(model, norms, _NODES // min(len(replay.models), _PLANNED)).itertuples():
            proved = None if pd.isna(plan.proved) else bool(plan.proved)
            rows.append(
                (offer.model, plan.planner, "", None, 1.0, plan.expected_questions, np.nan, proved)
            )
    return pd.DataFrame(rows, columns=LENGTHS).astype({"people": "Int64"})


def _plans(model: BeliefModel, norms: Sequence[Norm], nodes: int) -> pd.DataFrame:
    if not model.shape.certain:
        return pd.DataFrame()
    codes = answer_codes(model.likelihood)
    space = Space(model.hypotheses, model.questions, model.answers, codes, model.prior)
    try:
        return plan_space(space, norms, max_nodes=nodes).summary
    except InputError as error:
        log.warning("There are no plans to set beside the games: %s", error)
        return pd.DataFrame()
