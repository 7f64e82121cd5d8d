"""Twenty questions on a space, with sets of hypotheses as the bits of an integer."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from vuma.beliefs import Floats, Payoffs, yes_is_second
from vuma.errors import InputError
from vuma.spaces import Space
from vuma.studies.planning.bounds import Prices, equal_huffman, huffman, sparse_depths

MAX_ROWS = 10_000
MAX_CELLS = 10_000_000  # rows x questions x the most answers


class SpaceGame:
    """Ask until no question separates the survivors, at the least expected cost.

    Rows that no question separates form one class, and a state has a bit per surviving class.
    `costs` has a positive number for each question; without it every question costs 1.
    """

    payoffs: Payoffs | None = None

    def __init__(self, space: Space, costs: Mapping[str, float] | None = None) -> None:
        self.space = space = space.possible()
        self.questions = space.questions
        self.turned = yes_is_second(space.answers)
        self.shape = _checked_shape(space)
        self.costs = _checked_costs(space.questions, costs)
        self._classes = space.classes()
        self._row_weights = np.ones(len(self._classes)) if space.prior is None else space.prior
        weights = np.bincount(self._classes, self._row_weights)
        self.total = float(weights.sum())
        self.root = (1 << len(weights)) - 1
        self.state_bytes = len(weights) // 7 + 1

        self._codes = space.codes[np.unique(self._classes, return_index=True)[1]]
        self._answers = [
            [bits for code in range(len(answers)) if (bits := _bits(column == code))]
            for column, answers in zip(self._codes.T, space.answers, strict=True)
        ]
        by_cost = sorted(range(len(self.costs)), key=self.costs.__getitem__)
        self._useful = [(q, self._answers[q]) for q in by_cost if len(self._answers[q]) > 1]
        self._prices = Prices((self.costs[q], len(parts)) for q, parts in self._useful)
        self._plain = len(set(self.costs)) == 1 and self._prices.answers == 2

        # Two sets have one Huffman cost if they share their size and their unusual weights.
        self._weights: list[float] = weights.tolist()
        self._lightest = min(self._weights)
        self._usual = Counter(self._weights).most_common(1)[0][0]
        self._unusual = _bits(weights != self._usual)
        self._huffman = lru_cache(50_000_000 // (400 + self.state_bytes))(self._new_huffman)

    def entropy(self) -> float:
        """The bits that it takes to name the true class."""
        shares = np.array(self._weights) / self.total
        return float(-(shares * np.log2(shares)).sum()) + 0.0

    def entropy_bound(self) -> float:
        """The fewest questions that could carry `entropy`: one of A answers has log2(A) bits."""
        bits = sorted((math.log2(len(parts)) for _, parts in self._useful), reverse=True)
        return float(np.interp(self.entropy(), np.cumsum([0, *bits]), np.arange(len(bits) + 1)))

    def over(self, state: int) -> bool:
        return not state & (state - 1)

    def ask(self, state: int, question: int) -> tuple[float, list[int]]:
        parts = [part for answer in self._answers[question] if (part := state & answer)]
        return self.costs[question] * self._code(state)[0], parts

    def answer(self, state: int, question: int) -> str:
        code: int = self._codes[state.bit_length() - 1, question]
        return self.space.answers[question][code]

    def weights(self, state: int) -> Floats:
        return self._row_weights[self._rows(state)]

    def guess(self, state: int) -> str:
        return "; ".join(self.space.hypotheses[row] for row in self._rows(state))

    def candidates(self, state: int, yes_matters: bool = False) -> list[int]:
        splits = self._splits(state)
        if len(splits) == 1 and not yes_matters:
            return [question for question, _ in splits]
        # Equal splits all stay, since a user's norm may care which answer is which.
        return [q for q, answers in self._useful if all(state & part != state for part in answers)]

    def likelihood(self, state: int, questions: Sequence[int]) -> Floats:
        codes = self.space.codes[np.ix_(self._rows(state), np.array(questions))].T
        tables: Floats = np.equal.outer(codes, np.arange(self.shape[1])).astype(float)
        return tables

    def stop(self, state: int) -> float:
        return 0.0 if self.over(state) else math.inf

    def floor(self, state: int) -> float:
        code = self._code(state)
        return self.costs[0] * code[1] if self._plain else self._prices.floor(*code)

    def options(self, state: int) -> list[tuple[float, int]]:
        splits = self._splits(state)
        mass, code = self._code(state)[0], self._code
        if self._plain:
            # Huffman's bound is weak in a sparse space, whose questions cannot halve a set.
            size = state.bit_count()
            sizes = [a.bit_count() for _, (a, _) in splits]
            most = max(min(part, size - part) for part in sizes)
            bounds = []
            for (_, (a, b)), part in zip(splits, sizes, strict=True):
                depths = sparse_depths(part, most) + sparse_depths(size - part, most)
                below = max(code(a)[1] + code(b)[1], self._lightest * depths)
                bounds.append(self.costs[0] * (mass + below))
        else:
            # Only the questions that split this state are of use below it.
            prices = Prices((self.costs[q], len(parts)) for q, parts in splits)
            bounds = [
                self.costs[q] * mass + sum([prices.floor(*code(part), used) for part in parts])
                for used, (q, parts) in enumerate(splits)
            ]
        # Among equal bounds, the most even split is the likeliest to meet its bound.
        ranked = sorted(
            (bound, max(map(int.bit_count, parts)), question)
            for bound, (question, parts) in zip(bounds, splits, strict=True)
        )
        return [(bound, question) for bound, _, question in ranked]

    def effort(self, state: int) -> int:
        each = self.shape[1] + self.state_bytes // 200
        if state & self._unusual:
            each += state.bit_count()  # for a Huffman code of each part
        return 1 + len(self._useful) * each // 200

    def _splits(self, state: int) -> list[tuple[int, Sequence[int]]]:
        """Each way to split the state: the cheapest question that does so, and the parts."""
        seen: set[int | frozenset[int]] = {0, state, frozenset([state])}
        splits: list[tuple[int, Sequence[int]]] = []
        for question, answers in self._useful:
            if len(answers) == 2:  # nearly all of a search's time is spent here
                if (part := state & answers[0]) not in seen:
                    seen.update(parts := (part, state ^ part))
                    splits.append((question, parts))
            else:
                many = [part for answer in answers if (part := state & answer)]
                if (many[0] if len(many) == 2 else frozenset(many)) not in seen:
                    seen.update(many if len(many) == 2 else [frozenset(many)])
                    splits.append((question, many))
        return splits

    def _code(self, state: int) -> tuple[float, float, float]:
        """The state's weight, and its Huffman cost with two answers and with the most answers."""
        return self._huffman(state.bit_count(), state & self._unusual)

    def _new_huffman(self, size: int, unusual: int) -> tuple[float, float, float]:
        weights = [self._usual] * (size - unusual.bit_count())
        binary = None if unusual else self._usual * equal_huffman(size)
        while unusual:
            top = unusual.bit_length() - 1
            weights.append(self._weights[top])
            unusual ^= 1 << top
        binary = huffman(weights) if binary is None else binary
        most = self._prices.answers
        return sum(weights), binary, binary if most == 2 else huffman(weights, most)

    def _rows(self, state: int) -> NDArray[np.intp]:
        packed = np.frombuffer(state.to_bytes(self.state_bytes, "little"), np.uint8)
        return np.flatnonzero(np.unpackbits(packed, bitorder="little")[self._classes])


