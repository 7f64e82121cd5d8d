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
from vuma.behaviour.verdict import Verdicts, judge_simulated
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
        for some, verdicts in self._judged(rng, studies) if self.groups.random else ():
            leaders[some] = verdicts.leader
        return leaders

    def differences(
        self, rng: np.random.Generator, first: Sequence[Recruitment], second: Sequence[Recruitment]
    ) -> Floats:
        """Whether the analysis finds each share (E, G + 1) larger in `first` (1), or less (-1)."""
        signs = np.zeros((len(first), self.groups.random + 1))
        for start in range(0, len(first) * bool(self.groups.random), _PAIRS):
            pairs = slice(start, start + _PAIRS)
            studies = [*first[pairs], *second[pairs]]
            draws: dict[int, Floats] = {}
            for some, verdicts in self._judged(rng, studies):
                draws.update(zip(some, verdicts.draws(self.groups).swapaxes(0, 1), strict=True))
            # Short chains have few draws, so each is paired with several of the other condition's.
            shares = np.stack([draws[place] for place in sorted(draws)], axis=1).repeat(10, 0)
            _, low, high = difference(rng, *np.split(shares, 2, axis=1))
            signs[pairs] = (low > 0) * 1.0 - (high < 0)
        return signs

    def _judged(
        self, rng: np.random.Generator, studies: Sequence[Recruitment]
    ) -> Iterator[tuple[list[int], Verdicts]]:
        """The verdicts in batches, each with the places of its studies."""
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
            yield batch, judge_simulated(rng, together(parts), self.groups, self._fitted)


def _followed(rng: np.random.Generator, study: Recruitment) -> Indices:
    """Each person's norm (N,), or -1 for none."""
    norms = np.append(np.arange(len(study.shares) - 1), -1)
    return norms.repeat(rng.multinomial(study.size, study.shares))
