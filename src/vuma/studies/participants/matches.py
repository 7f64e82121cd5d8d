"""Each person's exact matches and correlations with each norm, tested with people as the unit."""

from itertools import permutations

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import ndtr

from vuma.behaviour.blocks import Block, add_up
from vuma.behaviour.groups import Groups, Likeness
from vuma.behaviour.noise import log_chance
from vuma.beliefs import Floats
from vuma.studies.participants.agreement import correlations, exact_test
from vuma.studies.participants.estimates import means_by
from vuma.studies.participants.stimuli import Stimuli


class Agreement:
    """How each of N participants agrees with each of K norms: totals (N, K) over their trials."""

    def __init__(self, stimuli: Stimuli, norms: int) -> None:
        self.stimuli, self.likeness = stimuli, Likeness(norms)
        self.counts, self.trials = stimuli.responses.counts, stimuli.trials
        totals = np.zeros((5, len(self.trials), norms))
        self.matches, self.chance, self.spearman, self.pearson = totals[:4]
        self._spread = totals[4]  # the variance of matches by chance, if repeats are copies
        self.at_random = np.zeros(len(self.trials))  # the random responder's log likelihood

    def add(self, block: Block) -> None:
        stimuli, kind, meeting = self.stimuli, self.stimuli.kind, block.meetings()
        repeats = np.bincount(meeting)[meeting].astype(float)
        add_up(self.at_random, block.person, block.response, log_chance(block.rankings))
        for here, part in block.slices(self.matches.shape[1]):
            case, situation, response = part.cases()
            predicted = kind.predict(part.usefulness)
            self.likeness.add(predicted)
            rankings, predicted = part.rankings[response, None], predicted[situation]
            chance = kind.chance(rankings, predicted)
            add_up(self.matches, part.person, case, kind.matches(rankings, predicted).astype(float))
            add_up(self.chance, part.person, case, chance)
            add_up(self._spread, part.person, case, chance * (1 - chance), repeats[here])
            add_up(self.spearman, part.person, case, correlations(rankings, predicted))
            if kind.measures:
                values = stimuli.responses.offers[part.offer].given[stimuli.given[part.trial]]
                r = correlations(values[:, None], part.usefulness[part.situation])
                add_up(self.pearson, part.person, np.arange(len(r)), r)
        if not kind.measures:
            self.pearson.fill(np.nan)

    def per_trial(self, totals: Floats) -> Floats:
        return totals / self.trials[:, None]

    def match_table(self, unreported: NDArray[np.int64], groups: int) -> pd.DataFrame:
        """Each norm's exact matches beside chance, with its `unreported` (K,) people as misses."""
        rows = []
        for k, unseen in enumerate(unreported):
            like = self.chance[:, k].argmax()
            counts, trials = np.append(self.counts, unseen), np.append(self.trials, 1)
            matches = np.append(self.matches[:, k], 0)
            chance, spread = (np.append(x[:, k], x[like, k]) for x in (self.chance, self._spread))
            rate, expected = matches / trials, (chance / trials).round(14)
            z, error, p_value = _test(counts, rate, expected, spread / trials**2, trials.max() > 1)
            rows.append(
                {
                    "exact_matches": round(counts @ matches),
                    "responses": counts @ trials,
                    "match_rate": np.average(rate, weights=counts),
                    "chance": np.average(expected, weights=counts),
                    "chance_mean": counts @ chance,
                    "chance_sd": error * (counts @ trials),
                    "z": z,
                    "p_value": min(1.0, p_value * groups),
                }
            )
        return pd.DataFrame(rows)

    def correlation_table(self, unreported: int, unseen: Floats) -> pd.DataFrame:
        """Means over people, with the `unreported` wherever their mean, `unseen` (K,), is known."""
        _, (mean,), (error,) = means_by(self.trials * 0, self.per_trial(self.spearman), self.counts)
        # One infinite usefulness leaves it empty: a mean over just the others would not compare.
        pearson = np.average(self.per_trial(self.pearson), axis=0, weights=self.counts)
        added = np.where(np.isnan(unseen), 0, unreported)
        people = self.counts.sum() + added
        return pd.DataFrame(
            {
                "mean_spearman": mean + added / people * np.nan_to_num(unseen - mean),
                "spearman_error": np.where(added, np.nan, error),  # their spread is not known
                "spearman_people": people,
                "mean_pearson": pearson,
            }
        )

    def pair_table(self, groups: Groups) -> pd.DataFrame:
        """For each two groups, whether people match one more often, beyond chance, than the other.

        With one response each, this is McNemar's test. A family has the mean of its norms.
        """
        excess = self.per_trial(self.matches - self.chance)
        by_group = [excess[:, groups.group == g].mean(1) for g in range(groups.random)]
        rows = []
        for a, b in permutations(range(groups.random), 2):
            gap = by_group[a] - by_group[b]
            z = self.counts @ gap / max(np.sqrt(self.counts @ gap**2), 1e-9)
            mean = np.average(gap, weights=self.counts)
            rows.append((groups.labels[a], groups.labels[b], mean, 2 * ndtr(-abs(z))))
        return pd.DataFrame(rows, columns=["group_a", "group_b", "match_difference", "p_value"])


def _test(
    counts: NDArray[np.int64], rate: Floats, chance: Floats, least: Floats, several: bool
) -> tuple[float, float, float]:
    """z, the standard error by chance and the p-value of the mean of people's `rate` (N,).

    If people have `several` trials, their own variance says how many independent trials each is
    worth: at least one, and at most one for each stimulus, whose variance is the `least`.
    """
    people, most = counts.sum(), counts @ (chance * (1 - chance))
    variance = np.clip(counts @ (rate - chance) ** 2, counts @ least, most) if several else most
    if variance <= 0:
        return np.nan, 0.0, 1.0
    if several:
        worth, mean = round(people * most / variance), counts @ chance / people
        matches = counts @ rate / people * worth
        towards_chance = (
            np.floor(matches + 1e-6) if matches > mean * worth else np.ceil(matches - 1e-6)
        )
        p_value = exact_test(int(towards_chance), {mean: worth})
    else:
        levels, level = np.unique(chance, return_inverse=True)
        by_chance = dict(zip(levels, np.bincount(level, counts).astype(int), strict=True))
        p_value = exact_test(round(float(counts @ rate)), by_chance)
    spread = float(np.sqrt(variance))
    return float(counts @ (rate - chance)) / spread, spread / people, p_value
