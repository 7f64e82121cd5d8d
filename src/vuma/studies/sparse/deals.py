"""Dealing games: each game's rules, its true rule, and the order in which rules come to mind."""

from collections.abc import Iterator
from dataclasses import dataclass
from numbers import Integral

import numpy as np
from numpy.typing import NDArray

from vuma.errors import InputError
from vuma.spaces import Space
from vuma.studies.sparse import bitsets
from vuma.studies.sparse.bitsets import Words
from vuma.studies.sparse.limits import size_refusal

BATCH_WORDS = 2**23  # games are played in batches that take about this many words of memory


@dataclass(frozen=True)
class RandomSpace:
    """A new space for every game: each rule says yes to each query with probability `sparsity`."""

    hypotheses: int
    queries: int
    sparsity: float

    def __post_init__(self) -> None:
        if not all(isinstance(n, Integral) and n > 0 for n in (self.hypotheses, self.queries)):
            raise InputError("A random space needs 1 or more hypotheses and queries.")
        if not 0 < self.sparsity < 1:
            raise InputError(f"Sparsity must lie between 0 and 1, but is {self.sparsity}.")
        if refusal := size_refusal(self.hypotheses, self.queries):
            raise InputError(refusal)


@dataclass(frozen=True, eq=False)
class Prior:
    """What it takes to weigh a game's survivors, when its rules are not equally likely."""

    says_yes: NDArray[np.bool_]  # (H, Q), in the space's own order
    probabilities: NDArray[np.float64]  # (H,), in the space's own order
    places: NDArray[np.intp]  # (G, H) the bit that stands for each row in each game


@dataclass(frozen=True, eq=False)
class Deal:
    """G games of H rules and Q queries.

    A game's rules lie in the order in which they come to mind. That order is random, so holding
    the first survivors is the same as replacing each falsified rule by a random survivor.
    """

    hypotheses: int
    sparsity: float
    table: Words  # (W, G, Q) the rules that say yes to each query
    goal: Words  # (W, G) the true rule, and those that no query separates from it
    goal_probability: NDArray[np.float64]  # (G,)
    prior: Prior | None = None


def deal(space: RandomSpace | Space, games: int, rng: np.random.Generator) -> Iterator[Deal]:
    """`games` games on `space`, a batch at a time."""
    if isinstance(space, RandomSpace):
        return _deal_random(space, games, rng)
    return _deal_fixed(space.possible(), games, rng)


def check_size(space: Space) -> None:
    """Refuse a space that is too large for games."""
    if refusal := size_refusal(len(space.hypotheses), len(space.queries)):
        raise InputError(refusal)


def _deal_random(space: RandomSpace, games: int, rng: np.random.Generator) -> Iterator[Deal]:
    rules = space.hypotheses
    for batch in _batches(max(bitsets.words_for(rules), 4), space.queries, games):
        shape = (bitsets.words_for(rules), batch, space.queries)
        table = bitsets.bernoulli(rng, space.sparsity, shape)
        goal = _inseparable_from(rng.integers(rules, size=batch), table, rules)
        yield Deal(rules, space.sparsity, table, goal, bitsets.size(goal, rules) / rules)


def _deal_fixed(space: Space, games: int, rng: np.random.Generator) -> Iterator[Deal]:
    check_size(space)
    rules, queries = len(space.hypotheses), len(space.queries)
    says_yes, probabilities, classes = space.says_yes(), space.probabilities, space.classes()
    by_query, sparsity = np.ascontiguousarray(says_yes.T), space.sparsity()
    class_probability = np.bincount(classes, weights=probabilities).astype(float)
    for batch in _batches(4 * bitsets.words_for(rules), queries, games):  # ordering takes copies
        truth = rng.choice(rules, size=batch, p=probabilities)
        # Sorting by Gumbel noise draws rules without replacement, in proportion to their prior.
        order = np.argsort(-np.log(probabilities) - rng.gumbel(size=(batch, rules)), axis=1)
        yield Deal(
            rules,
            sparsity,
            table=_in_order(by_query, order),
            goal=bitsets.pack(classes[order] == classes[truth, None]),
            goal_probability=class_probability[classes[truth]],
            prior=None if space.prior is None else Prior(says_yes, space.prior, order.argsort(1)),
        )


def _in_order(by_query: NDArray[np.bool_], order: NDArray[np.intp]) -> Words:
    """The table (W, G, Q) of a space (Q, H) whose rules lie in each game's `order` (G, H)."""
    pieces = np.array_split(by_query, min(len(by_query), 16))  # unpacked, they are 8 times the size
    packed = [bitsets.pack(piece.take(order, axis=1)).swapaxes(1, 2) for piece in pieces]
    return np.ascontiguousarray(np.concatenate(packed, axis=2))


def _batches(words: int, queries: int, games: int) -> list[int]:
    """The sizes of the batches, for games that need this many `words` for each query."""
    # With very few queries it is the sets and the order of each game's rules that fill the memory.
    batch = max(1, BATCH_WORDS // (words * max(queries, 64)))
    return [min(batch, games - start) for start in range(0, games, batch)]


def _inseparable_from(truth: NDArray[np.int64], table: Words, rules: int) -> Words:
    """The rules (W, G) that answer every query as rule `truth` (G,) does."""
    word, bit = np.divmod(truth.astype(np.uint64), bitsets.WORD)
    says_yes = (table[word, np.arange(len(truth))] >> bit[:, None]) & 1
    its_answers = -says_yes  # -1 has every bit set
    differ: Words = np.stack([np.bitwise_or.reduce(word ^ its_answers, axis=1) for word in table])
    return ~differ & bitsets.pack(np.ones((1, rules), dtype=bool))
