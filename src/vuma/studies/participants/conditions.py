"""Results by condition, the differences between conditions, and slopes on covariates."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from vuma.behaviour.blend import Weights, mean_weights, own_weights
from vuma.behaviour.contrasts import contrast
from vuma.behaviour.evidence import Evidence
from vuma.behaviour.groups import RANDOM, Groups
from vuma.behaviour.noise import Indices
from vuma.behaviour.verdict import fit_populations
from vuma.beliefs import Floats
from vuma.studies.intervals import estimated_shares
from vuma.studies.participants.cohorts import Cohorts
from vuma.studies.participants.estimates import Counts, Pairs, means_by, slope
from vuma.studies.participants.shares import FITTED, Population

_CONTRASTS = ["measure", "norm", "condition_a", "condition_b", "difference", "low", "high"]
_SLOPES = ["measure", "norm", "covariate", "people", "slope", "low", "high"]


@dataclass(frozen=True)
class Results:
    """What was found in the E conditions of `cohorts`, and of their M members."""

    cohorts: Cohorts
    groups: Groups
    populations: Sequence[Population]  # (E,), or none if nothing was fitted
    membership: Floats  # (M, G + 1)
    efficiency: Floats  # (M, K)
    blend: str  # the norm whose weight it is
    blended: Evidence | None

    @cached_property
    def weights(self) -> Weights | None:
        return own_weights(self.blended) if self.blended else None

    @cached_property
    def _mean_weights(self) -> Floats:
        """Each condition's fitted mean weight, with its interval, (3, E)."""
        if not self.blended:
            return np.full((3, len(self.cohorts.labels)), np.nan)
        return mean_weights(self.blended, self.cohorts.condition, self.cohorts.counts)

    def condition_table(self) -> pd.DataFrame:
        """Each condition's own verdict, and its mean weight."""
        cohorts = self.cohorts
        table = pd.DataFrame({"condition": cohorts.labels, "people": cohorts.people})
        weight = self.weights.weight if self.weights else np.full(len(cohorts.counts), np.nan)
        _, mean, error = (
            x[:, 0] for x in means_by(cohorts.condition, weight[:, None], cohorts.counts)
        )
        _, low, high = _widened(np.array([mean] * 3), self._mean_weights)
        table = table.assign(weight=mean, weight_se=error, weight_low=low, weight_high=high)
        return table.join(pd.DataFrame([population.summary() for population in self.populations]))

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

    def contrast_table(self) -> pd.DataFrame:
        """The first less the second of each two conditions."""
        cohorts, parts = self.cohorts, []
        a, b = np.triu_indices(len(cohorts.labels), 1)
        if not a.size:
            return pd.DataFrame(columns=_CONTRASTS)
        for measure, (norms, column, values) in self._measures().items():
            pairs = Pairs(cohorts.condition, cohorts.person, values, cohorts.counts)
            if measure == "share":
                found = pairs.of_fits(np.stack([each.shares for each in self.populations], axis=1))
            elif measure == "weight":
                found = _widened(pairs.of_means(), pairs.of_fits(self._mean_weights[..., None]))
            else:
                found = pairs.of_means()
            pair, norm = np.indices((len(a), len(norms))).reshape(2, -1)
            names = [measure, np.take(norms, norm), *np.take(cohorts.labels, [a[pair], b[pair]])]
            columns = zip(_CONTRASTS, [*names, *found[:, pair, column[norm]]], strict=True)
            parts.append(pd.DataFrame(dict(columns), index=pair))
        return pd.concat(parts).sort_index(kind="stable", ignore_index=True)

    def slope_table(
        self, rng: np.random.Generator, covariates: Mapping[str, Floats]
    ) -> pd.DataFrame:
        """Each measure's slope on each of the members' `covariates` (M,)."""
        rows = []
        for name, covariate in covariates.items():
            for measure, (norms, column, values) in self._measures().items():
                people, found = slope(covariate, values, self.cohorts.counts)
                if measure != "efficiency" and np.isfinite(found[0]).all():
                    fitted = self._fitted_slope(rng, measure, covariate)
                    found = fitted if measure == "share" else _widened(found, fitted)
                by_norm = zip(norms, people[column], found.T[column], strict=True)
                rows += [(measure, norm, name, known, *x) for norm, known, x in by_norm]
        return pd.DataFrame(rows, columns=_SLOPES)

    def _fitted_slope(self, rng: np.random.Generator, measure: str, covariate: Floats) -> Floats:
        """The slope, with its interval (3, ...), of the line through the thirds of a `covariate`.

        Each third is fitted by itself, or a change in people's noise would pass for one of norm.
        """
        known = np.isfinite(covariate)
        counts = self.cohorts.counts[known]
        third, lever = _thirds(covariate[known], counts)
        if measure == "weight" and self.blended:
            blended = replace(self.blended, pattern=self.blended.pattern[known])
            return contrast(mean_weights(blended, third, counts)[..., None], lever)
        evidence = [replace(x, pattern=x.pattern[known]) for x in self.populations[0].evidence]
        fitted = fit_populations(rng, evidence, self.groups, third, counts)
        people = np.bincount(third, counts).astype(float)[:, None]
        found = contrast(estimated_shares(fitted.draws(self.groups), people), lever)
        return np.where(fitted.converged.all(), found, np.nan)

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


def _widened(plain: Floats, fitted: Floats) -> Floats:
    """The `plain` estimate (3, ...), with an interval that also holds the `fitted` one's.

    Noisy people's own weights lean towards 0.5, so by themselves they differ where only noise does.
    """
    return np.array([plain[0], np.minimum(plain[1], fitted[1]), np.maximum(plain[2], fitted[2])])


def _thirds(covariate: Floats, counts: Counts) -> tuple[Indices, Floats]:
    """Each one's third (M,), with equal values together, and each third's weight in a slope."""
    value = np.unique(covariate, return_inverse=True)[1]
    people = np.bincount(value, counts)
    by_value = (3 * (people.cumsum() - people / 2) / people.sum()).astype(np.intp)
    third = np.unique(by_value, return_inverse=True)[1][value]
    pull = np.bincount(third, counts * (covariate - np.average(covariate, weights=counts)))
    return third, pull / (pull**2 / np.bincount(third, counts)).sum()
