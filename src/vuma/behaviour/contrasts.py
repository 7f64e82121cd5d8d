"""Differences and slopes between groups of people that were fitted apart."""

import numpy as np
from numpy.typing import ArrayLike

from vuma.beliefs import Floats


def contrast(estimates: Floats, levers: Floats, correlation: ArrayLike = 0.0) -> Floats:
    """The sum of T estimates times their `levers` (T,), with the ends of its interval, (3, ...).

    `estimates` (3, T, ...) have the ends of their own intervals, and errors with this `correlation`
    (...). Each end of the sum is found from the ends that pull its way (the MOVER method). The
    prior holds a small group's share further from 1 than a large group's, so posteriors would
    differ where everyone follows one norm. The intervals of both reach 1, and these do not.
    """
    terms = np.moveaxis(estimates, 1, -1) * levers
    total, together = terms[0].sum(-1), np.asarray(correlation)
    ends = np.array([terms[1:].min(0), terms[1:].max(0)])
    pulls = np.abs(ends - terms[0]) * np.sign(levers)
    down, up = np.sqrt((1 - together) * (pulls**2).sum(-1) + together * pulls.sum(-1) ** 2)
    return np.array([total, total - down, total + up])


def difference(first: Floats, second: Floats, correlation: ArrayLike = 0.0) -> Floats:
    """The `contrast` (3, ...) of `first` less `second`, which are (3, ...) each."""
    return contrast(np.stack([first, second], axis=1), np.array([1.0, -1.0]), correlation)
