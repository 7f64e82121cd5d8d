"""Means, differences and slopes of what was measured in each person, with people as the unit."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import stdtrit

from vuma.behaviour.blocks import add_up
from vuma.behaviour.contrasts import difference
from vuma.behaviour.noise import Indices
from vuma.beliefs import Floats
from vuma.studies.intervals import Z95

Counts = NDArray[np.int64]  # how many people each row stands for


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


class Pairs:
    """Each two of E conditions, first less second, from their members' `values` (M, K).

    The errors of two means go together as far as a `person` (M,) is in both.
    """

    def __init__(self, condition: Indices, person: Indices, values: Floats, counts: Counts) -> None:
        people, self._mean, _ = means_by(condition, values, counts)
        with np.errstate(divide="ignore", invalid="ignore"):
            share = counts[:, None] / (people * (people - 1.0))[condition]
            pulls = np.nan_to_num((values - self._mean[condition]) * np.sqrt(share))
        by_person = (csr_array((each, (condition, person))) for each in pulls.T)
        covariance = np.stack([(each @ each.T).toarray() for each in by_person], axis=-1)
        self._a, self._b = a, b = np.triu_indices(len(people), 1)
        self._variance, self._both = covariance.diagonal().T, covariance[a, b]
        self._fewest = np.minimum(people[a], people[b])

    def of_means(self) -> Floats:
        """The differences and their intervals (3, P, K): Welch's, or paired for the same people."""
        gap = (self._mean[self._a] - self._mean[self._b]).round(14) + 0.0
        variance = self._variance[self._a] + self._variance[self._b] - 2 * self._both
        # A few people who all agree have no spread, but the next might have shown no difference.
        least = (gap / np.maximum(self._fewest, 1)) ** 2
        return _interval(gap, np.sqrt(np.maximum(variance, least)), self._fewest - 1)

    def of_fits(self, estimates: Floats) -> Floats:
        """The same, of `estimates` (3, E, K) with intervals, which were fitted to the members.

        The spread between people is only a part of a fit's error, and only that part is shared.
        """
        whole = np.maximum((estimates[2] - estimates[1]) / (2 * Z95), np.sqrt(self._variance))
        correlation = self._both / np.maximum(whole[self._a] * whole[self._b], 1e-300)
        # People who all keep to their norm do not show that the next one would.
        correlation *= self._fewest / (self._fewest + 2)
        return difference(estimates[:, self._a], estimates[:, self._b], correlation)


def slope(covariate: Floats, values: Floats, counts: Counts) -> tuple[Floats, Floats]:
    """The people (K,), and the least-squares slope (3, K) of `values` (N, K) on `covariate` (N,).

    Its error allows the spread to change along the line (HC3; MacKinnon and White, 1985).
    """
    known = np.isfinite(values + covariate[:, None])
    weight = counts[:, None] * known
    x, y = np.where(known, covariate[:, None], 0), np.where(known, values, 0)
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


def _interval(estimate: Floats, error: Floats, freedom: Floats) -> Floats:
    """The estimate and the ends of its 95% interval, (3, ...)."""
    reach = stdtrit(freedom, 0.975) * error
    return np.array([estimate, estimate - reach, estimate + reach])
