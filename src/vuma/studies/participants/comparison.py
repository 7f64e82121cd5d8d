"""Each distinct response to a model, set beside each norm."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from vuma.beliefs import BeliefModel, Floats
from vuma.errors import InputError
from vuma.norms.questions import Norm
from vuma.scoring import usefulness_by_norm
from vuma.studies.participants.agreement import correlations, exact_matches
from vuma.studies.participants.responses import Responses, Trials
from vuma.studies.participants.selection import distinct_rows
from vuma.ties import ranks

SLICE = 10_000  # responses at a time, where each needs many values of working memory


@dataclass(frozen=True)
class Comparison:
    """The T responses to one model, as U distinct rankings, and what K norms predict."""

    trials: Trials
    which: NDArray[np.intp]  # (T,) each response's ranking
    rankings: Floats  # (U, Q) mid-ranks
    people: NDArray[np.int64]  # (U,) how often each was given
    usefulness: Floats  # (K, Q)
    predicted: Floats  # (K, Q) mid-ranks
    matches: NDArray[np.bool_]  # (U, K)
    spearman: Floats  # (U, K)

    @classmethod
    def of(
        cls,
        responses: Responses,
        trials: Trials,
        model: BeliefModel,
        norms: Sequence[Norm],
        predicted: Floats,
    ) -> Self:
        """Compare `trials`, which are among `responses`, with the `predicted` ranks (K, Q)."""
        rankings, which = distinct_rankings(responses, trials)
        return cls(
            trials,
            which,
            rankings,
            np.bincount(which, responses.counts[trials.participant]).astype(np.int64),
            usefulness_by_norm(model.prior, model.likelihood, norms),
            predicted,
            exact_matches(rankings, predicted, responses.kind),
            correlations(rankings, predicted),
        )


def distinct_rankings(responses: Responses, trials: Trials) -> tuple[Floats, NDArray[np.intp]]:
    """Responses of any kind as distinct mid-ranks (U, Q), with 1 best, and which (T,) each is."""
    values = np.asarray(trials.values, dtype=float)
    given, which_given = distinct_rows(values)
    ranked = -values[given] if responses.kind == "rank" else values[given]
    for start in range(0, len(ranked), SLICE):
        ranked[start : start + SLICE] = ranks(ranked[start : start + SLICE])
    first, which = distinct_rows(ranked)
    return ranked[first], which[which_given]


def trials_per_participant(responses: Responses) -> NDArray[np.intp]:
    """How many responses (N,) each participant gave. Refuses responses that do not fit together."""
    size = len(responses.participants)
    if not (size and responses.trials):
        reasons = ", ".join(sorted({each.reason for each in responses.exclusions})[:5])
        raise InputError(f"There is no valid response to analyse. Excluded: {reasons or 'none'}.")
    if responses.kind not in ("rank", "rating", "choice"):
        raise InputError(f"Responses are of kind rank, rating or choice, not {responses.kind!r}.")
    for trials in responses.trials:
        values, shape = trials.values, (len(trials.participant), len(trials.questions))
        if values.shape != shape or not values.size or not np.isfinite(values).all():
            raise InputError(f"The responses to {trials.model} must be {shape} finite numbers.")
        if responses.kind == "choice" and (np.sort(values) != np.eye(1, shape[1])[:, ::-1]).any():
            raise InputError(f"Each choice in {trials.model} must be one 1 among zeros.")
    everyone = np.concatenate([trials.participant for trials in responses.trials])
    given = np.bincount(everyone.clip(0), minlength=size)
    if everyone.min() < 0 or len(given) > size or not given.all():
        raise InputError("Each response needs a participant, and each participant a response.")
    if responses.counts.shape != (size,) or responses.counts.min() < 1:
        raise InputError("Each participant needs a count of at least 1.")
    return given


def participant_totals(responses: Responses, parts: Iterable[Floats], *each: int) -> Floats:
    """Each participant's sum (N, *each) of `parts`, a (T, *each) for each of `responses.trials`."""
    totals = np.zeros((len(responses.participants), *each))
    for trials, part in zip(responses.trials, parts, strict=True):
        np.add.at(totals, trials.participant, part)
    return totals
