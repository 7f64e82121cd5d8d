"""The search for a design: population annealing on the grid.

Probabilities are whole numbers of steps throughout, and no move leaves the constraints.
"""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from vuma.beliefs import Floats
from vuma.norms.questions import Norm
from vuma.scoring import merit
from vuma.studies.design.constraints import Constraints, Limits
from vuma.ties import compare

Steps = NDArray[np.int64]
Mask = NDArray[np.bool_]

_TRIES = 3  # moves of each question in a sweep


class Objective(Protocol):
    """What a search wants of C designs, each with E environments of Q questions."""

    population: int  # C
    hot: float  # the first and last temperatures, in points of fitness
    cold: float

    def terms(self, a: Floats, b: Floats) -> Floats:
        """What it needs to know (T, ...) of two questions whose merits are `a` and `b` (K, ...)."""

    def judge(self, merits: Floats, terms: Floats) -> tuple[Mask, Floats]:
        """Which pairs of norms (P, C) each design tells apart, and its fitness (C,).

        `merits` is (K, E, Q, C), and `terms` (T, E, pairs of questions, C).
        """


class Found(NamedTuple):
    """The best design, and what the search learnt on the way about the norms."""

    prior: Floats  # (E, H)
    likelihood: Floats  # (E, Q, H, A)
    separated: Mask  # (P,) the pairs of norms that it tells apart
    record: tuple[int, float]  # how many those are, then its fitness
    separable: Mask  # (P,) pairs of norms that some design told apart
    indifferent: Mask  # (K,) norms that never preferred one question to another


def anneal(
    norms: Sequence[Norm],
    objective: Objective,
    constraints: Constraints,
    sweeps: int,
    random: np.random.Generator,
) -> Found:
    """The fittest of the designs that tell the most pairs of norms apart."""
    designs = _Population(norms, objective, constraints, random)
    temperatures = np.geomspace(objective.hot, objective.cold, sweeps)
    for previous, temperature in zip([objective.hot, *temperatures], temperatures, strict=False):
        designs.resample(1 / temperature - 1 / previous)
        designs.sweep(temperature)
    return Found(*designs.best, designs.record, designs.separable, designs.indifferent)


