"""An experiment, run on simulated people and put through the real analysis of participants."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from vuma.behaviour.contrasts import difference
from vuma.behaviour.groups import Groups, Likeness
from vuma.behaviour.kinds import Kind
from vuma.behaviour.noise import Indices, NoiseModel
from vuma.behaviour.noise_models import noise_models
from vuma.behaviour.simulation import simulate, together
from vuma.behaviour.verdict import People, fit_populations, judge_simulated, simulated_evidence
from vuma.beliefs import BeliefModel, Floats
from vuma.norms.questions import Norm
from vuma.scoring import usefulness_in

_BATCH = 400_000  # ranks simulated at a time
_PAIRS = 200  # of conditions, compared at a time


class Recruitment(NamedTuple):
    """How one study's people are drawn, and how they respond."""

    noise: NoiseModel
    shares: Floats  # (K + 1,) of each norm and, last, of random responders
    size: int


class Experiment:
    """Everyone gives a `kind` of response to each of `models`, so many times."""

    def __init__(
        self, models: Sequence[BeliefModel], norms: Sequence[Norm], kind: Kind, repeats: int = 1
    ) -> None:
        self.kind, self.repeats = kind, repeats
        self.stimuli = [usefulness_in(model, norms) for model in models]
        likeness = Likeness(len(norms))
        for each in self.stimuli:
            likeness.add(kind.predict(each))
        self.groups = Groups.of([norm.name for norm in norms], likeness.alike)
        self._fitted = noise_models("both", self.stimuli)

    def by_group(self, shares: Floats) -> Floats:
        """The groups' shares (..., G + 1), from the norms' (..., K + 1)."""
        random = self.groups.random
        summed: Floats = shares @ np.eye(random + 1)[np.append(self.groups.group, random)]
        return summed

    def leaders(self, rng: np.random.Generator, studies: Sequence[Recruitment]) -> Indices:
        """The group (E,) that the analysis names in each study, or -1."""
        leaders = np.full(len(studies), -1)
        for some, people in self._simulated(rng, studies) if self.groups.random else ():
            leaders[some] = judge_simulated(rng, people, self.groups, self._fitted).leader
        return leaders

    def differences(
        self, rng: np.random.Generator, first: Sequence[Recruitment], second: Sequence[Recruitment]
    ) -> Floats:
        """Whether the analysis finds each share (E, G + 1) larger in `first` (1), or less (-1)."""
        groups = self.groups
        signs = np.zeros((len(first), groups.random + 1))
        for start in range(0, len(first) if groups.random else 0, _PAIRS):
            pairs = slice(start, start + _PAIRS)
            studies = [*first[pairs], *second[pairs]]
            draws: dict[int, Floats] = {}
            for some, people in self._simulated(rng, studies):
                evidence = simulated_evidence(people, groups, self._fitted)
                fitted = fit_populations(rng, evidence, groups, people.study, people.counts, True)
                draws.update(zip(some, fitted.draws(groups).swapaxes(0, 1), strict=True))
            shares = np.stack([draws[place] for place in sorted(draws)], axis=1)
            # Short chains have too few draws to tell whether an interval reaches 0 or 1.
            estimates = np.array([shares.mean(0), *np.quantile(shares, [0.025, 0.975], axis=0)])
            _, low, high = difference(*np.split(estimates, 2, axis=1))
            signs[pairs] = (low > 0) * 1.0 - (high < 0)
        return signs

    def _simulated(
        self, rng: np.random.Generator, studies: Sequence[Recruitment]
    ) -> Iterator[tuple[list[int], People]]:
        """The studies' people in batches, each with the places of its studies."""
        ranks = self.repeats * sum(each.shape[-1] for each in self.stimuli)
        # Studies of a like size go together, since each costs as much as its batch's largest.
        batches: list[list[int]] = [[]]
        for place in sorted(range(len(studies)), key=lambda place: studies[place].size):
            if batches[-1] and len(batches[-1]) * studies[place].size * ranks > _BATCH:
                batches.append([])
            batches[-1].append(place)
        for batch in batches:
            batch.sort(key=lambda place: studies[place].noise.name)
            parts = []
            for noise, own in groupby((studies[place] for place in batch), lambda s: s.noise):
                follows = [_followed(rng, study) for study in own]
                parts.append(
                    simulate(rng, self.kind, noise, self.stimuli, follows, repeats=self.repeats)
                )
            yield batch, together(parts)


def _followed(rng: np.random.Generator, study: Recruitment) -> Indices:
    """Each person's norm (N,), or -1 for none."""
    norms = np.append(np.arange(len(study.shares) - 1), -1)
    return norms.repeat(rng.multinomial(study.size, study.shares))
