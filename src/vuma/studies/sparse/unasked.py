"""Choosing among the queries that are still unasked, with ties broken at random.

A query that all survivors answer alike is useless for good, but a learner may ask hundreds of
them. Those that are set aside are only counted, and a whole run of them is asked in one move.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from vuma.studies.sparse import bitsets
from vuma.studies.sparse.bitsets import Counts


@dataclass(eq=False)
class Unasked:
    """The queries that each of G games has yet to ask."""

    listed: Counts  # (Q, G) 1 for those that are not set aside
    useless: NDArray[np.int64]  # (2, G) how many are: all survivors say no to them, or all say yes

    @classmethod
    def every_query(cls, queries: int, games: int) -> "Unasked":
        return cls(
            bitsets.laid_out(np.ones((queries, games), np.uint8)), np.zeros((2, games), np.int64)
        )

    def of_games(self, games: NDArray[np.intp]) -> "Unasked":
        return Unasked(bitsets.laid_out(self.listed[:, games]), self.useless.take(games, axis=1))

    def set_aside(self, yeses: Counts, survivors: Counts, known: NDArray[np.bool_]) -> None:
        """Do so in the games (G,) for which the `yeses` (Q, G) of all survivors are `known`."""
        listed = self.listed & known.view(np.uint8)
        for count, alike in zip(self.useless, (0, survivors.astype(yeses.dtype)), strict=True):
            found = (yeses == alike).view(np.uint8) & listed
            count += found.sum(axis=0, dtype=np.min_scalar_type(len(yeses)))
            self.listed -= found

    def ask(
        self, merits: Counts, rng: np.random.Generator
    ) -> tuple[NDArray[np.intp], NDArray[np.int64]]:
        """Each game's best listed query (G,), and how many useless ones (G,) it asks before that.

        `merits` (2 + Q, G) are those of the two kinds of useless query, and then of each query.
        """
        merits = merits + 1
        offered = merits[2:] * self.listed
        top = offered.max(axis=0)
        asked, rivals = bitsets.one_of(offered == top, rng.random(len(top)))
        self.listed[asked, np.arange(len(asked))] = 0

        wasted = self.useless * (merits[:2] > top)
        # Let tied queries come up at uniformly random times: `earliest` is the first listed one's.
        kind, game = np.divmod(np.flatnonzero((merits[:2] == top) & (self.useless > 0)), len(top))
        if game.size:
            earliest = 1 - rng.random(len(top))[game] ** (1 / rivals[game])
            wasted[kind, game] = rng.binomial(self.useless[kind, game], earliest)
        self.useless -= wasted
        return asked, wasted[0] + wasted[1]
