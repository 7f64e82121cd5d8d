"""Playing games: every strategy on the same deals, a batch of games at a time."""

import logging
from dataclasses import dataclass
from numbers import Integral
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from vuma import ties
from vuma.defaults import EXPLICIT, SEED
from vuma.errors import InputError, check_type
from vuma.seeds import generator
from vuma.spaces import Space
from vuma.studies.sparse import bitsets
from vuma.studies.sparse.bitsets import Counts, Words
from vuma.studies.sparse.deals import Deal, Prior, RandomSpace, deal
from vuma.studies.sparse.limits import BLOCK
from vuma.studies.sparse.strategies import NAMES, STRATEGIES, View
from vuma.studies.sparse.unasked import Unasked

if TYPE_CHECKING:
    from vuma.studies.sparse.summaries import Games

_PATIENCE = 2  # queries in a row that eliminate nothing, before a search for more of their kind

log = logging.getLogger(__name__)

# A tally (strategy, query, field) holds whole numbers that add up over games, so that no result
# depends on how games were split. For each number of queries, its fields are:
ENDED = 0  # the games that took that many
LEAD_SQUARED = 1  # over those games, (queries - the positive test's queries) squared
SURVIVORS = 2  # the change that this query made to the number of survivors
SURVIVORS_SQUARED = 3  # and to its square
Tally = NDArray[np.int64]


@dataclass(frozen=True)
class Learner:
    """A learner who holds `explicit` surviving rules in mind, and never repeats a query.

    With `skip_useless`, one who holds every survivor also passes over the queries that they all
    answer alike.
    """

    explicit: int = EXPLICIT
    skip_useless: bool = False

    def __post_init__(self) -> None:
        if not (isinstance(self.explicit, Integral) and self.explicit > 0):
            raise InputError(f"A learner holds 1 or more rules, not {self.explicit!r}.")


def play(
    space: RandomSpace | Space,
    learner: Learner | None = None,
    games: int = 10_000,
    seed: int = SEED,
) -> "Games":
    """Play twenty questions with each strategy of Perfors and Navarro (2009), on the same deals.

    Parameters
    ----------
    space
        A space of yes/no questions, or a `RandomSpace`, which is drawn anew for each game.
    learner
        How many rules the player holds in mind. By default `Learner()`.
    games
        How many games each strategy plays.
    seed
        The same seed gives the same result.

    Returns
    -------
    Games
        The tables `summary` and `curves`.

    Examples
    --------
    >>> played = vuma.play(vuma.RandomSpace(128, 50, 0.2), games=200)
    >>> queries = played.summary.set_index("strategy")["mean_queries"]
    >>> bool(queries["positive_test"] < queries["random"] < queries["negative_test"])
    True
    """
    from vuma.studies.sparse.summaries import Games  # needs pandas, which a job of games does not

    check_type("play", space, RandomSpace | Space, "a RandomSpace, or what read_space gives")
    check_type("learner", learner, Learner | None, "a Learner")
    return Games.of(tally_games(space, learner or Learner(), games, seed), space)


def tally_games(
    space: RandomSpace | Space, learner: Learner, games: int, seed: int, start: int = 0
) -> Tally:
    """The tally of `games` games, from game number `start`, which begins a block."""
    if not (isinstance(games, Integral) and games > 0):
        raise InputError(f"The number of games must be a whole number from 1, not {games!r}.")
    if start < 0 or start % BLOCK:
        raise InputError(f"Games start at a multiple of {BLOCK:,}, not at {start}.")
    total = np.zeros((len(NAMES), 1, 4), dtype=np.int64)
    for done in range(0, games, BLOCK):
        block, count = (start + done) // BLOCK, min(BLOCK, games - done)
        # A stream each, so that neither the deals nor a strategy's ties depend on the others.
        rngs = {name: generator(seed, f"sparse {name}", block) for name in NAMES}
        for batch in deal(space, count, generator(seed, "sparse deals", block)):
            total = add(total, _tally(batch, learner, rngs))
        log.info("Played %d of %d games.", done + count, games)
    return total


def add(a: Tally, b: Tally) -> Tally:
    """The tally of two sets of games together. Both are (..., query, field)."""
    longer, shorter = (a.copy(), b) if a.shape[-2] >= b.shape[-2] else (b.copy(), a)
    longer[..., : shorter.shape[-2], :] += shorter
    return longer


