"""The posterior of the shares of people who follow each norm, by Markov chain Monte Carlo.

This is the random-effects model of Stephan, Penny, Daunizeau, Moran and Friston (2009): each
person follows one norm or responds at random, and the shares have a Dirichlet prior.
It is sampled, because the usual variational fit is too sure of itself when one ranking leaves a
person's norm in doubt.

One ranking cannot tell a person's noise, so noise belongs to the population: people have its
`typical` noise, but for an `atypical` share, whose own noise may be at any level.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln

from vuma.beliefs import Floats

# The prior's weights. Norms that nobody follows can mimic random responders, and under a uniform
# prior they absorb them. So a norm has Jeffreys's 1/2, which lets its share be next to nothing.
_NORM_WEIGHT, _RANDOM_WEIGHT = 0.5, 1.0
_ALL_TYPICAL = 0.8  # the prior probability that nobody is atypical
_NEGLIGIBLE = -500  # a floor under log likelihoods, which keeps every ratio of them finite


@dataclass(frozen=True)
class Evidence:
    """The likelihood of U patterns of responses under G groups of norms and, last, at random.

    Each pattern's likelihoods are divided by the largest of them.
    """

    by_level: Floats  # (L, U, G + 1), at evenly spaced levels of noise
    any_level: Floats  # (U, G + 1)

    @classmethod
    def from_log_ratio(cls, log_ratio: Floats) -> "Evidence":
        """From the log likelihood ratios (U, G, L) against the random responder."""
        patterns, groups, levels = log_ratio.shape
        table = np.zeros((levels, patterns, groups + 1))
        table[..., :-1] = log_ratio.transpose(2, 0, 1)
        table -= log_ratio.max(axis=(1, 2), initial=0)[:, None]
        np.exp(table.clip(_NEGLIGIBLE, None, out=table), out=table)
        return cls(table, table.mean(0))

    def at(self, noise: Floats, patterns: NDArray[np.intp]) -> Floats:
        """The likelihood (E, P, G + 1) of `patterns` (E, P) at each study's `noise` (E, 2).

        That holds the typical noise, from 0 to 1 across the levels, and the atypical share.
        """
        levels, size, columns = self.by_level.shape
        typical, atypical = noise.T
        level = np.minimum((typical * (levels - 1)).astype(np.intp), levels - 2)
        above = typical * (levels - 1) - level
        rows, table = level[:, None] * size + patterns, self.by_level.reshape(-1, columns)
        likelihood: Floats = self.any_level.take(patterns, axis=0) * atypical[:, None, None]
        for offset, weight in ((0, 1 - above), (size, above)):
            part = table.take(rows + offset, axis=0)
            part *= (weight * (1 - atypical))[:, None, None]
            likelihood += part
        return likelihood


@dataclass(frozen=True)
class Draws:
    """D draws from the posterior of each of E studies."""

    shares: Floats  # (D, E, G + 1)
    noise: Floats  # (D, E, 2), as `Evidence.at` takes it
    equal_shares: Floats  # (D, E): its mean is the Bayes factor for equal shares

    def pooled(self) -> "Draws":
        """The draws of several chains for one study, as that study's."""
        return Draws(
            self.shares.reshape(-1, 1, self.shares.shape[-1]),
            self.noise.reshape(-1, 1, 2),
            self.equal_shares.reshape(-1, 1),
        )

    def exceedance(self) -> Floats:
        """The probability (E, G + 1) that each share is the largest."""
        largest: Floats = (self.shares == self.shares.max(-1, keepdims=True)).mean(0)
        return largest

    def omnibus_risk(self) -> Floats:
        """The probability (E,) that all shares are equal, at even prior odds."""
        factor: Floats = self.equal_shares.mean(0)
        return factor / (1 + factor)

    def protected_exceedance(self) -> Floats:
        """Exceedance (E, G + 1), allowing that all shares may be equal (Rigoux et al., 2014)."""
        risk = self.omnibus_risk()[:, None]
        protected: Floats = (1 - risk) * self.exceedance() + risk / self.shares.shape[-1]
        return protected


def sample(
    rng: np.random.Generator,
    evidence: Evidence,
    patterns: NDArray[np.intp],
    counts: NDArray[np.int64],
    draws: int,
) -> Draws:
    """A chain for each of E studies, in which `counts` (E, P) people gave `patterns` (E, P)."""
    studies, columns = len(patterns), evidence.any_level.shape[-1]
    people = counts.sum(1)
    prior = np.append(np.full(columns - 1, _NORM_WEIGHT), _RANDOM_WEIGHT)
    shares = np.full((studies, columns), 1 / columns)
    quantiles = np.tile([0.4, 0.9], (studies, 1))  # of the two noise parameters, in their priors
    likelihood = evidence.at(_noise(quantiles), patterns)
    finest = np.minimum(np.array([1, 2]) / np.sqrt(people)[:, None], 0.5)
    all_shares, all_noise, followers = [], [], []
    for _ in range(draws + draws // 4):  # the first fifth is warm-up
        # Metropolis for the noise, with steps of many sizes, so that nothing needs tuning.
        step = 0.5 * (2 * finest) ** (rng.random(finest.shape) ** 0.5)
        proposal = np.abs((quantiles + step * rng.standard_normal(step.shape) + 1) % 2 - 1)
        proposed = evidence.at(_noise(proposal), patterns)
        old, new = (np.einsum("epg,eg->ep", each, shares) for each in (likelihood, proposed))
        gain = np.einsum("ep,ep->e", counts, np.log(new / old))
        moved = gain > -rng.standard_exponential(studies)
        quantiles = np.where(moved[:, None], proposal, quantiles)
        likelihood[moved], old[moved] = proposed[moved], new[moved]
        # Gibbs for who follows which norm, and then for the shares.
        membership = likelihood * shares[:, None] / old[..., None]
        followers.append(np.einsum("epg->eg", rng.multinomial(counts, membership)))
        shares = rng.standard_gamma(followers[-1] + prior)
        shares /= shares.sum(1, keepdims=True)
        all_shares.append(shares)
        all_noise.append(_noise(quantiles))
    # Savage and Dickey: the posterior density at equal shares, over the prior density there.
    log_factor = _log_beta(prior) - _log_beta(followers[-draws:] + prior) - people * np.log(columns)
    return Draws(np.array(all_shares[-draws:]), np.array(all_noise[-draws:]), np.exp(log_factor))


def _log_beta(weights: Floats) -> Floats:
    """The log (...) of the normalising constant of a Dirichlet with `weights` (..., G + 1)."""
    log_beta: Floats = gammaln(weights).sum(-1) - gammaln(weights.sum(-1))
    return log_beta


def _noise(quantiles: Floats) -> Floats:
    """The typical noise and the atypical share (E, 2) at these quantiles of their priors."""
    start = np.array([0, _ALL_TYPICAL])
    noise: Floats = np.maximum(quantiles - start, 0) / (1 - start)
    return noise
