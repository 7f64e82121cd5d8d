"""Branch and bound for the plan of least expected cost, whatever the game."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Generic

from vuma.defaults import MAX_NODES
from vuma.errors import InputError
from vuma.studies.planning.progress import Progress
from vuma.studies.planning.trees import Game, Node, State, expected_cost, grow

MAX_MEMO_BYTES = 150_000_000
ROUNDING = 1 - 1e-12  # a plan is better only below this share of another's cost


@dataclass(frozen=True)
class Optimum(Generic[State]):
    """The best tree found and its cost. No tree costs less than `lower_bound`."""

    tree: list[Node[State]]
    cost: float
    lower_bound: float
    proved: bool
    nodes: int


def optimum(
    game: Game[State],
    max_nodes: int = MAX_NODES,
    rivals: Sequence[list[Node[State]]] = (),
    progress: Progress | None = None,
) -> Optimum[State]:
    """The tree of least expected cost, or the best in `max_nodes`: never worse than a rival."""
    if max_nodes < 1:
        raise InputError(f"max_nodes must be at least 1, not {max_nodes}.")
    search = _Search(game, max_nodes, progress or Progress())
    for tree in rivals or [grow(game, lambda state: game.options(state)[0][1])]:
        for node in reversed(tree):
            search.offer(node.state, node.question)
    # Deepest first, so that a search that is cut short has improved the whole tree evenly.
    for node in reversed(search.tree()):
        search.offer(node.state, node.question)
        search.solve(node.state)
    tree = search.tree()
    cost = expected_cost(game, tree)
    floor = search.floor(game.root) / game.total
    if not search.proved(game.root):
        floor = max(floor, game.options(game.root)[0][0] / game.total)
    proved = floor >= cost * ROUNDING or search.proved(game.root)
    return Optimum(tree, cost, cost if proved else floor, proved, search.nodes)


class _Search(Generic[State]):
    """Depth-first branch and bound that remembers, per state, its best plan and lower bound.

    It stops after `max_nodes` nodes or when its memo is full. Both are counts, so a search that
    is cut short repeats exactly, and what it has remembered stays valid.
    """

    def __init__(self, game: Game[State], max_nodes: int, progress: Progress) -> None:
        self.game = game
        self.progress = progress
        self.max_nodes = max_nodes
        self.nodes = 0
        self.plans: dict[State, tuple[float, int]] = {}  # cost and first question
        self._floors: dict[State, float] = {}
        self._capacity = MAX_MEMO_BYTES // (300 + game.state_bytes)

    @property
    def exhausted(self) -> bool:
        return self.nodes >= self.max_nodes or len(self._floors) >= self._capacity

    def floor(self, state: State) -> float:
        """No plan from this state costs less."""
        return self._floors.get(state) or self.game.floor(state)

    def ceiling(self, state: State) -> float:
        """The best plan known from this state costs no more."""
        return self.plans[state][0] if state in self.plans else self.game.stop(state)

    def proved(self, state: State) -> bool:
        return self.floor(state) >= self.ceiling(state) * ROUNDING

    def offer(self, state: State, question: int | None) -> None:
        """Keep this question, followed by the best plans known, if that is an improvement."""
        if question is None:
            return
        cost, children = self.game.ask(state, question)
        cost += sum(map(self.ceiling, children))
        if cost < self.ceiling(state) * ROUNDING:
            self.plans[state] = cost, question

    def tree(self) -> list[Node[State]]:
        """The best plan known."""
        return grow(self.game, lambda state: self.plans[state][1] if state in self.plans else None)

    def solve(self, state: State) -> None:
        """Search from this state until its best plan is proved or the budget is spent."""
        # A stack of generators, since a plan can be deeper than Python's own stack.
        stack = [] if self.proved(state) else [self._expand(state, math.inf)]
        while stack:
            call = next(stack[-1], None)
            if call is None:
                stack.pop()
            else:
                stack.append(self._expand(*call))

    def _expand(self, state: State, cutoff: float) -> Iterator[tuple[State, float]]:
        """Prove the state's best plan, or that none costs less than `cutoff`.

        Yields each state, with its cutoff, that must be expanded before this one can go on.
        """
        if self.exhausted:
            return
        self.nodes += self.game.effort(state)
        self.progress.tick(self.nodes / self.max_nodes)
        floor, ceiling = self.floor(state), self.ceiling(state)
        lowest = math.inf  # the least bound of the questions that are dealt with
        for bound, question in self.game.options(state):
            target = min(cutoff, ceiling) * ROUNDING
            if max(bound, floor) >= target or self.exhausted:
                lowest = min(lowest, bound)
                break
            cost, children = self.game.ask(state, question)
            floors = [self.floor(child) for child in children]
            total = cost + sum(floors)
            for child, before in zip(children, floors, strict=True):
                if total >= target:
                    break
                if before < self.ceiling(child) * ROUNDING:
                    yield child, min(cutoff, ceiling) - total + before
                    total += self.floor(child) - before
                    if not self.proved(child):
                        break
            else:
                self.offer(state, question)
                ceiling = self.ceiling(state)
            lowest = min(lowest, max(bound, total))
        if ceiling <= cutoff and not self.exhausted:
            lowest = ceiling  # every question was ruled out, so only rounding lies between them
        self._floors[state] = max(floor, min(lowest, ceiling))
