"""The peer of the search for optimal trees: plain memoised recursion, which prunes nothing."""

from collections.abc import Mapping
from functools import cache

from vuma.spaces import Space


def plain_optimum(space: Space, costs: Mapping[str, float] | None = None) -> float:
    """The least expected cost of asking until no question separates the survivors."""
    prior = space.probabilities.tolist()
    questions = [
        (
            costs[name] if costs else 1.0,
            [frozenset(h for h, code in enumerate(column) if code == a) for a in set(column)],
        )
        for name, column in zip(space.questions, space.codes.T.tolist(), strict=True)
    ]

    @cache
    def least(survivors: frozenset[int]) -> float:
        weight = sum(prior[h] for h in survivors)
        totals = []
        for cost, answers in questions:
            parts = [part for answer in answers if (part := survivors & answer)]
            if len(parts) > 1:
                totals.append(cost * weight + sum(map(least, parts)))
        return min(totals, default=0.0)

    return least(frozenset(h for h, probability in enumerate(prior) if probability))
