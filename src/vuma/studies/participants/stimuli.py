"""What people saw: a study's trials, beside what the norms say of the questions on offer."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from vuma.behaviour.blocks import Block, distinct_rankings, distinct_rows
from vuma.behaviour.fit import Sample
from vuma.behaviour.noise import Indices
from vuma.behaviour.trials import Responses
from vuma.errors import InputError
from vuma.studies.participants.cohorts import Cohorts
from vuma.studies.participants.predictions import Models, Rule, asked_models, score_rules

_SLICE = 10_000  # responses that are ranked at a time
# What a check of the fit simulates, some hundred times: people, their answers, and shares of them.
_PEOPLE, _VALUES, _SHARES = (50, 2_000), 400_000, 20_000


class Stimuli:
    """The T trials of N participants, with the model behind each offer."""

    own_states = False  # whether what people met depends on what they did before

    def __init__(self, responses: Responses, models: Models) -> None:
        self.responses, self.kind = responses, responses.kind
        self.trials = _trials_per_participant(responses)  # (N,)
        self.models = asked_models(responses, models)
        self.person, self.offer, self.given = (
            responses.trials[column].to_numpy(np.intp)
            for column in ("participant", "offer", "given")
        )

    def openings(self, rules: Sequence[Rule]) -> Iterator[Block]:
        """A block for each model, of the trials that were met with its prior."""
        return self.blocks(rules)

    def blocks(self, rules: Sequence[Rule], trials: Indices | None = None) -> Iterator[Block]:
        """All trials, or just these, with the usefulness of their questions under `rules`."""
        trials = np.arange(len(self.offer)) if trials is None else trials
        for offer, own in self._parts(trials, self.offer):
            response, given = pd.factorize(self.given[own])
            values = self.responses.offers[offer].given
            first, same = distinct_rows(values[given])
            rankings = values[given[first]].astype(float)
            for start in range(0, len(rankings), _SLICE):
                rankings[start : start + _SLICE] = self.kind.ranks(rankings[start : start + _SLICE])
            rankings, response = distinct_rankings(rankings, same[response])
            yield Block(
                offer,
                np.arange(values.shape[1])[None],
                score_rules(self.responses.offers[offer].model, self.models[offer], rules),
                rankings,
                own,
                self.person[own],
                np.zeros(len(own), dtype=np.intp),
                response,
            )

    def sample(self, rng: np.random.Generator, rules: Sequence[Rule], cohorts: Cohorts) -> Sample:
        """People one by one: everyone, or a random part of a study too large to simulate."""
        counts, widths = cohorts.counts.copy(), np.array([len(m.questions) for m in self.models])
        by_use = np.argsort(-np.bincount(self.offer, minlength=len(widths)), kind="stable")
        sizes = np.array([self.kind.shares(np.ones((1, w))).shape[1] for w in widths[by_use]])
        widths[by_use[sizes.cumsum() - sizes > _SHARES]] = 0
        values = widths[self.offer] @ counts[cohorts.member]
        people = np.clip(counts.sum() * _VALUES / values, *_PEOPLE) / len(cohorts.labels)
        for _, members in self._parts(np.arange(len(counts)), cohorts.condition):
            if (most := int(max(people, _PEOPLE[0]))) < counts[members].sum():
                counts[members] = rng.multivariate_hypergeometric(counts[members], most)
        values = widths[self.offer] * counts[cohorts.member]
        trials = np.flatnonzero(values * (rng.random(len(values)) * values.sum() < _VALUES))
        blocks, before = [], counts.cumsum() - counts
        for block in self.blocks(rules, trials):
            times = counts[cohorts.member[block.trial]]
            copies = block.take(np.arange(len(times)).repeat(times))
            copy = np.arange(times.sum()) - (times.cumsum() - times).repeat(times)
            blocks.append(replace(copies, person=before[cohorts.member[copies.trial]] + copy))
        origin = np.arange(len(counts)).repeat(counts)
        study = cohorts.condition[origin]
        return Sample(blocks, study, widths.tolist(), origin if self.own_states else None)

    @staticmethod
    def _parts(items: Indices, keys: Indices) -> Iterator[tuple[int, Indices]]:
        """Each key that `items` have in `keys`, and its items."""
        items = items[np.argsort(keys[items], kind="stable")]
        found, starts = np.unique(keys[items], return_index=True)
        return zip(found.tolist(), np.split(items, starts[1:]), strict=False)


def _trials_per_participant(responses: Responses) -> Indices:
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
