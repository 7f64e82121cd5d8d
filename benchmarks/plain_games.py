"""Twenty questions, one game at a time, as Perfors and Navarro (2009) describe it.

This is the plain peer of `vuma.studies.sparse.games.play`: the benchmarks time the two side by
side, and the tests check that they agree. It shares no code with vuma.
"""

import math
from functools import cache

import numpy as np

STRATEGIES = (
    "positive_test",
    "negative_test",
    "limited_bisection",
    "optimal",
    "random",
    "full_bisection",
)


@cache
def expected_entropy(held, unheld, sparsity):
    """Equations 7 and 9, for a query to which 0, 1, ... `held` of the held rules say yes."""
    total = held + unheld
    entropy = np.zeros(held + 1)
    for hidden in range(unheld + 1):
        chance = math.comb(unheld, hidden) * sparsity**hidden * (1 - sparsity) ** (unheld - hidden)
        for yes in range(held + 1):
            sides = (yes + hidden, total - yes - hidden)
            entropy[yes] += chance * sum(m * math.log(m) for m in sides if m) / total
    return entropy.round(12)


def play_one(rules, truth, strategy, explicit, sparsity, rng, skip_useless=False, prior=None):
    """The number of survivors at the start and after each query. `rules` is (H, Q)."""
    alive = np.ones(len(rules), dtype=bool)
    held = np.zeros(len(rules), dtype=bool)
    asked = np.zeros(rules.shape[1], dtype=bool)
    inseparable = (rules == rules[truth]).all(axis=1).sum()
    history = [len(rules)]
    while (survivors := history[-1]) > inseparable:
        held = alive.copy() if strategy == "full_bisection" else held & alive
        holding = held.sum()
        if (missing := min(explicit, survivors) - holding) > 0:
            spare = np.flatnonzero(alive & ~held)
            weights = None if prior is None else prior[spare] / prior[spare].sum()
            held[rng.choice(spare, missing, replace=False, p=weights)] = True
            holding += missing

        yeses = rules[held].sum(axis=0)
        if strategy == "positive_test":
            cost = -yeses
        elif strategy == "negative_test":
            cost = yeses
        elif strategy == "optimal":
            cost = expected_entropy(int(holding), int(survivors - holding), sparsity)[yeses]
        elif strategy == "random":
            cost = np.zeros(len(yeses))
        elif strategy == "full_bisection" and prior is not None:
            cost = abs(prior[alive] @ rules[alive] - prior[alive].sum() / 2).round(12)
        else:
            cost = abs(yeses - holding / 2)
        cost = np.where(asked, np.inf, cost)
        if skip_useless and holding == survivors:
            cost[(yeses == 0) | (yeses == holding)] = np.inf

        best = np.flatnonzero(cost == cost.min())
        query = best[rng.integers(len(best))]
        asked[query] = True
        alive &= rules[:, query] == rules[truth, query]
        history.append(alive.sum())
    return history


def mean_queries(hypotheses, queries, sparsity, explicit, games, seed):
    """Each strategy's mean number of queries, over the same games in random spaces."""
    rng = np.random.default_rng(seed)
    totals = dict.fromkeys(STRATEGIES, 0)
    for _ in range(games):
        rules = rng.random((hypotheses, queries)) < sparsity
        truth = rng.integers(hypotheses)
        for strategy in STRATEGIES:
            totals[strategy] += len(play_one(rules, truth, strategy, explicit, sparsity, rng)) - 1
    return {strategy: total / games for strategy, total in totals.items()}
