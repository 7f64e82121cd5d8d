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
