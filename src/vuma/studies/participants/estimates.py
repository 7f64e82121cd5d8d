"""Means, differences and slopes of what was measured in each person, with people as the unit."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

from vuma.behaviour.blocks import add_up
from vuma.behaviour.noise import Indices
from vuma.beliefs import Floats

Counts = NDArray[np.int64]  # how many people each row stands for
Estimate = tuple[Floats, Floats, Floats]  # and the ends of its 95% interval


def means_by(row: Indices, values: Floats, counts: Counts) -> tuple[Counts, Floats, Floats]:
    """The people, mean and standard error (R, K) of the `values` (N, K) in each `row` (N,).

    Someone whose value is NaN is left out.
    """

    def total(each: Floats) -> Floats:
        sums = np.zeros((row.max() + 1, values.shape[1]))
        add_up(sums, row, np.arange(len(row)), np.nan_to_num(each), counts.astype(float))
        return sums

    people = total(np.isfinite(values).astype(float))
    with np.errstate(divide="ignore", invalid="ignore"):
        mean = total(values) / people
        error = np.sqrt(total((values - mean[row]) ** 2) / people / (people - 1))
    return people.astype(np.int64), mean, np.where(people > 1, error, np.nan)


def _pulls(values: Floats, counts: Counts) -> tuple[Floats, Floats, Floats]:
    """The people and mean (K,) of `values` (N, K), and how far each person (N, K) moves that mean.

    The squares of the last add up to the mean's variance.
    """
    people = counts @ np.isfinite(values).astype(float)
    with np.errstate(divide="ignore", invalid="ignore"):
        mean = counts @ np.nan_to_num(values) / people
        return people, mean, np.nan_to_num(values - mean) / np.sqrt(people * (people - 1))


def mean_difference(first: Floats, second: Floats, counts: Counts) -> Estimate:
    """The mean (K,) of `first` less that of `second`, both (N, K) and NaN for anyone not there.

    It is Welch's interval for different people, and the paired one for the same.
    """
    (n, mean, ours), (m, other, theirs) = _pulls(first, counts), _pulls(second, counts)
    error = np.sqrt(counts @ (ours - theirs) ** 2)
    return _interval(mean - other, error, np.minimum(n, m) - 1)


def correlation(first: Floats, second: Floats, counts: Counts) -> Floats:
    """How the errors of the two means in `mean_difference` correlate, (K,)."""
    ours, theirs = (np.nan_to_num(_pulls(each, counts)[2]) for each in (first, second))
    spread = np.sqrt((counts @ ours**2) * (counts @ theirs**2))
    together: Floats = (counts @ (ours * theirs) / np.maximum(spread, 1e-300)).clip(-1, 1)
    return together


def slope(covariate: Floats, values: Floats, counts: Counts) -> tuple[Floats, Estimate]:
    """The people (K,), and the least-squares slope of their `values` (N, K) on `covariate` (N,).

    Its error allows the spread to change along the line (HC3; MacKinnon and White, 1985).
    """
    known = np.isfinite(values + covariate[:, None])
    weight, x, y = (
        counts[:, None] * known,
        np.where(known, covariate[:, None], 0),
        np.where(known, values, 0),
    )
    people = weight.sum(0)
    with np.errstate(divide="ignore", invalid="ignore"):
        x, y = (known * (each - (weight * each).sum(0) / people) for each in (x, y))
        spread = (weight * x**2).sum(0)
        spread = np.where(
            spread > 1e-20 * people * np.nanmax(covariate**2, initial=0), spread, np.nan
        )
        rise = (weight * x * y).sum(0) / spread
        left_out = x * (y - rise * x) / (1 - 1 / people - x**2 / spread)
        error = np.sqrt((weight * left_out**2).sum(0)) / spread
    return people, _interval(rise, error, people - 2)


def _interval(estimate: Floats, error: Floats, freedom: Floats) -> Estimate:
    reach = stdtrit(freedom, 0.975) * error
    return estimate, estimate - reach, estimate + reach