class _Population:
    """C designs, with the merits and terms that let one question change cheaply."""

    def __init__(
        self,
        norms: Sequence[Norm],
        objective: Objective,
        constraints: Constraints,
        random: np.random.Generator,
    ) -> None:
        self.norms, self.objective = norms, objective
        self.constraints, self.random = constraints, random
        self.steps, self.size = constraints.steps, objective.population
        self.first, self.second = np.triu_indices(constraints.questions, 1)
        self.fixed_prior = constraints.fixed_prior()
        self.limits = constraints.likelihood_limits()

        starts = [self._start() for _ in range(constraints.environments)]
        self.prior = np.array([prior for prior, _ in starts])  # (E, C, H)
        self.likelihood = np.array([likelihood for _, likelihood in starts])  # (E, Q, C, H, A)
        self.merits = np.stack([self._merits(*start) for start in starts], axis=1)
        self.terms = objective.terms(self.merits[:, :, self.first], self.merits[:, :, self.second])
        self.separated, self.fitness = objective.judge(self.merits, self.terms)
        self.separable = np.zeros(len(self.separated), dtype=bool)
        self.indifferent = np.ones(len(norms), dtype=bool)
        self.record = (-1, -np.inf)
        self._remember()

    def _start(self) -> tuple[Floats, Steps]:
        """A random environment for each design."""
        constraints = self.constraints
        # The most even answers meet any floor that is allowed, whatever the prior.
        shape = (constraints.questions, self.size, constraints.hypotheses, 1)
        likelihood = np.tile(self.limits.most_even(self.steps), shape)
        even = self.fixed_prior or np.divide(
            constraints.prior_limits().most_even(self.steps), self.steps
        )
        prior = np.tile(even, (self.size, 1))
        for _ in range(0 if self.fixed_prior else 4 * constraints.hypotheses):
            prior = self._moved_prior(prior, self.steps / 2)
        for question in [*likelihood] * 4 * constraints.answers:
            moved = self._moved(question, self.limits, self.steps, zeros=0)
            allowed = self._above_floor(prior, moved[None])
            question[allowed] = moved[allowed]
        return prior, likelihood

    def resample(self, cooling: float) -> None:
        """Copy the fitter designs over the others, as a fall in temperature calls for."""
        weight = np.exp((self.fitness - self.fitness.max()) * cooling).cumsum()
        kept = np.searchsorted(weight, (np.arange(self.size) + 0.5) / self.size * weight[-1])
        self.prior, self.likelihood = self.prior[:, kept], self.likelihood[:, :, kept]
        self.merits, self.terms = self.merits.take(kept, -1), self.terms.take(kept, -1)
        self.separated, self.fitness = self.separated[:, kept], self.fitness[kept]

    def sweep(self, temperature: float) -> None:
        """In each environment, offer every design moves of each question, and then of the prior."""
        reach = max(0.8 * self.steps * np.sqrt(temperature / self.objective.hot), 4)
        for e, (prior, likelihood) in enumerate(zip(self.prior, self.likelihood, strict=True)):
            for q in np.arange(len(likelihood)).repeat(_TRIES):
                moved = self._moved(likelihood[q], self.limits, reach)
                taken = self._offer(e, slice(q, q + 1), prior, moved[None], temperature)
                likelihood[q, taken] = moved[taken]
            if not self.fixed_prior:
                new = self._moved_prior(prior, max(reach / 4, 2))
                taken = self._offer(e, slice(None), new, likelihood, temperature)
                prior[taken] = new[taken]
        self._remember()

    def _offer(
        self, e: int, questions: slice, prior: Floats, likelihood: Steps, temperature: float
    ) -> Mask:
        """Which designs (C,) take these `questions` for environment `e`, by Metropolis's rule."""
        merits, terms = self.merits[:, e], self.terms[:, e]
        changed = np.zeros(merits.shape[1], dtype=bool)
        changed[questions] = True
        pairs = changed[self.first] | changed[self.second]
        old_merits, old_terms = merits[:, questions].copy(), terms[:, pairs]
        merits[:, questions] = self._merits(prior, likelihood)
        new = self.objective.terms(merits[:, self.first[pairs]], merits[:, self.second[pairs]])
        terms[:, pairs] = new

        separated, fitness = self.objective.judge(self.merits, self.terms)
        allowed = self._above_floor(prior, likelihood)
        luck = temperature * self.random.standard_exponential(self.size)
        taken = allowed & (fitness + luck > self.fitness)
        self.separable |= (allowed & separated).any(axis=1)
        np.copyto(self.fitness, fitness, where=taken)
        np.copyto(self.separated, separated, where=taken)
        np.copyto(merits[:, questions], old_merits, where=~taken)
        terms[:, pairs] = np.where(taken, new, old_terms)
        return taken

    def _remember(self) -> None:
        separated = self.separated.sum(axis=0)
        self.separable |= self.separated.any(axis=1)
        self.indifferent &= ~compare(self.merits[:, :, :1], self.merits).any(axis=(1, 2, 3))
        c = np.lexsort((self.fitness, separated))[-1]
        if (record := (separated[c], self.fitness[c])) > self.record:
            self.record = record
            likelihood = self.likelihood[:, :, c] / self.steps
            self.best = self.prior[:, c].copy(), likelihood, self.separated[:, c].copy()

    def _moved(self, rows: Steps, limits: Limits, reach: float, zeros: float = 0.5) -> Steps:
        """Distributions (C, R, N) with up to about `reach` steps passed between two outcomes.

        Only the share `zeros` of designs may make an outcome impossible. With many answers, every
        question would soon have one, and the diagnosticities would tie at infinity for good.
        """
        designs, each, outcomes = rows.shape
        moved = rows.reshape(-1, outcomes).copy()
        row = np.arange(len(moved))
        taker = self.random.integers(outcomes, size=len(row))
        giver = (taker + self.random.integers(1, outcomes, size=len(row))) % outcomes
        # Sizes of every order: the smallest leave most rows alone, the largest reach the limits.
        size = (0.6 * reach) * (reach * np.sqrt(each / 2)) ** -self.random.random((designs, 1))
        amount = np.rint(size * self.random.standard_normal((designs, each))).astype(int).ravel()
        low, high = np.array(limits)
        has, spare = moved[row, taker], moved[row, giver]
        kept = np.repeat(self.random.random(designs) >= zeros, each)
        amount = amount.clip(
            np.maximum(np.maximum(low[taker], kept & (has > 0)) - has, spare - high[giver]),
            np.minimum(high[taker] - has, spare - np.maximum(low[giver], kept & (spare > 0))),
        )
        moved[row, taker] += amount
        moved[row, giver] -= amount
        return moved.reshape(rows.shape)

    def _moved_prior(self, prior: Floats, reach: float) -> Floats:
        rows = np.rint(prior * self.steps).astype(int)[:, None]
        return self._moved(rows, self.constraints.prior_limits(), reach)[:, 0] / self.steps

    def _above_floor(self, prior: Floats, likelihood: Steps) -> Mask:
        if not self.constraints.answer_floor:
            return np.ones(self.size, dtype=bool)
        probability = np.einsum("ch,qcha->qac", prior, likelihood / self.steps)
        above: Mask = probability.min(axis=(0, 1)) > self.constraints.answer_floor - 1e-12
        return above

    def _merits(self, prior: Floats, likelihood: Steps) -> Floats:
        return merit(prior, likelihood[:, :, None] / self.steps, self.norms)[..., 0]
