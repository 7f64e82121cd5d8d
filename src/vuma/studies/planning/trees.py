"""Games of asking questions, and the trees that are plans for them."""

import math
from collections.abc import Callable, Hashable, Sequence
from typing import Generic, NamedTuple, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from vuma.beliefs import Floats, Payoffs
from vuma.errors import InputError

State = TypeVar("State", bound=Hashable)

MAX_TREE_NODES = 50_000


class Game(Protocol[State]):
    """What planners need to know about a game. A state is what is known so far.

    Every cost is multiplied by the weight of its state, so a plan costs the sum over its nodes.
    """

    questions: tuple[str, ...]
    costs: list[float]
    turned: NDArray[np.bool_]  # (Q,) the questions whose second answer is yes
    payoffs: Payoffs | None
    root: State
    total: float  # the weight of the root
    state_bytes: int

    def over(self, state: State) -> bool:
        """Whether the game allows no more questions."""

    def ask(self, state: State, question: int) -> tuple[float, list[State]]:
        """The cost of the question, and the state after each possible answer."""

    def answer(self, state: State, question: int) -> str:
        """How the question was answered on the way to this state."""

    def weights(self, state: State) -> Floats:
        """(H,) the weight of each hypothesis, of which impossible ones may be left out."""

    def guess(self, state: State) -> str:
        """What the learner concludes on stopping here."""

    def candidates(self, state: State, yes_matters: bool = False) -> list[int]:
        """The questions that a greedy learner compares, the cheapest and then the first first."""

    def likelihood(self, state: State, questions: Sequence[int]) -> Floats:
        """(Q, H, A) P(answer | hypothesis, answers so far), for the hypotheses of `weights`."""

    def stop(self, state: State) -> float:
        """The cost of asking no more, or infinity where the game must go on."""

    def floor(self, state: State) -> float:
        """A lower bound on the cost from here on. It equals `stop` where the game is over."""

    def options(self, state: State) -> list[tuple[float, int]]:
        """A lower bound for each question worth asking first, and that question, lowest first."""

    def effort(self, state: State) -> int:
        """How many nodes of a search's budget it takes to deal with the options of a state."""


class Node(NamedTuple, Generic[State]):
    """A place in a tree. `parent` is a position in the tree's list; a leaf has no `question`."""

    state: State
    parent: int | None
    depth: int
    question: int | None


def grow(game: Game[State], choose: Callable[[State], int | None]) -> list[Node[State]]:
    """The tree, level by level, of a learner who asks `choose(state)`, and stops at None."""
    tree: list[Node[State]] = []
    reached: list[tuple[State, int | None, int]] = [(game.root, None, 0)]
    for state, parent, depth in reached:
        question = None if game.over(state) else choose(state)
        if question is not None:
            reached += [(child, len(tree), depth + 1) for child in game.ask(state, question)[1]]
        tree.append(Node(state, parent, depth, question))
        if len(reached) > MAX_TREE_NODES:
            raise InputError(
                f"A plan of up to {depth + 1} questions has more than {MAX_TREE_NODES:,} nodes, "
                f"which is the limit. Give it a budget of {depth} questions or fewer."
            )
    return tree


def expected_cost(game: Game[State], tree: list[Node[State]]) -> float:
    """What the game charges, on average, for following the tree."""
    costs = (
        game.stop(node.state) if node.question is None else game.ask(node.state, node.question)[0]
        for node in tree
    )
    return math.fsum(costs) / game.total
