"""One pass through a study's trials, and the fits to what it gathered."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from vuma.behaviour.blend import WEIGHTS, Blend
from vuma.behaviour.evidence import Evidence, Weighing
from vuma.behaviour.fit import Sample
from vuma.behaviour.groups import Groups
from vuma.behaviour.noise import NoiseModel
from vuma.behaviour.noise_models import named
from vuma.behaviour.softmax import Softmax
from vuma.behaviour.verdict import People, judge
from vuma.errors import InputError
from vuma.seeds import generator
from vuma.studies.participants.cohorts import Cohorts
from vuma.studies.participants.conditions import Results
from vuma.studies.participants.efficiency import Efficiency
from vuma.studies.participants.matches import Agreement
from vuma.studies.participants.predictions import INFORMATIVE, Rule
from vuma.studies.participants.shares import Population
from vuma.studies.participants.stimuli import Stimuli

MAX_BLENDED = 10_000  # participants, each counted once for each of their conditions


class FittedStudy:
    """What was found in `everyone` and, if there are any, in the `conditions`.

    Without a `noise_model`, nothing is fitted.
    """

    def __init__(
        self,
        stimuli: Stimuli,
        rules: Sequence[Rule],
        seed: int,
        noise_model: str | None,
        normalise: str,
        families: Mapping[str, Sequence[str]] | None,
        blend: Sequence[str],
    ) -> None:
        self.stimuli, self._rules, self._seed, self._blend = stimuli, rules, seed, blend
        names, everyone = [rule.name for rule in rules], Cohorts.everyone(stimuli.responses)
        conditions = Cohorts.by_condition(stimuli.responses)
        self.sample = self._sample(everyone)
        values = [block.usefulness for block in self.sample.blocks]
        softmax = Softmax(values, normalise=normalise)
        self.noises = [] if noise_model is None else named(noise_model, softmax)
        models: list[tuple[NoiseModel, int]] = [(noise, len(names)) for noise in self.noises]
        if blend:
            if len((conditions or everyone).counts) > MAX_BLENDED:
                raise InputError(f"`blend` takes up to {MAX_BLENDED:,} participants.")
            pair = np.array([names.index(name) for name in blend])
            models.append((Blend(softmax, pair), len(WEIGHTS)))

        # Between people, a member of a condition is a participant, and is weighed only once.
        weighed = [everyone, *([conditions] if conditions and conditions.within else [])]
        weighings = [
            [Weighing(stimuli.kind, noise, len(cohorts.counts), size) for noise, size in models]
            for cohorts in weighed
        ]
        self.agreement, self.efficiency = Agreement(stimuli, len(names)), Efficiency(stimuli, names)
        for scored in stimuli.blocks([*rules, INFORMATIVE]):
            block = replace(scored, usefulness=scored.usefulness[:, :-1])
            self.agreement.add(block)
            self.efficiency.add(block, scored.usefulness[:, -1])
            for cohorts, own in zip(weighed, weighings, strict=True):
                for weighing in own:
                    weighing.add(replace(block, person=cohorts.member[block.trial]))

        self.groups = Groups.of(names, self.agreement.likeness.alike, families)
        columns = [self.groups.followed] * len(self.noises) + [np.arange(len(WEIGHTS))]
        evidence = [
            [w.evidence(c) for w, c in zip(own, columns, strict=False)] for own in weighings
        ]
        self.everyone = self._results(everyone, evidence[0], self.sample)
        self.conditions: Results | None = None
        if conditions:
            self.conditions = self._results(conditions, evidence[-1], self._sample(conditions))

    def _sample(self, cohorts: Cohorts) -> Sample:
        return self.stimuli.sample(
            generator(self._seed, "people to simulate"), self._rules, cohorts
        )

    def _results(self, cohorts: Cohorts, evidence: Sequence[Evidence], sample: Sample) -> Results:
        groups, noises, populations = self.groups, self.noises, []
        membership = np.full((len(cohorts.counts), groups.random + 1), np.nan)
        if groups.random and noises:
            people = People(self.stimuli.kind, cohorts.counts, cohorts.condition, sample)
            own = evidence[: len(noises)]
            verdicts = judge(generator(self._seed, "participants"), people, groups, noises, own)
            membership = verdicts.membership(own, groups, cohorts.condition)
            populations = [
                Population(verdicts, study, heads, groups, noises, own)
                for study, heads in enumerate(cohorts.people.tolist())
            ]
        efficiency = cohorts.mean(self.efficiency.efficiency)
        blend, blended = (self._blend[0], evidence[-1]) if self._blend else ("", None)
        return Results(cohorts, groups, populations, membership, efficiency, blend, blended)
