"""Does the fitted population reproduce the responses?

The study is simulated again and again from the fit. Real and simulated people are compared on
shares: of those who put each question above each other, or chose it, and who matched each norm.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array

from vuma.behaviour.blocks import Block, distinct_rankings, earlier
from vuma.behaviour.evidence import HABITS
from vuma.behaviour.groups import Groups
from vuma.behaviour.kinds import Kind
from vuma.behaviour.noise import Followers, Indices, NoiseModel
from vuma.beliefs import Floats

SIGNIFICANT = 0.05
NEGLIGIBLE = 0.05  # with enough people any fit fails a test, but a gap this small misleads nobody

_WORK = 1_000_000  # simulated values at a time


@dataclass(frozen=True)
class Sample:
    """The trials of n people, one by one, from E studies: all, or as many as a check needs."""

    blocks: Sequence[Block]
    study: Indices  # (n,)
    widths: Sequence[int]  # the number of questions in each offer, or 0 if it is left out
    # Who (n,) each one is, if the situations that they met came from their own responses.
    origin: Indices | None = None

    def of(self, studies: Indices) -> "Sample":
        """The part that comes from these `studies`, which are numbered anew."""
        number = np.full(max(self.study.max(), studies.max()) + 1, -1)
        number[studies] = np.arange(len(studies))
        kept = number[self.study] >= 0
        parts = [b.take(kept[b.person]) for b in self.blocks if kept[b.person].any()]
        blocks = [replace(b, person=(kept.cumsum() - 1)[b.person]) for b in parts]
        origin = None if self.origin is None else self.origin[kept]
        return Sample(blocks, number[self.study][kept], self.widths, origin)


@dataclass(frozen=True)
class Fit:
    """F shares of people in each of E studies: each offer's own, and then the matches."""

    observed: Floats  # (E, F); NaN for an offer that a study lacks
    simulated: Floats  # (R, E, F)

    @property
    def predicted(self) -> Floats:
        predicted: Floats = self.simulated.mean(0)
        return predicted

    @property
    def gap(self) -> Floats:
        """The largest difference (E,) between an observed and a predicted share."""
        gap: Floats = np.nan_to_num(np.abs(self.observed - self.predicted)).max(1)
        return gap

    @property
    def chance_gap(self) -> Floats:
        """That difference (E,) in the average study that does follow the fit."""
        gap: Floats = np.nan_to_num(np.abs(self.simulated - self.predicted)).max(2).mean(0)
        return gap

    @property
    def p_value(self) -> Floats:
        """The share (E,) of studies, the real one among them, that lie as far from the rest."""
        studies = np.nan_to_num(np.concatenate([self.observed[None], self.simulated]))
        z = (studies - studies.mean(0)) / np.maximum(studies.std(0), 1e-6)
        # The fourth power notices one large gap nearly as well as many small ones.
        distance = (z**4).sum(-1)
        p_value: Floats = (distance >= distance[0] * (1 - 1e-9)).mean(0)
        return p_value

    @property
    def fails(self) -> NDArray[np.bool_]:
        return (self.p_value <= SIGNIFICANT) & (self.gap >= NEGLIGIBLE)


