"""The difference between the shares in two conditions, which were fitted apart."""

import numpy as np

from vuma.beliefs import Floats


def difference(
    rng: np.random.Generator, first: Floats, second: Floats, correlation: Floats | float = 0.0
) -> tuple[Floats, Floats, Floats]:
    """The mean and the 95% interval (...) of `first` less `second`, from their draws (D, ...).

    If the same people are in both, the two estimates err together. The draws are then paired so
    that their ranks have that `correlation` (...).
    """
    ours, other = rng.standard_normal((2, len(first)))
    shape = (-1, *[1] * (first.ndim - 1))
    theirs = correlation * ours.reshape(shape)
    theirs = theirs + np.sqrt(1 - np.square(correlation)) * other.reshape(shape)
    paired = np.take_along_axis(np.sort(second, axis=0), theirs.argsort(0).argsort(0), axis=0)
    gaps = np.sort(first, axis=0)[ours.argsort().argsort()] - paired
    low, high = np.quantile(gaps, [0.025, 0.975], axis=0)
    return gaps.mean(0), low, high