def _bits(members: NDArray[np.bool_]) -> int:
    return int.from_bytes(np.packbits(members, bitorder="little").tobytes(), "little")


def _checked_shape(space: Space) -> tuple[int, int]:
    """The number of hypotheses, and the most answers to a question."""
    rows, questions = space.codes.shape
    answers = max(map(len, space.answers))
    if rows > MAX_ROWS or rows * questions * answers > MAX_CELLS:
        raise InputError(
            f"Plans take a space of up to {MAX_ROWS:,} rows, and up to {MAX_CELLS:,} rows x "
            f"questions x answers. This one has {rows:,} x {questions:,} x {answers:,}."
        )
    return rows, answers


def _checked_costs(questions: Sequence[str], costs: Mapping[str, float] | None) -> list[float]:
    if costs is None:
        return [1.0] * len(questions)
    _refuse("The space has no such question, so it can have no cost", costs.keys() - set(questions))
    _refuse("Every question needs a cost, and these have none", set(questions) - costs.keys())
    _refuse(
        "A cost is a finite number above 0, unlike those of",
        [question for question in questions if not 0 < costs[question] < math.inf],
    )
    return [float(costs[question]) for question in questions]


def _refuse(reason: str, questions: Iterable[str]) -> None:
    if names := sorted(questions):
        raise InputError(f"{reason}: {', '.join(names[:20])}.")
