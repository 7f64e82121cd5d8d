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

from vuma.behaviour.blocks import Block, distinct_rows, earlier
from vuma.behaviour.evidence import HABITS
from vuma.behaviour.groups import Groups
from vuma.behaviour.kinds import Kind
from vuma.behaviour.noise import Followers, Indices, NoiseModel
from vuma.behaviour.trials import firsts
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
    studies, people = int(sample.study.max()) + 1, len(sample.study)
    sizes = [width and kind.shares(np.ones((1, width))).shape[1] for width in sample.widths]
    starts = np.cumsum([0, *sizes])
    totals = np.zeros((replicates + 1, studies, starts[-1] + len(groups.distinct)))
    on_offer = np.zeros((len(sizes), people))
    for block in sample.blocks:
        on_offer[block.offer] += np.bincount(block.person, minlength=people)

    def count(block: Block, rankings: Floats, rounds: slice) -> None:
        """Add the `rankings` (R T, Q) of these rounds, so that each person counts once."""
        times = len(rankings) // len(block.trial)
        situation, person = np.tile(block.situation, times), np.tile(block.person, times)
        first, case = _cases(situation, rankings)
        row = np.arange(times).repeat(len(block.trial)) * studies + sample.study[person]
        situation, rankings = situation[first], rankings[first]
        whole = np.full((len(first), sample.widths[block.offer]), np.inf)
        np.put_along_axis(whole, block.shown[situation], rankings, axis=1)
        predicted = kind.predict(block.usefulness[:, groups.distinct])[situation]
        for cells, values, trials in (
            (
                slice(*starts[block.offer : block.offer + 2]),
                kind.shares(whole),
                on_offer[block.offer],
            ),
            (slice(starts[-1], None), kind.matches(rankings[:, None], predicted), on_offer.sum(0)),
        ):
            weights = csr_array((1 / trials[person], (row, case)), (times * studies, len(first)))
            totals[rounds, :, cells] += (weights @ values).reshape(times, studies, -1)

    for block in sample.blocks:
        count(block, block.rankings[block.response], slice(1))
    batch = max(1, _WORK // max(b.trial.size * b.shown.shape[1] for b in sample.blocks))
    for done in range(1, replicates + 1, batch):
        rounds = slice(done, min(done + batch, replicates + 1))
        habit, level, norm = _new_people(rng, population, like, rounds.stop - done)
        norm = np.append(groups.followed, -1)[norm]
        for block in sample.blocks:
            situation = np.tile(block.situation, len(norm))
            who = Followers(
                situation, norm[:, block.person].ravel(), level[:, block.person].ravel()
            )
            real = np.tile(block.response, len(norm))
            rankings = kind.simulate(rng, noise, block.usefulness, who, block.rankings, real)
            if habit.any():
                rankings = rankings[_copied(rng, block, habit[:, block.person]).ravel()]
            count(block, rankings, rounds)

    asked = [np.bincount(sample.study, each > 0, studies) for each in (*on_offer, on_offer.sum(0))]
    heads = np.repeat(asked, [*sizes, len(groups.distinct)], axis=0).T
    totals /= np.where(heads > 0, heads, np.nan)
    return Fit(totals[0], totals[1:])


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


def _cases(situation: Indices, rankings: Floats) -> tuple[Indices, Indices]:
    """`distinct_rows` of situations and rankings together, by whole numbers where those suffice."""
    base = 2 * rankings.shape[1] + 1
    if base ** rankings.shape[1] * (int(situation.max()) + 1) > 2**53:
        return distinct_rows(np.column_stack([situation, rankings]).astype(np.float32))
    digits = float(base) ** np.arange(rankings.shape[1] + 1)
    case = pd.factorize((2 * rankings @ digits[:-1] + situation * digits[-1]).astype(np.int64))[0]
    return firsts(case), case
