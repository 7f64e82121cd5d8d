"""What a noise model is: usefulness in; the probability of responses, and simulated ones, out.

`noise` means the same in every model: 1 minus the expected Kendall correlation of a follower's
ranking with the norm's. So 0 follows the norm without fail, and 1 is random.
"""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from vuma.beliefs import Floats, as_floats
from vuma.errors import InputError

Indices = NDArray[np.intp]

# Densest near 0, where a little noise already changes a choice among many questions.
# Anyone noisier than the last is as good as a random responder.
LEVELS = 0.75 * np.linspace(0, 1, 21) ** 2


class Followers(NamedTuple):
    """Who gives each of n simulated responses. Every array is (n,)."""

    situation: Indices
    norm: Indices  # -1 responds at random
    level: Indices

    def see(self, values: Floats) -> Floats:
        """Each one's own row (n, Q) of `values` (S, K, Q), which is flat for a random responder."""
        seen: Floats = np.pad(values, ((0, 0), (0, 1), (0, 0)))[self.situation, self.norm]
        return seen


class NoiseModel(ABC):
    """How followers of K norms respond, at each of L `levels` of noise.

    Usefulness is (S, K, Q), for S situations with Q questions each. It may be infinite, negative
    or all equal.
    """

    name: str

    def __init__(self, levels: ArrayLike = LEVELS) -> None:
        self.levels = np.atleast_1d(as_floats(levels, "noise"))
        if not ((self.levels >= 0) & (self.levels <= 1)).all():
            raise InputError("The noise must be from 0, for none, to 1, for random responses.")

    @abstractmethod
    def log_rankings(self, usefulness: Floats, rankings: Floats) -> Floats:
        """ln P (n, K, L) of mid-ranks (n, Q) in one situation, whose `usefulness` is (K, Q).

        A ranking with ties has the total probability of the orderings that fit it.
        """

    @abstractmethod
    def log_choices(self, usefulness: Floats, situation: Indices, chosen: Indices) -> Floats:
        """ln P (n, K, L) that the `chosen` (n,) question comes first in each `situation` (n,)."""

    @abstractmethod
    def order(self, rng: np.random.Generator, usefulness: Floats, who: Followers) -> Indices:
        """The place (n, Q), from 0, that each follower gives each question."""

    @abstractmethod
    def choose(self, rng: np.random.Generator, usefulness: Floats, who: Followers) -> Indices:
        """The question (n,) that each follower puts first."""

    def temperatures(self, norms: int) -> Floats:
        """The temperature (K, L) of each norm and level, if the model has such a thing."""
        return np.full((norms, len(self.levels)), np.nan)


def log_chance(rankings: Floats) -> Floats:
    """ln P(a random ordering fits each ranking (..., Q)): the random responder's likelihood."""
    log_count = np.log(np.arange(1, rankings.shape[-1] + 1))
    chance: Floats = log_count[place_in_tie(rankings)].sum(-1) - log_count.sum()
    return chance


def place_in_tie(ranks: Floats) -> Indices:
    """For each row (..., Q) in ascending order, how many equal entries come before each entry."""
    rising = np.sort(ranks)
    place = np.arange(ranks.shape[-1])
    starts = np.where(np.diff(rising, prepend=-np.inf) > 0, place, 0)
    return place - np.maximum.accumulate(starts, axis=-1)
