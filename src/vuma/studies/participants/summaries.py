"""The tables that describe a study without fitting anything, as Nelson (2005) did."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from vuma.behaviour.kinds import Kind
from vuma.beliefs import Floats
from vuma.errors import InputError
from vuma.studies.participants.agreement import (
    correlations,
    exact_test,
)
from vuma.studies.participants.comparison import Comparison
from vuma.studies.participants.selection import distinct_rows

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


def mean_and_error(values: Floats, counts: NDArray[np.int64]) -> tuple[Floats, Floats]:
    """The mean (K,) of `values` (N, K) that stand for `counts` (N,) people, and its error."""
    people = counts.sum()
    mean = np.einsum("n,nk->k", counts, values) / people
    squares = np.einsum("n,nk->k", counts, (values - mean) ** 2)
    return mean, np.sqrt(squares / people / (people - 1 or np.nan))


def match_table(
    comparisons: Sequence[Comparison], kind: Kind, unreported: NDArray[np.int64], groups: int
) -> pd.DataFrame:
    """Each norm's exact matches beside chance, with its `unreported` (K,) people as misses."""
    chances = [kind.chance(c.rankings[:, None], c.predicted) for c in comparisons]
    people = np.concatenate([c.people for c in comparisons])
    matches = people @ np.concatenate([c.matches for c in comparisons])
    rows = []
    for k, chance in enumerate(np.concatenate(chances).T):
        levels, level = np.unique(chance, return_inverse=True)
        responses = np.bincount(level, people)
        responses[-1] += unreported[k]
        mean, spread = responses @ levels, np.sqrt(responses @ (levels * (1 - levels)))
        p_value = exact_test(matches[k], dict(zip(levels, responses.astype(int), strict=True)))
        rows.append(
            {
                "exact_matches": matches[k],
                "responses": int(responses.sum()),
                "chance": mean / responses.sum(),
                "chance_mean": mean,
                "chance_sd": spread,
                "z": (matches[k] - mean) / spread if spread else np.nan,
                "p_value": min(1.0, p_value * groups),
            }
        )
    return pd.DataFrame(rows)


def question_table(
    comparison: Comparison, norms: Sequence[str], counts: NDArray[np.int64]
) -> pd.DataFrame:
    """People's mean response to each question, beside each norm's usefulness and rank."""
    mean, error = mean_and_error(comparison.values, counts[comparison.participant])
    return pd.DataFrame(
        {
            "model": comparison.offer.model,
            "question": comparison.offer.questions * len(norms),
            "mean_response": np.tile(mean, len(norms)),
            "standard_error": np.tile(error, len(norms)),
            "norm": np.repeat(norms, len(mean)),
            "usefulness": comparison.usefulness.ravel(),
            "predicted_rank": comparison.predicted.ravel(),
        }
    )


def pattern_table(
    comparison: Comparison, norms: Sequence[str], kind: Kind, unreported: int, spearman: Floats
) -> pd.DataFrame:
    """Nelson's Table 11: the commonest patterns, those that the norms predict, and the rest.

    `spearman` (K,) is that of the `unreported` people.
    """
    c = comparison
    rankings = np.vstack([c.rankings, c.predicted])
    first, which = distinct_rows(rankings)
    rankings, people = rankings[first], np.bincount(which[: len(c.people)], c.people, len(first))
    order = np.lexsort((*rankings.T[::-1], -people))
    is_listed = np.arange(len(order)) < LISTED_PATTERNS
    is_listed |= np.isin(order, which[len(c.people) :])
    listed, rest = order[is_listed], order[~is_listed]

    r = correlations(rankings, c.predicted)
    matches = kind.matches(rankings[listed, None], c.predicted)
    rows = [
        (
            kind.words(rankings[u], c.offer.questions),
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
            "model": c.offer.model,
            "pattern": patterns,
            "responses": np.array(given, dtype=np.int64),
            "share": np.array(given) / sum(given),
            "matches": [" / ".join(names) for names in matched],
        }
    )
    return table.join(pd.DataFrame(correlation, columns=[f"spearman_{norm}" for norm in norms]))
