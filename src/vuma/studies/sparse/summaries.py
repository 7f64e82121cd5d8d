"""From a tally of games to curves and means, with their standard errors."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from functools import reduce
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from vuma.display import Result, counted
from vuma.spaces import Space
from vuma.studies.sparse.deals import RandomSpace
from vuma.studies.sparse.games import (
    ENDED,
    LEAD_SQUARED,
    SURVIVORS,
    SURVIVORS_SQUARED,
    Learner,
    Tally,
    add,
)
from vuma.studies.sparse.strategies import IDEAL, NAMES
from vuma.studies.sparse.variants import Variant

Floats = NDArray[np.float64]


@dataclass(frozen=True, eq=False, repr=False)
class Games(Result):
    """Each strategy's mean length of a game, its curves by query, and the tally behind both."""

    summary: pd.DataFrame
    curves: pd.DataFrame
    tally: Tally

    @classmethod
    def of(cls, tally: Tally, space: RandomSpace | Space) -> Self:
        return cls(summary(tally), curves(tally, space), tally)

    @property
    def finding(self) -> str:
        means = self.summary.set_index("strategy")["mean_queries"]
        return (
            f"In {counted(self.summary['games'].iloc[0], 'game')}, the positive test takes "
            f"{means['positive_test']:.2f} queries on average, random queries take "
            f"{means['random']:.2f}, and the negative test {means['negative_test']:.2f}."
        )

    def _shown(self) -> tuple[str, pd.DataFrame]:
        return self.finding, self.summary.drop(columns="games")


def curves(tally: Tally | Games, space: RandomSpace | Space) -> pd.DataFrame:
    """Survivors and the share of games ended, by strategy and number of queries."""
    tally = tally.tally if isinstance(tally, Games) else tally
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


def summary(tally: Tally | Games) -> pd.DataFrame:
    """The mean length of a game by strategy, and its excess over the positive test's.

    The excess is paired: its standard error is that of the difference within the same games.
    """
    tally = tally.tally if isinstance(tally, Games) else tally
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


def study_tables(
    variants: Sequence[Variant], jobs: Iterable[Iterable[Tally]]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The curves and the summary of a whole study, from each job's tally of each variant.

    The summary has a column for every setting, and the curves one for each that varies.
    """
    tallies = reduce(lambda a, b: [add(*pair) for pair in zip(a, b, strict=True)], jobs)
    settings = [_settings(*variant) for variant in variants]
    swept = [key for key, value in settings[0].items() if any(s[key] != value for s in settings)]
    all_curves, summaries = [], []
    for variant, setting, tally in zip(variants, settings, tallies, strict=True):
        all_curves.append(curves(tally, variant.space).assign(**{k: setting[k] for k in swept}))
        summaries.append(summary(tally).assign(**setting))
    return pd.concat(all_curves, ignore_index=True), pd.concat(summaries, ignore_index=True)


def inseparable(space: RandomSpace | Space) -> pd.DataFrame:
    """The hypotheses that no query separates, by group. `row` counts a space's rows from 1."""
    rows = []
    if isinstance(space, Space):
        prior = space.probabilities
        groups = ([row for row in group if prior[row] > 0] for group in space.inseparable())
        for number, group in enumerate((group for group in groups if len(group) > 1), 1):
            rows += [(number, row + 1, space.hypotheses[row]) for row in group]
    return pd.DataFrame(rows, columns=["group", "row", "hypothesis"])


def _settings(space: RandomSpace | Space, learner: Learner) -> dict[str, float]:
    if isinstance(space, RandomSpace):
        values = space.hypotheses, space.queries, space.sparsity
    else:
        values = len(space.possible().hypotheses), len(space.queries), space.sparsity()
    names = "hypotheses", "available_queries", "sparsity"
    return dict(zip(names, values, strict=True)) | asdict(learner)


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