def check_fit(
    rng: np.random.Generator,
    kind: Kind,
    noise: NoiseModel,
    groups: Groups,
    sample: Sample,
    population: Floats,
    like: Indices,
    replicates: int,
) -> Fit:
    """Compare each study in `sample` with so many `replicates` of it.

    Each of its people is drawn from the row (H, L, C + 1) of `population` that they are `like`.
    """
    tally = _Tally(kind, groups, sample, replicates + 1)
    for block in sample.blocks:
        tally.add(0, block, block.rankings, block.response[None])
    batch = max(1, _WORK // max(b.trial.size * b.shown.shape[1] for b in sample.blocks))
    for done in range(0, replicates, batch):
        habit, level, column = _new_people(rng, population, like, min(batch, replicates - done))
        norm = np.append(groups.followed, -1)[column]
        for block in sample.blocks:
            situation, real = (np.tile(x, len(norm)) for x in (block.situation, block.response))
            who = Followers(situation, *(x[:, block.person].ravel() for x in (norm, level)))
            rankings, response = distinct_rankings(
                *kind.simulate(rng, noise, block.usefulness, who, block.rankings, real)
            )
            if habit.any():
                response = response[_copied(rng, block, habit[:, block.person])]
            tally.add(1 + done, block, rankings, response.reshape(len(norm), -1))
    return tally.fit()


class _Tally:
    """The shares of a `Fit`, in so many rounds. Each person counts once, whatever their trials."""

    def __init__(self, kind: Kind, groups: Groups, sample: Sample, rounds: int) -> None:
        self.kind, self.norms, self.sample = kind, groups.distinct, sample
        # A part of the shares for each offer, and a last one for the matches.
        sizes = [width and kind.shares(np.ones((1, width))).shape[1] for width in sample.widths]
        self.starts = np.cumsum([0, *sizes, len(self.norms)])
        self.totals = np.zeros((rounds, sample.study.max() + 1, self.starts[-1]))
        self.trials = np.zeros((len(sizes) + 1, len(sample.study)))
        for block in sample.blocks:
            self.trials[[block.offer, -1]] += np.bincount(block.person, minlength=len(sample.study))

    def add(self, start: int, block: Block, rankings: Floats, response: Indices) -> None:
        """Count the rounds from `start` on, whose trials gave a `response` (R, T) in `rankings`."""
        rounds, studies = len(response), self.totals.shape[1]
        case, keys = pd.factorize((block.situation * len(rankings) + response).ravel())
        situation, given = np.divmod(keys, len(rankings))
        rankings = rankings[given]
        whole = np.full((len(keys), self.sample.widths[block.offer]), np.inf)
        np.put_along_axis(whole, block.shown[situation], rankings, axis=1)
        predicted = self.kind.predict(block.usefulness[:, self.norms])[situation]
        row = (np.arange(rounds)[:, None] * studies + self.sample.study[block.person]).ravel()
        for part, values in (
            (block.offer, self.kind.shares(whole)),
            (len(self.trials) - 1, self.kind.matches(rankings[:, None], predicted)),
        ):
            weight = np.tile(1 / self.trials[part, block.person], rounds)
            sums = csr_array((weight, (row, case)), (rounds * studies, len(keys))) @ values
            cells = self.totals[start : start + rounds, :, slice(*self.starts[part : part + 2])]
            cells += sums.reshape(cells.shape)

    def fit(self) -> Fit:
        asked = [np.bincount(self.sample.study, each > 0) for each in self.trials]
        people = np.repeat(asked, np.diff(self.starts), axis=0).T
        self.totals /= np.where(people > 0, people, np.nan)
        return Fit(self.totals[0], self.totals[1:])


def _new_people(
    rng: np.random.Generator, population: Floats, like: Indices, rounds: int
) -> tuple[Floats, Indices, Indices]:
    """The habit, level of noise and norm (R, n) of people drawn from the rows they are `like`."""
    edges = population.reshape(len(population), -1).cumsum(1)
    edges = edges / edges[:, -1:] + np.arange(len(edges))[:, None]
    drawn = np.searchsorted(edges.ravel(), like + rng.random((rounds, len(like))), side="right")
    _, habit, level, norm = np.unravel_index(drawn.clip(max=edges.size - 1), population.shape)
    return HABITS[habit], level, norm


def _copied(rng: np.random.Generator, block: Block, habit: Floats) -> Indices:
    """Which of the R T fresh responses each trial (R, T) gives, by people with this `habit`."""
    meeting = block.meetings()
    met, order = earlier(meeting), meeting.argsort(kind="stable")
    back = np.ceil(rng.random(habit.shape) * met).astype(np.intp)
    back *= rng.random(habit.shape) * (1 - habit + habit * met) < habit * met
    source: Indices = order[order.argsort() - back] + len(met) * np.arange(len(habit))[:, None]
    while ((further := source.ravel()[source]) != source).any():
        source = further
    return source
