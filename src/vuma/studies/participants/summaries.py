"""The tables that describe a study without fitting anything, as Nelson (2005) did."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from vuma.behaviour.blocks import Block, add_up, distinct_rows
from vuma.beliefs import Floats
from vuma.errors import InputError
from vuma.studies.participants.agreement import correlations
from vuma.studies.participants.estimates import means_by
from vuma.studies.participants.stimuli import Stimuli

LISTED_PATTERNS = 12  # for each model, besides those that a norm predicts


@dataclass(frozen=True)
class Unreported:
    """People who gave one response each, which matched no norm and was not published."""

    count: int
    mean_spearman: Mapping[str, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.count < 0 or not all(-1 <= r <= 1 for r in self.mean_spearman.values()):
            raise InputError("The unreported need a count from 0, and correlations from -1 to 1.")

    def spearman(self, norms: Sequence[str], group: NDArray[np.intp]) -> Floats:
        """Their mean correlation (K,) with each norm, or with its group; NaN if it is unknown."""
        given = self.mean_spearman
        by_group = {g: given[norm] for norm, g in zip(norms, group, strict=True) if norm in given}
        return np.array(
            [given.get(n, by_group.get(g, np.nan)) for n, g in zip(norms, group, strict=True)]
        )


def question_table(stimuli: Stimuli, block: Block, norms: Sequence[str]) -> pd.DataFrame:
    """People's mean response to each question, beside each norm's usefulness and rank."""
    offer = stimuli.responses.offers[block.offer]
    who, people = pd.factorize(block.person)
    own = np.zeros((len(people), len(offer.questions)))
    add_up(own, who, stimuli.given[block.trial], offer.given, 1 / np.bincount(who)[who])
    _, (mean,), (error,) = means_by(people * 0, own, stimuli.responses.counts[people])
    usefulness = block.usefulness[0]
    return pd.DataFrame(
        {
            "model": offer.model,
            "question": offer.questions * len(norms),
            "mean_response": np.tile(mean, len(norms)),
            "standard_error": np.tile(error, len(norms)),
            "norm": np.repeat(norms, len(mean)),
            "usefulness": usefulness.ravel(),
            "predicted_rank": stimuli.kind.predict(usefulness).ravel(),
        }
    )


def pattern_table(
    stimuli: Stimuli, block: Block, norms: Sequence[str], unreported: int, spearman: Floats
) -> pd.DataFrame:
    """Nelson's Table 11: the commonest patterns, those that the norms predict, and the rest.

    `spearman` (K,) is that of the `unreported` people.
    """
    kind, offer = stimuli.kind, stimuli.responses.offers[block.offer]
    predicted = kind.predict(block.usefulness[0])
    rankings = np.vstack([block.rankings, kind.faultless(predicted)])
    first, which = distinct_rows(rankings)
    rankings = rankings[first]
    people = np.bincount(which[block.response], stimuli.responses.counts[block.person], len(first))
    order = np.lexsort((*rankings.T[::-1], -people))
    is_listed = np.arange(len(order)) < LISTED_PATTERNS
    is_listed |= np.isin(order, which[len(block.rankings) :])
    listed, rest = order[is_listed], order[~is_listed]

    r = correlations(rankings[:, None], predicted)
    matches = kind.matches(rankings[listed, None], predicted)
    rows = [
        (
            kind.words(rankings[u], offer.questions),
            people[u],
            r[u],
            np.compress(match, norms),
        )
        for u, match in zip(listed, matches, strict=True)
    ]
    if rest.size:
        mean = np.average(r[rest], axis=0, weights=people[rest])
        rows.append(("other patterns", people[rest].sum(), mean, np.array([])))
    if unreported:
        rows.append(("unreported", unreported, spearman, np.array([])))
    patterns, given, correlation, matched = zip(*rows, strict=True)
    table = pd.DataFrame(
        {
            "model": offer.model,
            "pattern": patterns,
            "responses": np.array(given, dtype=np.int64),
            "share": np.array(given) / sum(given),
            "matches": [" / ".join(names) for names in matched],
        }
    )
    return table.join(pd.DataFrame(correlation, columns=[f"spearman_{norm}" for norm in norms]))
