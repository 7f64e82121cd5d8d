"""Whether probabilities that miss a sum of 1 were only rounded."""

import logging
from collections.abc import Callable

import numpy as np

from vuma.beliefs import SUM_TOLERANCE, Floats
from vuma.errors import InputError

log = logging.getLogger(__name__)

MAX_ROUNDING = 0.04  # eight times 13%, the worst of up to a dozen equal whole percentages
_SLICE = 100_000  # values at a time, to bound the memory


def as_distributions(values: Floats, place: Callable[[int], str]) -> Floats:
    """`values` (N, D) with each of the D columns summing to 1; `place(d)` names one in messages.

    A sum may be off by half a unit in each value's last digit, and whole percentages are the
    coarsest rounding: 33%, 33%, 33% is rescaled with a note, and 0.5, 0.4 is an error.
    """
    totals = values.sum(axis=0)
    off = np.flatnonzero(np.abs(totals - 1) > SUM_TOLERANCE / 2)
    if not off.size:
        return values
    parts = np.array_split(off, 1 + values.size // _SLICE)
    allowed = np.concatenate([_allowed(values[:, part]) for part in parts])
    if (wrong := off[np.abs(totals[off] - 1) > allowed]).size:
        raise InputError(
            f"{place(wrong[0])}: the probabilities sum to {totals[wrong[0]]:.8g}, "
            "which is too far from 1 to be rounding."
        )
    log.warning(
        "%s: the probabilities sum to %.8g. That is taken as rounding, and rescaled to 1%s.",
        place(off[0]),
        totals[off[0]],
        f", as in {off.size - 1} more columns" if off.size > 1 else "",
    )
    divisors = np.ones(len(totals))
    divisors[off] = totals[off]
    return values / divisors


def _allowed(rounded: Floats) -> Floats:
    """How far (D,) rounding may have moved the sum of each column of `rounded` (N, D)."""
    slack = np.zeros(rounded.shape)
    for digits in range(12, 1, -1):
        ends_here = np.abs(rounded - rounded.round(digits)) < 1e-15
        slack[ends_here & (rounded > 0)] = 0.5 * 10.0**-digits
    allowed: Floats = np.minimum(slack.sum(axis=0), MAX_ROUNDING) + SUM_TOLERANCE
    return allowed
