"""The prior on the shares of people who follow each norm, and what known followers make of it."""

import numpy as np
from scipy.special import gammaln

from vuma.behaviour.noise import Indices
from vuma.beliefs import Floats

# Norms that nobody follows can mimic random responders, and under a uniform prior they absorb
# them. So a group has Jeffreys's weight of 1/2, which lets its share be next to nothing.
_GROUP_WEIGHT, _RANDOM_WEIGHT = 0.5, 1.0


class SharePrior:
    """A Dirichlet over groups, within each of which any split among its norms is equally likely.

    `group` (C + 1,) is that of each norm and, last, of the random responder. Shares and followers
    are (..., C + 1).
    """

    def __init__(self, group: Indices) -> None:
        self.group, self.member = group, np.eye(group.max() + 1)[group]
        self.weights = np.append(np.full(group.max(), _GROUP_WEIGHT), _RANDOM_WEIGHT)

    def draw(self, rng: np.random.Generator, followers: Floats) -> Floats:
        """The shares, if it were known how many follow each norm."""
        by_group = rng.standard_gamma(followers @ self.member + self.weights)
        shares: Floats = (by_group / by_group.sum(-1, keepdims=True))[..., self.group]
        if len(self.group) > len(self.weights):
            split = rng.standard_gamma(followers + 1)
            shares *= split / (split @ self.member)[..., self.group]
        return shares

    def log_density(self, shares: Floats) -> Floats:
        """The log density (...), up to a constant."""
        density: Floats = np.log(shares @ self.member) @ (self.weights - self.member.sum(0))
        return density

    def log_at_equal_shares(self, followers: Floats) -> Floats:
        """How much denser (...) equal shares of the groups are than in the prior, in logs."""
        equal = followers.sum(-1) * np.log(len(self.weights))
        known = log_beta(followers @ self.member + self.weights)
        ratio: Floats = log_beta(self.weights) - known - equal
        return ratio


def log_beta(weights: Floats) -> Floats:
    """The log (...) of the normalising constant of a Dirichlet with `weights` (..., G + 1)."""
    constant: Floats = gammaln(weights).sum(-1) - gammaln(weights.sum(-1))
    return constant
