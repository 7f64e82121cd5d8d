"""What participants said, as one table of trials: what readers produce and the analysis takes."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from vuma.behaviour.kinds import Kind
from vuma.beliefs import Floats
from vuma.display import ROWS, Shown, counted

COVARIATE = "covariate "  # before its name, in the table of trials


@dataclass(frozen=True)
class Offer:
    """The questions of one model that people were asked, and responses to them.

    `given` is finite. It holds ranks (lowest is best, equal numbers tie), ratings (highest is
    best), or 1 for a chosen question and 0 for the rest. An ordering is stored as ranks.
    """

    model: str
    questions: tuple[str, ...]  # (Q,) named as in the model
    given: Floats  # (U, Q); any number of trials may share a row


class Exclusion(NamedTuple):
    """A response that was left out. The reason quotes no cell: cells may hold personal data."""

    participant: str
    row: int  # in the file, counted from 1
    model: str
    people: int  # how many people the row stands for
    reason: str


@dataclass(frozen=True, repr=False)
class Responses(Shown):
    """One study's responses. Each participant has a trial, and each model one offer.

    `trials` has a row for each valid response, in the order given. Its columns `participant` and
    `offer` are positions in `participants` and `offers`, and `given` is a row of that offer's
    responses. A reader adds the `file` and `row` that it came from, and as text any
    `condition`, covariates, and `game`, `step` and `answer` of a log.
    """

    kind: Kind
    participants: tuple[str, ...]  # (N,) distinct ids
    counts: NDArray[np.int64]  # (N,) how many people each id stands for; at least 1
    offers: tuple[Offer, ...]
    trials: pd.DataFrame
    exclusions: tuple[Exclusion, ...] = ()
    reading: tuple[tuple[str, str], ...] = ()  # what was read from where: (item, value)
    # A row per exclusion: `participant, file, row, model, people, reason`, and any asked for.
    excluded: pd.DataFrame = field(default_factory=pd.DataFrame)
    repeats: bool = False  # whether a question stays on offer once it is asked in a game

    @property
    def covariates(self) -> dict[str, "pd.Series[str]"]:
        named = (str(name) for name in self.trials if str(name).startswith(COVARIATE))
        return {name.removeprefix(COVARIATE): self.trials[name] for name in named}

    def _shown(self) -> tuple[str, pd.DataFrame]:
        people = counted(self.counts.sum(), "person", "people")
        given = counted(self.counts[self.trials["participant"]].sum(), "response")
        lost = sum(each.people for each in self.exclusions)
        text = f"{given} ({self.kind.name}) from {people}; {lost:,} more excluded."
        return text, replace(self, trials=self.trials[: ROWS + 1]).table

    def _below(self) -> str:
        return "See: table, exclusions, reading"

    def place(self, trial: int | np.integer) -> str:
        """Where a trial is, to begin a message."""
        found = self.trials.iloc[int(trial)]
        if "row" not in found:
            return f"In the responses, trial {trial + 1}"
        file = f"file {found['file']}, " * bool(self.trials["file"].max() > 1)
        return f"In the responses, {file}row {found['row']}"

    def without(self, reasons: NDArray[np.object_], wording: str) -> Self:
        """The responses, with each trial that has one of the `reasons` (T,) excluded for it."""
        if (kept := reasons == "").all():
            return self
        gone, ids = self.trials[~kept], np.array(self.participants, dtype=object)
        models = np.array([offer.model for offer in self.offers], dtype=object)
        who, causes = gone["participant"], list(map(wording.format, reasons[~kept]))
        gone = gone.assign(participant=ids[who], row=gone.get("row", gone.index + 1))
        gone = gone.assign(model=models[gone["offer"]], people=self.counts[who], reason=causes)
        more = map(Exclusion._make, gone[list(Exclusion._fields)].itertuples(index=False))
        participant, left = pd.factorize(self.trials["participant"][kept], sort=True)
        return replace(
            self,
            participants=tuple(ids[left]),
            counts=self.counts[left],
            trials=self.trials[kept].assign(participant=participant).reset_index(drop=True),
            exclusions=(*self.exclusions, *more),
            excluded=pd.concat([self.excluded, gone.drop(columns=["offer", "given"])]).reset_index(
                drop=True
            ),
        )

    @property
    def table(self) -> pd.DataFrame:
        """A row for each trial and question: `participant, trial, model, question, value`.

        Each participant's trials are numbered from 1.
        """
        trials = self.trials.reset_index(drop=True)
        trials["trial"] = trials.groupby("participant").cumcount() + 1
        ids, parts = np.array(self.participants, dtype=object), []
        for number, offer in enumerate(self.offers):
            own, size = trials[trials["offer"] == number], len(offer.questions)
            columns = {
                "participant": ids[own["participant"]].repeat(size),
                "trial": own["trial"].to_numpy().repeat(size),
                "model": offer.model,
                "question": offer.questions * len(own),
                "value": offer.given[own["given"]].ravel(),
            }
            parts.append(pd.DataFrame(columns, index=own.index.repeat(size)))
        return pd.concat(parts).sort_index(kind="stable", ignore_index=True)


def firsts(numbers: NDArray[np.intp]) -> NDArray[np.intp]:
    """Where each number first appears, among `numbers` that count from 0 in order of appearance."""
    return np.flatnonzero(np.diff(np.maximum.accumulate(numbers), prepend=-1))
