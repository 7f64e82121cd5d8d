"""How likely each person's responses are, under each norm and each style of responding.

People have the population's `typical` noise, but for an `atypical` share, whose own noise may be
at any level. One response cannot tell a person's noise; many trials do, and then it is their own.

Someone who meets a stimulus again may repeat an earlier response out of habit. That is a Polya
urn: with a habit h, the second response copies the first with probability h.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from vuma.behaviour.blocks import Block, add_up, distinct_rows, earlier
from vuma.behaviour.kinds import Kind
from vuma.behaviour.noise import Indices, NoiseModel, log_chance
from vuma.beliefs import Floats

HABITS = np.array([0, 1 / 3, 0.99])

_ALL_TYPICAL = 0.8  # the prior probability that nobody is atypical
_NO_HABITS = 0.5  # and that nobody has a habit
_IMPOSSIBLE = -10_000  # a floor under a trial's log likelihood ratio
_NEGLIGIBLE = -70  # and under a person's, beside their best: single precision ends there

Singles = NDArray[np.float32]


@dataclass(frozen=True)
class Style:
    """How E populations respond, whichever norm they follow."""

    typical: Floats  # (E,) from 0 to 1 across the levels of noise
    atypical: Floats  # (E,)
    habits: Floats  # (H, E) the share with each of HABITS; H is 1 if nobody met a stimulus twice

    @classmethod
    def at(cls, quantiles: Floats) -> Self:
        """The style at these quantiles (E, 2), or (E, 4) with habits, of its priors."""

        def mostly_none(quantile: Floats, none: float) -> Floats:
            return np.maximum(quantile - none, 0) / (1 - none)

        typical, atypical, *rest = quantiles.T
        habits = np.ones((1, len(quantiles)))
        if rest:
            some = mostly_none(rest[0], _NO_HABITS)
            habits = np.array([1 - some, some * (1 - rest[1]), some * rest[1]])
        return cls(typical, mostly_none(atypical, _ALL_TYPICAL), habits)

    @staticmethod
    def matter(quantiles: Floats) -> NDArray[np.bool_]:
        """Which of the `quantiles` (..., 2 or 4) would change the style if they moved a little."""
        matter = quantiles > np.array([0, _ALL_TYPICAL, _NO_HABITS, 0])[: quantiles.shape[-1]]
        matter[..., 3:] = matter[..., 2:3]
        return matter

    def between(self, levels: int) -> tuple[Indices, Floats]:
        """The level (E,) below the typical noise, and the weight (E,) of the one above."""
        place = self.typical * (levels - 1)
        below = np.minimum(place.astype(np.intp), levels - 2)
        return below, place - below

    def weights(self, levels: int) -> Floats:
        """The share (E, L) of people at each level of noise."""
        apart = np.abs(np.arange(levels) - self.typical[:, None] * (levels - 1))
        atypical = self.atypical[:, None]
        weights: Floats = (1 - atypical) * np.maximum(1 - apart, 0) + atypical / levels
        return weights


@dataclass(frozen=True)
class Evidence:
    """The likelihood of U patterns of responses under C norms and, last, at random."""

    log_ratio: Singles  # (H, L, U, C + 1) against a random responder without habits
    pattern: Indices  # (N,) each person's

    @staticmethod
    def joined(parts: Sequence["Evidence"]) -> "Evidence":
        """The people of all `parts`, one after the other."""
        if len(parts) == 1:
            return parts[0]
        before = np.cumsum([0, *(part.log_ratio.shape[2] for part in parts)])
        return Evidence(
            np.concatenate([part.log_ratio for part in parts], axis=2),
            np.concatenate([part.pattern + before[n] for n, part in enumerate(parts)]),
        )

    @cached_property
    def best(self) -> Singles:
        """Each pattern's largest log ratio (U,). `at` divides its likelihoods by that."""
        best: Singles = self.log_ratio.max(axis=(0, 1, 3))
        return best

    @cached_property
    def scaled(self) -> Singles:
        """(H, L + 1, U, C + 1): the likelihood at each level and, last, at any."""
        habits, levels, *rest = self.log_ratio.shape
        table = np.empty((habits, levels + 1, *rest), np.float32)
        by_level = np.subtract(self.log_ratio, self.best[:, None], out=table[:, :-1])
        np.exp(np.maximum(by_level, _NEGLIGIBLE, out=by_level), out=by_level)
        table[:, -1] = by_level.mean(1)
        return table

    def at(self, style: Style, patterns: Indices) -> Singles:
        """The likelihood (E, P, C + 1) of `patterns` (E, P) in each population's `style`."""
        habits, levels, size, columns = self.scaled.shape
        below, above = style.between(levels - 1)
        typical = 1 - style.atypical
        level = np.column_stack([below, below + 1, np.full(len(below), levels - 1)])
        weight = np.column_stack([typical * (1 - above), typical * above, style.atypical])
        level = (level[:, None] + levels * np.arange(habits)[:, None]).reshape(len(level), -1)
        weight = (weight[:, None] * style.habits.T[..., None]).astype(np.float32)
        parts = self.scaled.reshape(-1, columns).take(
            level[..., None] * size + patterns[:, None], 0
        )
        mixed: Singles = weight.reshape(len(level), 1, -1) @ parts.reshape(*level.shape, -1)
        return mixed.reshape(*patterns.shape, columns)

    def own(self, style: Style, levels: Floats) -> tuple[Floats, Floats]:
        """Each pattern's log ratio and expected noise, both (U, C + 1), in the mean of `style`."""
        with np.errstate(divide="ignore"):
            prior = np.log(np.outer(style.habits.mean(1), style.weights(len(levels)).mean(0)))
        most = np.full(self.log_ratio.shape[2:], -np.inf)
        for place, weight in np.ndenumerate(prior):
            most = np.maximum(most, self.log_ratio[place] + weight)
        total, noise = np.zeros(most.shape), np.zeros(most.shape)
        for place, weight in np.ndenumerate(prior):
            total += (part := np.exp(self.log_ratio[place] + weight - most))
            noise += part * levels[place[1]]
        return most + np.log(total), noise / total


