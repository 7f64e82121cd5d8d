"""A log of games, put in order and cut wherever the asker's state is no longer known."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from vuma.behaviour.blocks import earlier
from vuma.behaviour.noise import Indices
from vuma.behaviour.trials import Responses
from vuma.beliefs import BeliefModel
from vuma.cells import answer_positions, fold, is_missing, number
from vuma.errors import InputError

MAX_STEPS = 1_000  # of a game

NO_ANSWER = -1
# Why a game ends early.
STEP_MISSING = "a step is missing"
ANSWER_MISSING = "an answer is missing"
CONTRADICTION = "an answer contradicts the earlier ones or the model"


@dataclass(frozen=True)
class Log:
    """T trials, game by game and step by step. Every array is (T,)."""

    reason: np.ndarray  # why its state is unknown, or ""
    trial: Indices  # positions in the table of trials
    game: Indices
    depth: Indices  # how many of its game's trials come before it
    offer: Indices
    question: Indices
    answer: Indices  # or NO_ANSWER

    @classmethod
    def of(cls, responses: Responses, models: Sequence[BeliefModel]) -> Self:
        """The log that the trials' columns `game`, `step` and `answer` describe."""
        trials = responses.trials
        if not responses.kind.single:
            raise InputError("A sequence is a log of single questions: set `response: choice`.")
        step, games = _steps(responses), _folded(trials["game"])
        game = _numbered(trials["participant"], trials["offer"], games)
        if "condition" in trials and earlier(_numbered(game, step)).any():
            game = _numbered(game, _folded(trials["condition"]))  # each counts its games afresh
        trial = np.lexsort((step, game))
        game, step, offer = game[trial], step[trial], trials["offer"].to_numpy(np.intp)[trial]
        chosen = [each.given.argmax(1) for each in responses.offers]
        first = np.cumsum([0, *map(len, chosen)])
        question = np.concatenate(chosen)[first[offer] + trials["given"].to_numpy()[trial]]
        depth = earlier(game)

        def refuse(wrong: np.ndarray, cause: str) -> None:
            if wrong.any():
                raise InputError(f"{responses.place(trial[wrong].min())}: {cause}")

        twice = (np.diff(step, prepend=-1) == 0) & (depth > 0)
        refuse(twice, "this game has this step twice. Check the columns under `sequence`.")
        refuse(depth >= MAX_STEPS, f"a game takes up to {MAX_STEPS:,} steps.")
        if not responses.repeats:
            refuse(
                earlier(game * (question.max() + 1) + question) > 0,
                "this question was asked before in its game. If people could ask a question "
                "again, set `repeats: true` under `sequence`.",
            )
        gap = step - depth != min(step.min(), 1)
        if gap.mean() > 0.5:
            refuse(gap, "steps must count 1, 2, 3 and so on, afresh in each game.")
        answer = _answers(responses, models, trial, offer, question)
        reason = np.array(["", STEP_MISSING], dtype=object)[gap.astype(np.intp)]
        # A long log's numbers take half the memory this way.
        log = cls(reason, *(x.astype("i4") for x in (trial, game, depth, offer, question, answer)))
        log.end_after(answer == NO_ANSWER, ANSWER_MISSING)
        return log

    def end_after(self, last: np.ndarray, reason: str) -> None:
        """Give this `reason` to each trial without one that follows a `last` (T,) in its game."""
        ended = (last & (self.reason == "")).cumsum()
        before = np.append(0, ended[:-1])
        self.reason[(before > before[self.start]) & (self.reason == "")] = reason

    @property
    def start(self) -> Indices:
        """Where each trial's game starts."""
        return np.arange(len(self.depth)) - self.depth


def _folded(texts: "pd.Series[str]") -> Indices:
    which, distinct = pd.factorize(texts, use_na_sentinel=False)
    return _numbered([fold(str(text)) for text in distinct]).take(which)


def _numbered(*keys: Any) -> Indices:
    """A number for each combination of the `keys`, in the order in which they come."""
    table = pd.DataFrame({str(n): np.asarray(key) for n, key in enumerate(keys)})
    return np.asarray(table.groupby(list(table), sort=False).ngroup(), dtype=np.intp)


def _steps(responses: Responses) -> Indices:
    which, texts = pd.factorize(responses.trials["step"], use_na_sentinel=False)
    steps = np.array([number(str(text)) for text in texts])
    if (wrong := ~((steps >= 0) & (steps < 1e15) & (steps % 1 == 0))[which]).any():
        raise InputError(f"{responses.place(wrong.argmax())}: the step is no whole number.")
    return steps.astype(np.intp)[which]


def _answers(
    responses: Responses,
    models: Sequence[BeliefModel],
    trial: Indices,
    offer: Indices,
    question: Indices,
) -> Indices:
    """Which of its question's answers each trial got."""
    which, texts = pd.factorize(responses.trials["answer"], use_na_sentinel=False)
    sizes = len(models), question.max() + 1, len(texts)
    case, keys = pd.factorize(np.ravel_multi_index((offer, question, which[trial]), sizes))
    found = np.empty(len(keys), dtype=np.intp)
    for n, (m, q, t) in enumerate(zip(*np.unravel_index(keys, sizes), strict=True)):
        answers, text = answer_positions(models[m].answers[q]), fold(str(texts[t]))
        if text not in answers and not is_missing(text):
            raise InputError(
                f"{responses.place(trial[case == n].min())}: the answer is none that the model has "
                f"for {models[m].questions[q]}: {', '.join(models[m].answers[q][:20])}."
            )
        found[n] = answers.get(text, NO_ANSWER)
    return found[case]
