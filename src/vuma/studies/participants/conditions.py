"""Results by condition, the differences between conditions, and slopes on covariates."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, product

import numpy as np
import pandas as pd

from vuma.behaviour.blend import Weights
from vuma.behaviour.contrasts import difference
from vuma.behaviour.groups import RANDOM, Groups
from vuma.behaviour.noise import Indices
from vuma.beliefs import Floats
from vuma.studies.participants.cohorts import Cohorts
from vuma.studies.participants.estimates import (
    Counts,
    correlation,
    mean_difference,
    means_by,
    slope,
)
from vuma.studies.participants.shares import FITTED, Population

_CONTRASTS = ["measure", "norm", "condition_a", "condition_b", "difference", "low", "high"]
_SLOPES = ["measure", "norm", "covariate", "people", "slope", "low", "high"]
_DRAWS = 10_000_000  # in all differences of shares together


@dataclass(frozen=True)
class Results:
    """What was found in the E conditions of `cohorts`, and of their M members."""

    cohorts: Cohorts
    groups: Groups
    populations: Sequence[Population]  # (E,), or none if nothing was fitted
    membership: Floats  # (M, G + 1)
    efficiency: Floats  # (M, K)
    blend: str  # the norm whose weight it is
    weights: Weights | None

    def condition_table(self) -> pd.DataFrame:
        """Each condition's own verdict, and its mean weight."""
        cohorts = self.cohorts
        people = np.bincount(cohorts.condition, cohorts.counts).astype(np.int64)
        table = pd.DataFrame({"condition": cohorts.labels, "people": people})
        weight = self.weights.weight if self.weights else np.full(len(cohorts.counts), np.nan)
        _, mean, error = means_by(cohorts.condition, weight[:, None], cohorts.counts)
        verdicts = pd.DataFrame([population.summary() for population in self.populations])
        return table.assign(weight=mean[:, 0], weight_se=error[:, 0]).join(verdicts)

    def share_table(self) -> pd.DataFrame:
        parts = [
            population.share_table().assign(condition=label, group=self.groups.labels)
            for label, population in zip(self.cohorts.labels, self.populations, strict=False)
        ]
        table = pd.concat(parts, ignore_index=True) if parts else pd.DataFrame()
        return table.reindex(columns=["condition", "group", *FITTED])

    def people_table(self, ids: Sequence[str]) -> pd.DataFrame:
        """A row for each member and norm."""
        cohorts, norms = self.cohorts, len(self.groups.norms)
        return pd.DataFrame(
            {
                "participant": np.array(ids, dtype=object)[cohorts.person].repeat(norms),
                "condition": cohorts.names.repeat(norms),
                "count": cohorts.counts.repeat(norms),
                "norm": self.groups.norms * len(cohorts.counts),
                "efficiency": self.efficiency.ravel(),
                "posterior": self.membership[:, self.groups.group].ravel(),
            }
        )

    def weight_table(self, ids: Sequence[str]) -> pd.DataFrame:
        if not self.weights:
            return pd.DataFrame(columns=["participant", "condition", *Weights._fields])
        who = np.array(ids, dtype=object)[self.cohorts.person]
        return pd.DataFrame(
            {"participant": who, "condition": self.cohorts.names, **self.weights._asdict()}
        )

    def contrast_table(self, rng: np.random.Generator) -> pd.DataFrame:
        """The first less the second of each two conditions."""
        cohorts, measures, rows = self.cohorts, self._measures(), []
        pairs = list(combinations(range(len(cohorts.labels)), 2))
        members = [np.flatnonzero(cohorts.condition == c) for c in range(len(cohorts.labels))]
        draws = [population.draws for population in self.populations]
        every = -(-len(pairs) * sum(each.size for each in draws[:1]) // _DRAWS)
        for a, b in pairs:
            both = np.concatenate([members[a], members[b]])
            person, people = pd.factorize(cohorts.person[both])
            side, counts = cohorts.condition[both] == b, np.zeros(len(people), dtype=np.int64)
            counts[person] = cohorts.counts[both]
            for measure, (norms, column, values) in measures.items():
                own = np.full((2, len(people), values.shape[1]), np.nan)
                own[side.astype(int), person] = values[both]
                if measure == "share":
                    together = correlation(own[0], own[1], counts) if len(people) < len(both) else 0
                    found = difference(rng, draws[a][::every], draws[b][::every], together)
                else:
                    found = mean_difference(own[0], own[1], counts)
                labels, by_norm = (cohorts.labels[a], cohorts.labels[b]), np.array(found).T[column]
                rows += [
                    (measure, n, *labels, *x) for n, x in zip(norms, by_norm.tolist(), strict=True)
                ]
        return pd.DataFrame(rows, columns=_CONTRASTS)

    def slope_table(self, covariates: Mapping[str, Floats]) -> pd.DataFrame:
        """Each measure's slope on each of the members' `covariates` (M,)."""
        rows, counts = [], self.cohorts.counts
        for (name, covariate), (measure, (norms, column, values)) in product(
            covariates.items(), self._measures().items()
        ):
            people, found = slope(
                covariate, _unmixed(values, counts) if measure == "share" else values, counts
            )
            by_norm = zip(norms, people[column], np.array(found).T[column], strict=True)
            rows += [(measure, norm, name, known, *x) for norm, known, x in by_norm]
        return pd.DataFrame(rows, columns=_SLOPES)

    def _measures(self) -> dict[str, tuple[Sequence[str], Indices, Floats]]:
        """Some norms, the column of each, and what is known of each member (M, columns)."""
        groups = self.groups
        measures: dict[str, tuple[Sequence[str], Indices, Floats]] = {}
        if self.populations:
            named = [*(groups.norms[k] for k in groups.followed), RANDOM]
            measures["share"] = named, groups.columns, self.membership
        measures["efficiency"] = groups.norms, np.arange(len(groups.norms)), self.efficiency
        if self.weights:
            measures["weight"] = [self.blend], np.arange(1), self.weights.weight[:, None]
        return measures


def _unmixed(membership: Floats, counts: Counts) -> Floats:
    """Values (M, G + 1) whose expectation is 1 for the group that someone follows, and else 0.

    Doubt about a person's norm spreads them over the others, which would flatten one slope and
    invent another. So the mean spread of each group's followers is undone.
    """
    weighed = membership.T * counts
    spread = weighed @ membership / weighed.sum(1, keepdims=True)
    unmixed: Floats = membership @ np.linalg.pinv(spread)
    return unmixed
