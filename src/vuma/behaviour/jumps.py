"""Proposals that take a chain to wherever any chain has been.

People whom no norm fits well can be noisy followers of one norm or of another. The posterior then
has a peak for each, and small steps never cross between them.
"""

import numpy as np
from scipy.special import betaln

from vuma.behaviour.evidence import Style
from vuma.behaviour.prior import log_beta
from vuma.beliefs import Floats

Proposal = tuple[Floats, Floats, Floats]  # shares, quantiles, and the log of Hastings's correction

_LOOSENESS = 0.8  # a landmark spreads as if it had this share of its people


class Landmarks:
    """A smooth picture of E studies' posteriors, from S states that their chains went through.

    A state is its groups' `followers` (S, E, G + 1) and the `quantiles` (S, E, 2 or 4) of its
    style. `prior` (G + 1,) has the weights of the groups.
    """

    def __init__(
        self, rng: np.random.Generator, prior: Floats, followers: Floats, quantiles: Floats
    ) -> None:
        self.rng, self.prior, self.followers = rng, prior, followers * _LOOSENESS
        people = followers.sum(-1, keepdims=True)
        sharpness = people ** rng.uniform(0.6, 1.2, quantiles.shape)
        # Many trials a person pin the style down more than the number of people suggests.
        seen = 0.25 / (quantiles.var(0) + 1e-9)
        sharpness = np.where(seen > people**1.2, seen, sharpness) * Style.matter(quantiles)
        self.above, self.below = quantiles * sharpness, (1 - quantiles) * sharpness
        # The proposal's density over the prior's is a sum, over landmarks, of powers of the state.
        constant = log_beta(self.followers + prior)
        constant += betaln(1 + self.above, 1 + self.below).sum(-1)
        parts = [self.followers, self.above, self.below, -constant[..., None]]
        self._powers = np.concatenate(parts, axis=-1).transpose(1, 2, 0).copy()

    def jump(self, shares: Floats, quantiles: Floats) -> Proposal:
        """Where each chain might go. Their rows are every study's first, then second, and so on."""
        landmarks, studies, _ = self.followers.shape
        near = self.rng.integers(landmarks, size=len(shares)), np.arange(len(shares)) % studies
        new_shares = self.rng.standard_gamma(self.followers[near] + self.prior)
        new_shares /= new_shares.sum(1, keepdims=True)
        new_quantiles = self.rng.beta(1 + self.above[near], 1 + self.below[near])
        both = np.vstack([shares, new_shares]), np.vstack([quantiles, new_quantiles])
        before, after = self._log_density(*both).reshape(2, -1)
        return new_shares, new_quantiles, before - after

    def _log_density(self, shares: Floats, quantiles: Floats) -> Floats:
        state = np.hstack([shares, quantiles, 1 - quantiles, np.full((len(shares), 1), np.e)])
        logs = np.log(np.maximum(state, 1e-300)).reshape(-1, len(self._powers), state.shape[1])
        terms = logs.swapaxes(0, 1) @ self._powers
        most = terms.max(-1)
        terms -= most[..., None]
        total = np.exp(np.maximum(terms, -80, dtype=np.float32)).sum(-1)
        density: Floats = (most + np.log(total)).T.ravel()
        return density