def _tally(batch: Deal, learner: Learner, rngs: dict[str, np.random.Generator]) -> Tally:
    played = [play_batch(batch, name, learner, rngs[name]) for name in STRATEGIES]
    played.append(_halve(batch, rngs[NAMES[-1]]))
    positive_test = played[NAMES.index("positive_test")][0]
    longest = max(lengths.max() for lengths, _ in played)
    tally = np.zeros((len(NAMES), longest + 1, 4), dtype=np.int64)
    for rows, (lengths, changes) in zip(tally, played, strict=True):
        np.add.at(rows[:, ENDED], lengths, 1)
        np.add.at(rows[:, LEAD_SQUARED], lengths, (lengths - positive_test) ** 2)
        rows[: len(changes), SURVIVORS:] = changes
    return tally


def _halve(batch: Deal, rng: np.random.Generator) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Games in which every query yields a whole bit. Rounding at random keeps their mean length."""
    bits = -np.log2(batch.goal_probability)
    lengths = np.ceil(bits - rng.random(len(bits))).astype(np.int64).clip(0)
    return lengths, np.zeros((0, 2), dtype=np.int64)


def play_batch(
    batch: Deal, strategy: str, learner: Learner, rng: np.random.Generator
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The length (G,) of each game, and each query's change to the survivor totals (K + 1, 2)."""
    rules, queries, table, goal = batch.hypotheses, batch.table.shape[2], batch.table, batch.goal
    holds_all = strategy == "full_bisection"
    explicit = rules if holds_all else min(learner.explicit, rules)
    games = np.arange(goal.shape[1])
    lengths = np.zeros(len(games), dtype=np.int64)
    alive = bitsets.pack(np.ones((1, rules), dtype=bool)).repeat(len(games), axis=1)
    unasked = Unasked.every_query(queries, len(games))
    survivors, idle = np.full(len(games), rules), np.zeros(len(games), dtype=np.int64)
    changes = np.zeros((2, queries + 1), dtype=np.int64)
    changes[:, 0] = survivors.sum(), survivors @ survivors

    while (going := (alive != goal).any(axis=0)).any():
        # A finished game plays on without effect, until enough have finished to repay a copy.
        if going.mean() < 0.8:
            keep = np.flatnonzero(going)
            going, games, survivors, idle = going[keep], games[keep], survivors[keep], idle[keep]
            goal, alive = goal.take(keep, axis=1), alive.take(keep, axis=1)
            unasked = unasked.of_games(keep)

        held = alive if explicit == rules else bitsets.first(alive, explicit)
        yeses = bitsets.overlap(table, games, held, explicit)
        holding = np.minimum(survivors, explicit).astype(yeses.dtype)
        if not holds_all:
            if (sees_all := holding == survivors).any():
                unasked.set_aside(yeses, holding, sees_all)
            if (stuck := going & ~sees_all & (idle >= _PATIENCE)).any():
                of_all = np.zeros_like(yeses, np.min_scalar_type(rules + 1))
                of_all[:, stuck] = bitsets.overlap(table, games[stuck], alive[:, stuck], rules)
                unasked.set_aside(of_all, survivors, stuck)
            if learner.skip_useless:
                unasked.useless *= ~sees_all

        if holds_all and batch.prior is not None:
            merits = np.pad(_best_splits(batch.prior, alive, games), ((2, 0), (0, 0)))
        else:
            yeses = np.vstack([0 * holding, holding, yeses])  # first, the two useless kinds
            merits = STRATEGIES[strategy](View(yeses, holding, survivors, batch.sparsity))
        asked, wasted = unasked.ask(merits, rng)
        lengths[games] = length = lengths[games] + going * (wasted + 1)

        says_yes = table.reshape(len(table), -1).take(games * queries + asked, axis=1)
        alive &= np.where((says_yes & goal).any(axis=0), says_yes, ~says_yes)
        before, survivors = survivors, bitsets.size(alive, rules).astype(np.int64)
        idle = (idle + 1) * (survivors == before)
        np.add.at(changes[0], length, survivors - before)
        np.add.at(changes[1], length, survivors**2 - before**2)
    return lengths, changes.T[: lengths.max() + 1]


def _best_splits(prior: Prior, alive: Words, games: NDArray[np.intp]) -> Counts:
    """1 for the queries (Q, G) that come nearest to halving the survivors' probability."""
    alive_rows = np.take_along_axis(
        bitsets.unpack(alive, len(prior.probabilities)), prior.places[games], axis=1
    )
    rows = alive_rows.any(axis=0)
    mass, says_yes = alive_rows[:, rows] * prior.probabilities[rows], prior.says_yes[rows]
    # Both sides are summed, since a subtraction would lose a tiny one.
    lighter = np.minimum(mass @ says_yes, mass @ ~says_yes)
    return ties.best(lighter).T.astype(np.uint8, order="C")
