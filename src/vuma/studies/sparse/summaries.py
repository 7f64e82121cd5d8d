"""From a tally of games to curves and means, with their standard errors."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from vuma.studies.spaces import Space
from vuma.studies.sparse.deals import RandomSpace
from vuma.studies.sparse.games import ENDED, LEAD_SQUARED, SURVIVORS, SURVIVORS_SQUARED, Tally
from vuma.studies.sparse.strategies import IDEAL, NAMES

Floats = NDArray[np.float64]


def curves(tally: Tally, space: RandomSpace | Space) -> pd.DataFrame:
    """Survivors and the share of games ended, by strategy and number of queries."""
    tally = _trimmed(tally)
    games, queries = tally[0, :, ENDED].sum(), np.arange(tally.shape[1])
    totals = tally.cumsum(axis=1)
    remaining, remaining_se = _mean(totals[..., SURVIVORS], totals[..., SURVIVORS_SQUARED], games)
    identified, identified_se = _mean(totals[..., ENDED], totals[..., ENDED], games)

    # Every played strategy starts with all the rules and ends with the inseparable ones.
    ideal, halved = NAMES.index(IDEAL), _effective_size(space) * 0.5**queries
    remaining[ideal] = np.maximum(halved, remaining[0, -1])
    remaining[ideal, 0] = remaining[0, 0]
    remaining_se[ideal] = np.where(remaining[ideal] == remaining[0, -1], remaining_se[0, -1], 0)
    return pd.DataFrame(
        {
            "strategy": np.repeat(NAMES, len(queries)),
            "queries": np.tile(queries, len(NAMES)),
            "remaining": remaining.ravel(),
            "identified": identified.ravel(),
            "remaining_se": remaining_se.ravel(),
            "identified_se": identified_se.ravel(),
        }
    )


def summary(tally: Tally) -> pd.DataFrame:
    """The mean length of a game by strategy, and its excess over the positive test's.

    The excess is paired: its standard error is that of the difference within the same games.
    """
    ended, queries = tally[..., ENDED], np.arange(tally.shape[1])
    games, total = ended[0].sum(), ended @ queries
    mean, mean_se = _mean(total, ended @ queries**2, games)
    excess = total - total[NAMES.index("positive_test")]
    extra, extra_se = _mean(excess, tally[..., LEAD_SQUARED].sum(axis=1), games)
    return pd.DataFrame(
        {
            "strategy": NAMES,
            "games": games,
            "mean_queries": mean,
            "mean_queries_se": mean_se,
            "extra_queries": extra,
            "extra_queries_se": extra_se,
        }
    )


def describe(space: RandomSpace | Space) -> dict[str, float]:
    """A space's size and sparsity, and for a fixed one the number of rows that can be told apart."""
    if isinstance(space, RandomSpace):
        sizes, sparsity, distinct = (space.hypotheses, space.queries), space.sparsity, np.nan
    else:
        space = space.possible()
        sizes, sparsity = (len(space.hypotheses), len(space.queries)), space.sparsity()
        distinct = int(space.classes().max()) + 1
    return {"hypotheses": sizes[0], "queries": sizes[1], "sparsity": sparsity, "distinct": distinct}


def inseparable(space: RandomSpace | Space) -> pd.DataFrame:
    """The hypotheses that no query separates, by group. `row` counts a space's rows from 1."""
    rows = []
    if isinstance(space, Space):
        prior = space.probabilities
        groups = ([row for row in group if prior[row] > 0] for group in space.inseparable())
        for number, group in enumerate((group for group in groups if len(group) > 1), 1):
            rows += [(number, row + 1, space.hypotheses[row]) for row in group]
    return pd.DataFrame(rows, columns=["group", "row", "hypothesis"])


def _trimmed(tally: Tally) -> Tally:
    """The tally up to its longest game."""
    return tally[:, : np.flatnonzero(tally[..., ENDED].any(axis=0))[-1] + 1]


def _effective_size(space: RandomSpace | Space) -> float:
    """k answers leave at least this / 2^k survivors on average, by Cauchy and Schwarz."""
    if isinstance(space, RandomSpace):
        return space.hypotheses
    return len(space.hypotheses) if space.prior is None else float(np.sqrt(space.prior).sum() ** 2)


def _mean(total: Tally, squares: Tally, games: int) -> tuple[Floats, Floats]:
    """Means and their standard errors, from sums and sums of squares. One game has no error."""
    mean = total / games
    variance = np.maximum(squares / games - mean**2, 0)
    return mean, np.sqrt(variance / (games - 1 or np.nan))
