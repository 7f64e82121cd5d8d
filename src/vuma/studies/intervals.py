"""The uncertainty of what was counted in simulations and studies."""

import numpy as np

from vuma.beliefs import Floats

Z95 = 1.96  # standard errors on each side of a 95% interval


def wilson(share: Floats, count: int) -> tuple[Floats, Floats]:
    """Wilson's 95% interval, which keeps a width at a share of 0 or 1."""
    pull = Z95**2 / count
    middle, half = share + pull / 2, np.sqrt(pull * share * (1 - share) + pull**2 / 4)
    low, high = (middle - half) / (1 + pull), (middle + half) / (1 + pull)
    return low.clip(0, share), high.clip(share, 1)


def credible(draws: Floats) -> tuple[Floats, Floats]:
    """The 95% interval (...) with equal tails of `draws` (D, ...) from 0 to 1.

    No draw is exactly 0 or 1, so it runs to an end that the shortest interval all but reaches.
    """
    rising = np.sort(draws, axis=0)
    inside = int(0.95 * len(rising))
    below = (rising[inside:] - rising[:-inside]).argmin(0)
    above, tail = len(rising) - 1 - inside - below, 0.002 * len(rising)
    low, high = np.quantile(rising, [0.025, 0.975], axis=0)
    return np.where(below <= tail, 0.0, low), np.where(above <= tail, 1.0, high)


def estimated_shares(shares: Floats, people: int | Floats) -> Floats:
    """The mean and 95% interval (3, ..., G + 1) of shares, from their draws (D, ..., G + 1)."""
    low, high = credible(shares)
    sure = low > 0
    # With single choices, a group may be empty only at just the right noise. The prior makes that
    # rare among the draws, however well it fits.
    low = np.where(np.quantile(shares, 0.001, axis=0) < 1 / people, 0.0, low)
    # The prior leaves a little to every group; but if each other one may be empty, this is all.
    rivals = (low > 0).sum(-1, keepdims=True) - (low > 0)
    return np.array([shares.mean(0), low, np.where(sure & (rivals == 0), 1.0, high)])
