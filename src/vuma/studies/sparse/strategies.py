"""The strategies: how much each one wants to ask each query.

A strategy maps a `View` of G games to merits (Q, G): whole numbers from 0 to the number of rules
held. The learner asks a query of the highest merit. A query's merit may depend on its own yeses,
but not on those of the other queries.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from vuma import ties
from vuma.studies.sparse.bitsets import Counts


@dataclass(frozen=True, eq=False)
class View:
    """What the learner knows in each of G games."""

    yeses: Counts  # (Q, G) held rules that say yes to each query
    held: Counts  # (G,)
    survivors: Counts  # (G,) held or not
    sparsity: float


def positive_test(view: View) -> Counts:
    """The most yeses among the held rules."""
    return view.yeses


def negative_test(view: View) -> Counts:
    """The fewest yeses among the held rules."""
    return view.held - view.yeses


def bisection(view: View) -> Counts:
    """Yeses from as near to half of the held rules as possible."""
    smaller_side: Counts = np.minimum(view.yeses, view.held - view.yeses)
    return smaller_side


def optimal(view: View) -> Counts:
    """The lowest expected posterior entropy (Perfors and Navarro, 2009, Equations 7 and 9)."""
    sizes, example, which = np.unique(view.survivors, return_index=True, return_inverse=True)
    merits = np.zeros((len(sizes), int(view.held.max()) + 1), dtype=view.yeses.dtype)
    for row, survivors, held in zip(
        merits, sizes.tolist(), view.held[example].tolist(), strict=True
    ):
        ranks = _remembered_ranks if held < 1_000 else _information_ranks  # long rows fill memory
        row[: held + 1] = ranks(held, survivors - held, view.sparsity)
    by_query: Counts = merits.ravel()[view.yeses + which * merits.shape[1]]
    return by_query


def random(view: View) -> Counts:
    """No preference."""
    return np.zeros_like(view.yeses)


STRATEGIES: dict[str, Callable[[View], Counts]] = {
    "positive_test": positive_test,
    "negative_test": negative_test,
    "limited_bisection": bisection,
    "optimal": optimal,
    "random": random,
    "full_bisection": bisection,  # by a learner who holds every survivor
}
IDEAL = "ideal_bisection"  # a bound, which is computed and not played
NAMES = (*STRATEGIES, IDEAL)


def expected_information(held: int, unheld: int, sparsity: float) -> NDArray[np.float64]:
    """The nats (held + 1,) expected from a query to which 0, 1, ... held rules say yes.

    This is ln m less Equation 7, averaged over the binomial yeses of the unheld survivors.
    """
    reach = 5 * unheld**0.5 + 1  # by Hoeffding's inequality, under 1e-21 lies farther out
    low, high = max(0, int(unheld * sparsity - reach)), min(unheld, int(unheld * sparsity + reach))
    below = np.arange(low, high)
    log_odds = np.log((unheld - below) / (below + 1) * sparsity / (1 - sparsity))
    log_chance = np.concatenate([[0], np.cumsum(log_odds)])
    chance = np.exp(log_chance - log_chance.max())

    yeses = np.arange(low, high + held + 1)
    shares = np.stack([yeses, held + unheld - yeses]) / (held + unheld)
    information = -(shares * np.log(np.where(shares > 0, shares, 1))).sum(axis=0)
    return np.correlate(information, chance / chance.sum(), mode="valid")


def _information_ranks(held: int, unheld: int, sparsity: float) -> NDArray[np.intp]:
    """Whole numbers from 0 that are ordered, and tie, as `expected_information` is."""
    ranks = ties.ranks(expected_information(held, unheld, sparsity))
    return np.unique(-ranks, return_inverse=True)[1]


_remembered_ranks = lru_cache(maxsize=8192)(_information_ranks)
