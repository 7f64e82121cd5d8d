"""The search for a design: population annealing on the grid.

Probabilities are whole numbers of steps throughout, and no move leaves the constraints.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vuma.beliefs import Floats
from vuma.norms.questions import Norm
from vuma.scoring import merit
from vuma.studies.design.constraints import Constraints, Limits
from vuma.studies.design.separation import disagreements
from vuma.studies.preference import PreferenceScale
from vuma.ties import compare

Steps = NDArray[np.int64]

POPULATION = 512
_HOT, _COLD = 8.0, 0.01  # temperatures, in points of DStr
_TRIES = 3  # moves of each question in a sweep
_UNSEPARATED = 20  # the cost of each pair of norms that a design does not separate at all


class Found(NamedTuple):
    """The best design, and what the search learnt on the way about the norms."""

    prior: Floats  # (H,)
    likelihood: Floats  # (Q, H, A)
    record: tuple[int, float]  # the pairs of norms that it separates, then its fitness
    separable: NDArray[np.bool_]  # (P,) pairs of norms that some design separated
    indifferent: NDArray[np.bool_]  # (K,) norms that never preferred one question to another


def anneal(
    norms: Sequence[Norm],
    scales: Sequence[PreferenceScale],
    constraints: Constraints,
    sweeps: int,
    random: np.random.Generator,
) -> Found:
    """The design that separates the most pairs of norms, and the weakest of them furthest."""
    designs = _Population(norms, scales, constraints, random)
    temperatures = np.geomspace(_HOT, _COLD, sweeps)
    for previous, temperature in zip([_HOT, *temperatures], temperatures, strict=False):
        designs.resample(1 / temperature - 1 / previous)
        designs.sweep(temperature)
    return Found(*designs.best, designs.record, designs.separable, designs.indifferent)


def _fitness(separations: Floats) -> Floats:
    """The score (C,) of separations (P, C), with a way uphill where that score is 0 or flat."""
    unseparated = separations == 0
    weakest = np.where(unseparated, separations.max(axis=0), separations).min(axis=0)
    missing = unseparated.sum(axis=0)
    # Among designs with the same weakest pair, the one that serves the other pairs best.
    others = 1e-3 * np.log1p(separations).mean(axis=0)
    fitness: Floats = weakest + others - _UNSEPARATED * missing
    return fitness


class _Population:
    """C designs, with the merits and disagreements that let one question change cheaply."""

    def __init__(
        self,
        norms: Sequence[Norm],
        scales: Sequence[PreferenceScale],
        constraints: Constraints,
        random: np.random.Generator,
    ) -> None:
        self.norms, self.scales, self.constraints, self.random = norms, scales, constraints, random
        self.steps = constraints.steps
        self.first, self.second = np.triu_indices(constraints.questions, 1)
        self.fixed_prior = constraints.fixed_prior()
        self.limits = constraints.likelihood_limits()

        # The most even answers meet any floor that is allowed, whatever the prior.
        shape = (constraints.questions, POPULATION, constraints.hypotheses, 1)
        self.likelihood = np.tile(self.limits.most_even(self.steps), shape)  # (Q, C, H, A)
        even = self.fixed_prior or np.divide(
            constraints.prior_limits().most_even(self.steps), self.steps
        )
        self.prior = np.tile(even, (POPULATION, 1))  # (C, H)
        for _ in range(0 if self.fixed_prior else 4 * constraints.hypotheses):
            self.prior = self._moved_prior(self.steps / 2)
        for question in [*self.likelihood] * 4 * constraints.answers:
            moved = self._moved(question, self.limits, self.steps, zeros=0)
            allowed = self._above_floor(self.prior, moved[None])
            question[allowed] = moved[allowed]

        self.merits = self._merits(self.prior, self.likelihood)  # (K, Q, C)
        self.dstr = self._all_disagreements(self.merits)  # (P, pairs of questions, C)
        self.fitness = _fitness(self.dstr.max(axis=1))
        self.separable = np.zeros(len(self.dstr), dtype=bool)
        self.indifferent = np.ones(len(norms), dtype=bool)
        self.record = (-1, -np.inf)
        self._remember(self.dstr.max(axis=1))

    def resample(self, cooling: float) -> None:
        """Copy the fitter designs over the others, as a fall in temperature calls for."""
        weight = np.exp((self.fitness - self.fitness.max()) * cooling).cumsum()
        kept = np.searchsorted(weight, (np.arange(POPULATION) + 0.5) / POPULATION * weight[-1])
        self.prior, self.likelihood = self.prior[kept], self.likelihood[:, kept]
        self.merits, self.dstr = self.merits.take(kept, -1), self.dstr.take(kept, -1)
        self.fitness = self.fitness[kept]

    def sweep(self, temperature: float) -> None:
        """Offer every design moves of each question, and then of its prior."""
        reach = max(0.8 * self.steps * np.sqrt(temperature / _HOT), 4)
        for q in range(len(self.likelihood)):
            involved = (self.first == q) | (self.second == q)
            without = self.dstr[:, ~involved].max(axis=1, initial=0)
            rivals = np.delete(self.merits, q, axis=1)
            dstr = self.dstr[:, involved]
            for _ in range(_TRIES):
                moved = self._moved(self.likelihood[q], self.limits, reach)[None]
                merits = self._merits(self.prior, moved)
                new = disagreements(self.scales, merits, rivals)
                separations = np.maximum(without, new.max(axis=1))
                taken = self._accept(separations, self._above_floor(self.prior, moved), temperature)
                self.likelihood[q, taken] = moved[0, taken]
                self.merits[:, q, taken] = merits[:, 0, taken]
                dstr = np.where(taken, new, dstr)
            self.dstr[:, involved] = dstr
        if not self.fixed_prior:
            prior = self._moved_prior(max(reach / 4, 2))
            merits = self._merits(prior, self.likelihood)
            new = self._all_disagreements(merits)
            allowed = self._above_floor(prior, self.likelihood)
            taken = self._accept(new.max(axis=1), allowed, temperature)
            self.prior[taken] = prior[taken]
            np.copyto(self.merits, merits, where=taken)
            np.copyto(self.dstr, new, where=taken)
        self._remember(self.dstr.max(axis=1))

    def _accept(
        self, separations: Floats, allowed: NDArray[np.bool_], temperature: float
    ) -> NDArray[np.bool_]:
        """Which moves (C,) Metropolis's rule takes."""
        fitness = _fitness(separations)
        luck = temperature * self.random.standard_exponential(POPULATION)
        taken = allowed & (fitness + luck > self.fitness)
        self.fitness = np.where(taken, fitness, self.fitness)
        self.separable |= (allowed & (separations > 0)).any(axis=1)
        return taken

    def _remember(self, separations: Floats) -> None:
        separated = (separations > 0).sum(axis=0)
        self.separable |= separations.any(axis=1)
        self.indifferent &= ~compare(self.merits[:, :1], self.merits).any(axis=(1, 2))
        c = np.lexsort((self.fitness, separated))[-1]
        if (record := (separated[c], self.fitness[c])) > self.record:
            self.record = record
            self.best = self.prior[c].copy(), self.likelihood[:, c] / self.steps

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

    def _moved_prior(self, reach: float) -> Floats:
        rows = np.rint(self.prior * self.steps).astype(int)[:, None]
        return self._moved(rows, self.constraints.prior_limits(), reach)[:, 0] / self.steps

    def _above_floor(self, prior: Floats, likelihood: Steps) -> NDArray[np.bool_]:
        if not self.constraints.answer_floor:
            return np.ones(POPULATION, dtype=bool)
        probability = np.einsum("ch,qcha->qac", prior, likelihood / self.steps)
        above: NDArray[np.bool_] = (
            probability.min(axis=(0, 1)) > self.constraints.answer_floor - 1e-12
        )
        return above

    def _merits(self, prior: Floats, likelihood: Steps) -> Floats:
        return merit(prior, likelihood[:, :, None] / self.steps, self.norms)[..., 0]

    def _all_disagreements(self, merits: Floats) -> Floats:
        return disagreements(self.scales, merits[:, self.first], merits[:, self.second])
