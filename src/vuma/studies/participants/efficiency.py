"""How useful the questions that people chose were, beside the best on offer and a random one."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from vuma.behaviour.blocks import Block, earlier
from vuma.behaviour.noise import Indices
from vuma.beliefs import Floats
from vuma.studies.participants.cohorts import Cohorts
from vuma.studies.participants.estimates import means_by
from vuma.studies.participants.replay import Replay
from vuma.studies.participants.stimuli import Stimuli


class Efficiency:
    """Each of T trials under K norms. Of a ranking, the question or questions put first count."""

    def __init__(self, stimuli: Stimuli, norms: Sequence[str]) -> None:
        self.stimuli, self.norms, size = stimuli, norms, len(stimuli.person)
        self.usefulness, self.best = np.zeros((2, size, len(norms)))
        self._random = np.zeros((size, len(norms)), dtype=np.float32)
        self._useless = np.zeros((size, 2), dtype=np.float32)  # of the chosen, and of all on offer
        self._question = np.zeros(size, dtype=np.int16)

    def add(self, block: Block, informative: Floats) -> None:
        """`informative` (S, Q) is 1 for the questions that can change the belief."""
        best = block.usefulness.max(-1)
        self.best[block.trial] = best[block.situation]
        self._random[block.trial] = _ratio(block.usefulness, best[..., None]).mean(-1)[
            block.situation
        ]
        self._useless[block.trial, 1] = 1 - informative.mean(1)[block.situation]
        chosen, places = np.nonzero(self.stimuli.kind.chosen(block.rankings))
        edges = np.searchsorted(chosen, np.arange(len(block.rankings) + 1))
        many = np.diff(edges)[block.response]
        self.usefulness[block.trial[many == 0]] = self._useless[block.trial[many == 0], 0] = np.nan
        for nth in range(many.max()):
            own = many > nth
            trial, situation = block.trial[own], block.situation[own]
            place = places[edges[block.response[own]] + nth]
            self.usefulness[trial] += block.usefulness[situation, :, place] / many[own, None]
            self._useless[trial, 0] += (1 - informative[situation, place]) / many[own]
            self._question[trial] = block.shown[situation, place]

    @property
    def efficiency(self) -> Floats:
        """(T, K), and NaN where no question on offer is of any use."""
        return _ratio(self.usefulness, self.best)

    def table(self, cohorts: Cohorts) -> pd.DataFrame:
        """For each condition and norm, the mean over people of their mean over trials."""
        return self._means(cohorts, np.zeros(len(self.best), dtype=np.intp)).drop(
            columns=["step", "random_useless_share"]
        )

    def step_table(self, cohorts: Cohorts, steps: Indices) -> pd.DataFrame:
        return self._means(cohorts, steps)

    def _means(self, cohorts: Cohorts, steps: Indices) -> pd.DataFrame:
        size, norms = int(steps.max()) + 1, len(self.norms)
        cell = cohorts.member * size + steps
        own = [
            pd.DataFrame(values, copy=False).groupby(cell).mean()
            for values in (self.efficiency, self._random, self._useless)
        ]
        member, step = np.divmod(own[0].index.to_numpy(), size)
        row, keys = pd.factorize(cohorts.condition[member] * size + step, sort=True)
        (people, mean, error), (_, random, _), (_, useless, _) = (
            means_by(row, each.to_numpy(float), cohorts.counts[member]) for each in own
        )
        return pd.DataFrame(
            {
                "condition": np.array(cohorts.labels, dtype=object)[keys // size].repeat(norms),
                "step": (keys % size).repeat(norms),
                "norm": [*self.norms] * len(keys),
                "people": people.ravel(),
                "efficiency": mean.ravel(),
                "efficiency_se": error.ravel(),
                "random_efficiency": random.ravel().round(7),
                "useless_share": useless[:, 0].repeat(norms).round(7),
                "random_useless_share": useless[:, 1].repeat(norms).round(7),
            }
        )

    def trial_table(self, cohorts: Cohorts) -> pd.DataFrame:
        """A row for each choice and norm. Names are categories, since a log can be long."""
        stimuli, responses, norms = self.stimuli, self.stimuli.responses, len(self.norms)
        rows = slice(None if stimuli.kind.single else 0)

        def each(codes: Indices, names: Sequence[object] | pd.Index) -> pd.Categorical:
            same, distinct = pd.factorize(np.array(names, dtype=object))
            return pd.Categorical.from_codes(same[codes[rows]], pd.Index(distinct)).repeat(norms)

        first = np.cumsum([0, *(len(offer.questions) for offer in responses.offers)])
        questions = [question for offer in responses.offers for question in offer.questions]
        game = blank = each(stimuli.offer * 0, [""])
        if isinstance(stimuli, Replay):
            game = each(*pd.factorize(responses.trials["game"]))
        columns = {
            "participant": each(stimuli.person, responses.participants),
            "condition": each(cohorts.condition[cohorts.member], cohorts.labels),
            "trial": (earlier(stimuli.person) + 1).astype(np.int32)[rows].repeat(norms),
            "game": game,
            "step": stimuli.steps.astype(np.int16).repeat(norms)
            if isinstance(stimuli, Replay)
            else blank,
            "model": each(stimuli.offer, [offer.model for offer in responses.offers]),
            "question": each(first[stimuli.offer] + self._question, questions),
            "norm": pd.Categorical.from_codes(
                np.resize(np.arange(norms, dtype="i4"), len(game)), pd.Index(self.norms)
            ),
            "usefulness": self.usefulness[rows].ravel(),
            "best": self.best[rows].ravel(),
            "efficiency": self.efficiency[rows].ravel(),
        }
        return pd.DataFrame(columns, copy=False)


def _ratio(usefulness: Floats, best: Floats) -> Floats:
    """Usefulness over the best, which is 1 or 0 if the best is infinite."""
    with np.errstate(divide="ignore", invalid="ignore"):
        ratio = np.full(usefulness.shape, np.nan)
        np.divide(usefulness, best, out=ratio, where=best > 0)
    if np.isinf(best).any():
        ratio[usefulness == np.inf] = 1
    return ratio
