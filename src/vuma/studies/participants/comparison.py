"""Each distinct response to a model, set beside each norm."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from vuma.behaviour.trials import Offer, Responses
from vuma.beliefs import BeliefModel, Floats
from vuma.errors import InputError
from vuma.norms.questions import Norm
from vuma.scoring import usefulness_by_norm
from vuma.studies.participants.agreement import correlations
from vuma.studies.participants.selection import distinct_rows

SLICE = 10_000  # responses at a time, where each needs many values of working memory


@dataclass(frozen=True)
class Comparison:
    """The T responses to one model, as U distinct rankings, and what K norms predict."""

    offer: Offer
    participant: NDArray[np.intp]  # (T,)
    values: Floats  # (T, Q)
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
        offer: int,
        model: BeliefModel,
        norms: Sequence[Norm],
        predicted: Floats,
    ) -> Self:
        """Compare the responses to one offer with the `predicted` ranks (K, Q)."""
        participant, values = given_to(responses, offer)
        rankings, which = distinct_rankings(responses, values)
        return cls(
            responses.offers[offer],
            participant,
            values,
            which,
            rankings,
            np.bincount(which, responses.counts[participant]).astype(np.int64),
            usefulness_by_norm(model.prior, model.likelihood, norms),
            predicted,
            responses.kind.matches(rankings[:, None], predicted),
            correlations(rankings, predicted),
        )


def given_to(responses: Responses, offer: int) -> tuple[NDArray[np.intp], Floats]:
    """Who (T,) responded to an offer, and with what values (T, Q)."""
    own = responses.trials[responses.trials["offer"] == offer]
    return own["participant"].to_numpy(), responses.offers[offer].given[own["given"]]


def distinct_rankings(responses: Responses, values: Floats) -> tuple[Floats, NDArray[np.intp]]:
    """Responses of any kind as distinct mid-ranks (U, Q), with 1 best, and which (T,) each is."""
    given, which_given = distinct_rows(values)
    ranked = values[given].astype(float)
    for start in range(0, len(ranked), SLICE):
        ranked[start : start + SLICE] = responses.kind.ranks(ranked[start : start + SLICE])
    first, which = distinct_rows(ranked)
    return ranked[first], which[which_given]


def trials_per_participant(responses: Responses) -> NDArray[np.intp]:
    """How many responses (N,) each participant gave. Refuses responses that do not fit together."""
    size = len(responses.participants)
    if not (size and responses.offers):
        reasons = ", ".join(sorted({each.reason for each in responses.exclusions})[:5])
        raise InputError(f"There is no valid response to analyse. Excluded: {reasons or 'none'}.")
    for offer in responses.offers:
        if offer.given.shape[1:] != (len(offer.questions),) or not np.isfinite(offer.given).all():
            raise InputError(f"The responses to {offer.model} must be finite numbers.")
    everyone = responses.trials["participant"].to_numpy()
    given = np.bincount(everyone.clip(0), minlength=size)
    if everyone.min() < 0 or len(given) > size or not given.all():
        raise InputError("Each response needs a participant, and each participant a response.")
    if responses.counts.shape != (size,) or responses.counts.min() < 1:
        raise InputError("Each participant needs a count of at least 1.")
    return given


def participant_totals(responses: Responses, parts: Iterable[Floats], *each: int) -> Floats:
    """Each participant's sum (N, *each) of `parts`, a (T, *each) for each offer."""
    totals = np.zeros((len(responses.participants), *each))
    for offer, part in enumerate(parts):
        np.add.at(totals, given_to(responses, offer)[0], part)
    return totals
