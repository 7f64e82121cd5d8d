"""The posterior of the shares of people who follow each norm, by Markov chain Monte Carlo.

This is the random-effects model of Stephan, Penny, Daunizeau, Moran and Friston (2009): each
person follows one norm or responds at random, and the groups' shares have a Dirichlet prior.
It is sampled, because the usual variational fit is too sure of itself when one ranking leaves a
person's norm in doubt.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from vuma.behaviour.convergence import diagnose
from vuma.behaviour.evidence import Evidence, Style
from vuma.behaviour.jumps import Landmarks, Proposal
from vuma.behaviour.noise import Indices
from vuma.behaviour.prior import SharePrior
from vuma.beliefs import Floats

ENSEMBLE = 8  # from this many chains on, each learns from the others where to go
_LANDMARKS = 256  # from all chains, and at most 32 from each
_AT_ONCE = 50_000  # likelihoods
_CROWD = 10  # people to a pattern


@dataclass
class Posterior:
    """What the chains found for each of E studies, with D of their draws."""

    shares: Floats  # (E, D, C + 1)
    quantiles: Floats  # (E, D, 2 or 4), as `Style.at` takes them
    people: Floats  # (E, H, L, C + 1) the share with each habit, level of noise and norm
    end: Floats  # (E, chains, C + 3 or 5) the last shares and quantiles of each chain
    exceedance: Floats  # (E, G + 1) the probability that each group's share is the largest
    omnibus_risk: Floats  # (E,) and that all are equal, at even prior odds
    score: Floats  # (E, P) how well a new person with each pattern would be predicted, by WAIC
    r_hat: Floats  # (E,) the worst among the groups' shares and the noise
    effective_size: Floats  # (E,) the least among the shares

    def of(self, studies: Indices | list[int]) -> "Posterior":
        return Posterior(*(values[studies] for values in vars(self).values()))

    def protected_exceedance(self) -> Floats:
        """Exceedance (E, G + 1), allowing that all shares may be equal (Rigoux et al., 2014)."""
        risk = self.omnibus_risk[:, None]
        protected: Floats = (1 - risk) * self.exceedance + risk / self.exceedance.shape[1]
        return protected

    def follow(self, study: int, evidence: Evidence, patterns: Indices, draws: int) -> Floats:
        """In how many of so many `draws` each of `patterns` (P,) follows each norm, (P, C + 1)."""
        total = np.zeros((len(patterns), self.shares.shape[-1]))
        picked = np.linspace(0, self.shares.shape[1] - 1, draws).astype(int)
        at_once = max(1, _AT_ONCE // total.size)
        for start in range(0, draws, at_once):
            some = picked[start : start + at_once]
            style, shares = Style.at(self.quantiles[study, some]), self.shares[study, some]
            likelihood = evidence.at(style, np.tile(patterns, (len(some), 1)))
            total += np.einsum("dpc,dc,dp->pc", likelihood, shares, 1 / _mix(likelihood, shares))
        return total


def sample(
    rng: np.random.Generator,
    evidence: Evidence,
    group: Indices,
    patterns: Indices,
    counts: NDArray[np.int64],
    chains: int,
    draws: int,
    kept: int,
    start: Floats | None = None,
) -> Posterior:
    """Sample E studies, in which `counts` (E, P) people gave `patterns` (E, P).

    `group` (C + 1,) is that of each of the evidence's columns. Chains `start` where earlier ones
    ended, or at random. They warm up, take so many `draws`, and `kept` of a study's are returned.
    """
    studies = len(patterns)
    state = _Chains(rng, evidence, group, patterns, counts, chains, start)
    state.warm_up(draws // (2 if start is None else 5))
    every = -(-draws // 500)  # long chains are slow ones, so thinning them loses nothing
    history, moments = [], np.zeros((3, *state.counts.shape))
    for step in range(draws):
        state.step(step)
        if step % every == 0:
            history.append((state.shares, state.quantiles, state.followers))
            log_p = np.log(state.mixed, dtype=float)
            moments += state.mixed, log_p, log_p**2
    shares, quantiles, followers = (
        np.reshape(each, (len(history), chains, studies, -1)) for each in zip(*history, strict=True)
    )
    mean, log_mean, square = moments.reshape(3, chains, studies, -1).mean(1) / len(history)
    by_group = shares @ state.prior.member
    r_hat, effective = diagnose(np.concatenate([by_group, quantiles[..., :1]], axis=-1))
    # Savage and Dickey: the posterior density at equal shares, over the prior density there.
    factor = np.exp(state.prior.log_at_equal_shares(followers)).mean((0, 1))
    picked = np.linspace(0, len(history) * chains - 1, kept).astype(int)
    shares, quantiles = (np.concatenate(x.swapaxes(0, 1))[picked] for x in (shares, quantiles))
    return Posterior(
        shares=shares.swapaxes(0, 1),
        quantiles=quantiles.swapaxes(0, 1),
        people=_people(evidence, patterns, counts, shares, quantiles),
        end=np.hstack([state.shares, state.quantiles]).reshape(chains, studies, -1).swapaxes(0, 1),
        exceedance=(by_group == by_group.max(-1, keepdims=True)).mean((0, 1)),
        omnibus_risk=factor / (1 + factor),
        score=np.log(mean) + evidence.best[patterns] - (square - log_mean**2),
        r_hat=r_hat.max(-1),
        effective_size=effective[:, :-1].min(-1),
    )


def _people(
    evidence: Evidence,
    patterns: Indices,
    counts: NDArray[np.int64],
    shares: Floats,
    quantiles: Floats,
) -> Floats:
    """The mean of what each person's own responses say, given the draws (D, E, ...).

    Real people's noise is spread in ways that the prior does not foresee. That is no fault of a
    norm, so a check of the fit takes the spread from here.
    """
    (habits, levels), lead = evidence.log_ratio.shape[:2], quantiles[:: -(-len(shares) // 100)]
    style = Style.at(np.concatenate(lead))
    by_habit = style.habits.T.reshape(*lead.shape[:2], habits).mean(0)
    by_level = style.weights(levels).reshape(*lead.shape[:2], levels).mean(0)
    people = np.einsum("eh,el,ec->ehlc", by_habit, by_level, shares.mean(0))
    places = list(np.ndindex(habits, levels))
    mixed = sum(_mix(evidence.scaled[h, n][patterns], people[:, h, n]) for h, n in places)
    weight = counts / counts.sum(1, keepdims=True) / mixed
    for h, n in places:
        people[:, h, n] *= np.einsum("ep,epc->ec", weight, evidence.scaled[h, n][patterns])
    return np.asarray(people)


class _Chains:
    """All chains, a row each: every study's first chain, then its second, and so on."""

    def __init__(
        self,
        rng: np.random.Generator,
        evidence: Evidence,
        group: Indices,
        patterns: Indices,
        counts: NDArray[np.int64],
        chains: int,
        start: Floats | None,
    ) -> None:
        self.rng, self.evidence, self.chains = rng, evidence, chains
        self.patterns, self.counts = np.tile(patterns, (chains, 1)), np.tile(counts, (chains, 1))
        self.prior = SharePrior(group)
        self.landmarks: Landmarks | None = None
        rows = len(self.counts)
        self.shares = rng.dirichlet(np.full(len(group), 2.0), rows)
        self.quantiles = rng.random((rows, 2 if len(evidence.log_ratio) == 1 else 4))
        self.quantiles[:, 1:] = 1 - self.quantiles[:, 1:] * 0.2  # any person is possible from here
        if start is not None:
            self.shares, self.quantiles = np.hsplit(
                np.vstack([*start.swapaxes(0, 1)]), [len(group)]
            )
        self.likelihood = evidence.at(Style.at(self.quantiles), self.patterns)
        self.mixed = _mix(self.likelihood, self.shares)
        self.followers = np.zeros(self.shares.shape)
        # Unless many share each pattern, it is faster to draw people's norms one by one.
        self.person: Indices | None = None  # each one's place among the counts
        if self.counts.sum() <= _CROWD * np.count_nonzero(self.counts):
            self.person = np.arange(self.counts.size).repeat(self.counts.ravel())
            self.first = self.person // self.counts.shape[1] * len(group)
        self.finest = np.minimum(0.5 / np.sqrt(self.counts.sum(1, keepdims=True)), 0.25)

    def warm_up(self, steps: int) -> None:
        """Take so many steps. If chains are several, some later states become landmarks."""
        seen = []
        for step in range(steps):
            self.step(step)
            seen.append((self.followers @ self.prior.member, self.quantiles))
        if self.chains > 2:
            each = min(_LANDMARKS // self.chains, 32)
            later = np.linspace(steps // 2, steps - 1, each).astype(int)
            followers, quantiles = (
                np.concatenate([self._by_chain(seen[s][part]) for s in later]) for part in (0, 1)
            )
            self.landmarks = Landmarks(self.rng, self.prior.weights, followers, quantiles)

    def step(self, number: int) -> None:
        self._metropolis(number)
        # Gibbs for who follows which norm, and then for the shares.
        self.followers = self._draw_followers()
        self.shares = self.prior.draw(self.rng, self.followers)
        self.mixed = _mix(self.likelihood, self.shares)

    def _draw_followers(self) -> Floats:
        if self.person is None:
            membership = self.likelihood * self.shares[:, None]
            membership /= np.einsum("epc->ep", membership)[..., None]
            drawn: Floats = np.einsum("epc->ec", self.rng.multinomial(self.counts, membership))
            return drawn
        rows, columns = self.shares.shape
        edges = np.empty((columns, *self.counts.shape), np.float32)
        rising = np.tri(columns, dtype=np.float32) * self.shares[:, None].astype(np.float32)
        np.matmul(rising, self.likelihood.swapaxes(1, 2), out=edges.swapaxes(0, 1))
        edges = edges.reshape(columns, -1).take(self.person, axis=1)
        drawn_at = edges[-1] * self.rng.random(len(self.person), np.float32)
        column = (edges[:-1] <= drawn_at).sum(0, dtype=np.uint16)
        followers = np.bincount(self.first + column, minlength=rows * columns)
        return followers.reshape(rows, columns).astype(float)

    def _metropolis(self, number: int) -> None:
        """Move the style and, with enough chains, the shares along with it."""
        if self.landmarks and number % 2:
            before = self.shares @ self.prior.member
            by_group, quantiles, gain = self.landmarks.jump(before, self.quantiles)
            shares = self.shares * (by_group / before)[:, self.prior.group]
        else:
            # Steps of many sizes, so that nothing needs tuning.
            rng, shape = self.rng, self.quantiles.shape
            size = 0.5 * (2 * self.finest) ** rng.random(shape)
            if shape[1] > 2:  # or a long step in one direction would spoil nearly every proposal
                size *= rng.random(shape) < 0.4
            quantiles = np.abs((self.quantiles + size * rng.standard_normal(shape) + 1) % 2 - 1)
            shares, gain = self.shares.copy(), np.zeros(len(quantiles))
            if self.chains >= ENSEMBLE:
                half = number // 2 % 2
                proposed = self._along_the_ridge(half)
                for whole, part in zip((shares, quantiles, gain), proposed, strict=True):
                    self._by_chain(whole)[half::2] = part
        likelihood = self.evidence.at(Style.at(quantiles), self.patterns)
        gain += np.einsum("ep,ep->e", self.counts, np.log(_mix(likelihood, shares) / self.mixed))
        moved = gain > -self.rng.standard_exponential(len(gain))
        self.quantiles = np.where(moved[:, None], quantiles, self.quantiles)
        self.shares = np.where(moved[:, None], shares, self.shares)
        self.likelihood[moved] = likelihood[moved]

    def _by_chain(self, rows: Floats) -> Floats:
        return rows.reshape(self.chains, -1, *rows.shape[1:])

    def _along_the_ridge(self, half: int) -> Proposal:
        """Let one `half` step by the difference between two of the other (ter Braak, 2006).

        Single choices cannot tell noisy followers from random responders, so the posterior is a
        thin ridge, along which shares and noise must move together.
        """
        rng, columns, moving = self.rng, self.shares.shape[1], slice(half, None, 2)
        states = self._by_chain(np.hstack([self.shares, self.quantiles]))
        now, guides = states[moving], states[1 - half :: 2]
        first, second = rng.integers(len(guides), size=(2, len(now)))
        size = self._by_chain(self.finest)[moving] ** rng.uniform(0, 0.6, (*now.shape[:2], 1))
        step = size * (guides[first] - guides[second])
        step[..., columns + 1 :] *= rng.random((*now.shape[:2], 1)) < 0.5
        new = now + step * ((now + step > 0) & (now + step < 1)).all(-1, keepdims=True)
        after, before = (self.prior.log_density(x[..., :columns]) for x in (new, now))
        return new[..., :columns], new[..., columns:], after - before


def _mix(likelihood: NDArray[np.float32], shares: Floats) -> Floats:
    """The likelihood (E, P) of each pattern in a population with these `shares` (E, C + 1)."""
    mixed: Floats = (likelihood @ shares.astype(np.float32)[..., None])[..., 0].astype(float)
    return mixed