class Weighing:
    """The evidence of N people for K norms under one noise model, gathered a block at a time."""

    def __init__(self, kind: Kind, noise: NoiseModel, people: int, norms: int) -> None:
        self.kind, self.noise = kind, noise
        # Without a habit and, once a stimulus is met twice, what each habit adds to that.
        self._totals = [np.zeros((people, norms + 1, len(noise.levels)), np.float32)]

    def add(self, block: Block) -> Self:
        meeting = block.meetings()
        met = same = np.zeros(len(meeting), dtype=np.intp)
        if meeting.max() + 1 < len(meeting):
            met, same = earlier(meeting), earlier(meeting * len(block.rankings) + block.response)
            self._totals += [np.zeros_like(self._totals[0]) for _ in HABITS[len(self._totals) :]]
        afresh, *by_habit = self._totals
        for here, part in block.slices(afresh[0].size // (8 if self.kind.single else 1) + 1):
            case, situation, response = part.cases()
            rankings = part.rankings[response]
            log_p = self.kind.log_likelihood(self.noise, part.usefulness, situation, rankings)
            chance = log_chance(part.rankings)[response, None, None]
            ratio = np.pad(np.maximum(log_p - chance, _IMPOSSIBLE), ((0, 0), (0, 1), (0, 0)))
            add_up(afresh, part.person, case, ratio)
            if (again := np.flatnonzero(met[here])).size:
                urns = np.column_stack([case, met[here], same[here]])[again]
                first, urn = distinct_rows(urns)
                log_p = (ratio + chance)[urns[first, 0]]
                for total, habit in zip(by_habit, HABITS[1:], strict=True):
                    add_up(total, part.person[again], urn, _urn(habit, log_p, *urns[first, 1:].T))
        return self

    def evidence(self, norms: Indices) -> Evidence:
        """The evidence for these `norms` (C,). It uses up the totals, to spare memory."""
        columns, totals = np.append(norms, -1), self._totals
        # Three levels of noise tell patterns apart as well as all do.
        keys = np.hstack([total[..., [0, 7, -1]][:, columns] for total in totals])
        first, pattern = distinct_rows(keys.reshape(len(keys), -1))
        table = np.empty((len(totals), len(self.noise.levels), len(first), len(columns)), "f4")
        while totals:
            own = totals.pop()[first[:, None], columns]
            table[len(totals)] = own.transpose(2, 0, 1)
        table[1:] += table[0]
        return Evidence(table, pattern)


def _urn(habit: float, log_p: Floats, met: Indices, same: Indices) -> Floats:
    """What a habit adds to `log_p` (n, C, L), after `met` trials of which `same` went this way."""
    with np.errstate(divide="ignore"):
        copied = np.log(habit * same)[:, None, None] - log_p
    change: Floats = np.logaddexp(np.log(1 - habit), copied)
    return change - np.log(1 - habit + habit * met)[:, None, None]
