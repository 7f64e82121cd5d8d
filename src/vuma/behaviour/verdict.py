"""Which group of norms leads, if any? One rule, for a real study and for many simulated ones.

A group leads only if the chains converged, its lead is decisive under every noise model that the
data leave open, and the fitted population reproduces the responses.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from vuma.behaviour.convergence import CONVERGED
from vuma.behaviour.evidence import Evidence, Weighing
from vuma.behaviour.fit import Fit, Sample, check_fit
from vuma.behaviour.groups import Groups
from vuma.behaviour.kinds import Kind
from vuma.behaviour.noise import Indices, NoiseModel
from vuma.behaviour.population import ENSEMBLE, Posterior, sample
from vuma.beliefs import Floats

DECISIVE = 0.99  # the protected exceedance that a leader must pass

_AVERAGED = 200  # draws, for each participant's posterior
_CACHE = 60_000  # likelihoods in one batch of chains, which then stays in the processor's cache
_BUDGET = 2e9  # likelihoods that a study's chains may visit, a minute's work or two
_EFFECTIVE = 400  # the least number of independent draws that chains should be worth
_SMALL = 1_000_000  # likelihoods in a study, up to which its noise models share their steps
_STEP = 3_000  # what a step costs by itself, in likelihoods


class Outcome(StrEnum):
    """Why a study has, or lacks, a leader. The first that applies is given."""

    NO_PREDICTION = "no prediction"
    NOT_CONVERGED = "not converged"
    MISFIT = "misfit"
    NOISE_MODEL = "depends on the noise model"
    NO_LEADER = "no leader"
    LEADER = "leader"


@dataclass(frozen=True)
class People:
    """The trials of N participants, each of whom stands for `counts` people in one of E studies."""

    kind: Kind
    counts: NDArray[np.int64]  # (N,)
    study: Indices  # (N,)
    sample: Sample


@dataclass(frozen=True)
class Fitted:
    """E studies under M noise models."""

    posteriors: Sequence[Posterior]  # (M,)
    weights: Floats  # (M, E) how well each noise model predicts people

    @property
    def converged(self) -> NDArray[np.bool_]:
        converged: NDArray[np.bool_] = np.max([p.r_hat for p in self.posteriors], 0) < CONVERGED
        return converged

    def draws(self, groups: Groups) -> Floats:
        """Draws (D, E, G + 1) of the shares, from each noise model in proportion to its weight."""
        shares = np.array([posterior.shares for posterior in self.posteriors])
        # Steps of the golden ratio spread each model's draws over all chains.
        golden = np.arange(shares.shape[2]) * (5**0.5 - 1) / 2 % 1
        model = (golden > self.weights.cumsum(0)[:-1, :, None]).sum(0)
        drawn = np.take_along_axis(shares, model[None, ..., None], axis=0)[0]
        by_group: Floats = drawn.swapaxes(0, 1) @ groups.member
        return by_group

    def membership(self, evidence: Sequence[Evidence], groups: Groups, study: Indices) -> Floats:
        """The probability (N, G + 1) that each participant of a `study` (N,) follows each group."""
        total = np.zeros((len(study), len(groups.columns)))
        for own, posterior, weights in zip(evidence, self.posteriors, self.weights, strict=True):
            for number, weight in enumerate(weights):
                patterns, which = np.unique(own.pattern[study == number], return_inverse=True)
                drawn = posterior.follow(number, own, patterns, round(weight * _AVERAGED))
                total[study == number] += drawn[which]
        membership: Floats = total @ groups.member / total.sum(1, keepdims=True)
        return membership


@dataclass(frozen=True)
class Verdicts(Fitted):
    protected_exceedance: Floats  # (E, G + 1), weighed over the noise models
    outcome: NDArray[np.object_]  # (E,)
    leader: Indices  # (E,) a group, or -1
    fits: dict[int, Fit]  # of each study, under the noise model that it prefers; none if `quick`


def fit_populations(
    rng: np.random.Generator,
    evidence: Sequence[Evidence],
    groups: Groups,
    study: Indices,
    counts: NDArray[np.int64],
    quick: bool = False,
) -> Fitted:
    """Fit each `study` (N,) of participants, who stand for `counts` (N,), under M noise models.

    `quick` chains are for simulations that count leaders: they stop as soon as that is plain.
    """
    small = sum(each.log_ratio.size for each in evidence) < _SMALL
    posteriors: list[Posterior] = []
    scores, studies = [], int(study.max()) + 1
    for some in [evidence] if small else [[each] for each in evidence]:
        joined, own = Evidence.joined(some), studies * np.arange(len(some))[:, None]
        rows = (own + study).ravel()
        patterns, people, slot = _tally(joined.pattern, rows, np.tile(counts, len(some)))
        posterior = _converge(rng, joined, groups, patterns, people, studies, quick)
        posteriors += map(posterior.of, own + np.arange(studies))
        scores += list(posterior.score[rows, slot].reshape(len(some), -1))
    return Fitted(posteriors, _weigh(np.array(scores), study, counts))


def _converge(
    rng: np.random.Generator,
    evidence: Evidence,
    groups: Groups,
    patterns: Indices,
    counts: NDArray[np.int64],
    studies: int,
    quick: bool,
) -> Posterior:
    """Each row's posterior, from chains that grow until they converge. `studies` share the work."""
    size = patterns.shape[1] * len(groups.columns)
    chains, draws, kept = 2, 50, 100
    if not quick:
        # Few patterns say little about each person, so chains mix slowly; but they are cheap.
        fewest = ENSEMBLE if size < 1_000 else 4
        chains = 2 * int(np.clip(2_000 // (size * studies), fewest // 2, 16))
        draws, kept = int(np.clip(4e6 / size / studies**2, 100, 400)), 4_000

    def run(rows: Indices, start: Floats | None = None) -> Posterior:
        batches = min(len(rows), -(-len(rows) * chains * size // _CACHE))
        parts = []
        for some in np.array_split(rows, batches):
            own = patterns[some], counts[some]
            ends = None if start is None else start[some]
            parts.append(sample(rng, evidence, groups.columns, *own, chains, draws, kept, ends))
        return Posterior(*map(np.concatenate, zip(*(vars(p).values() for p in parts), strict=True)))

    posterior = run(np.arange(len(patterns)))
    while (open_ := np.flatnonzero(_unsettled(posterior, groups, quick))).size:
        draws *= 4 if quick else 3
        if draws > (200 if quick else _BUDGET / (chains * size + _STEP) / 1.5):
            break
        longer = run(open_, posterior.end)
        for field in fields(Posterior):
            getattr(posterior, field.name)[open_] = getattr(longer, field.name)
    return posterior


def judge(
    rng: np.random.Generator,
    people: People,
    groups: Groups,
    noises: Sequence[NoiseModel],
    evidence: Sequence[Evidence],
    quick: bool = False,
) -> Verdicts:
    """Fit each study to the `evidence` under each of `noises`, and give its verdict."""
    fitted = fit_populations(rng, evidence, groups, people.study, people.counts, quick)
    posteriors, weights = fitted.posteriors, fitted.weights
    by_model = np.array([posterior.protected_exceedance() for posterior in posteriors])
    protected, outcome = weigh_leads(by_model, weights)

    fits = {}
    for model, (noise, posterior) in enumerate(zip(noises, posteriors, strict=True)):
        checked = (weights.argmax(0) == model) & ((outcome == Outcome.LEADER) | (not quick))
        if (studies := np.flatnonzero(checked)).size:
            part, own = people.sample.of(studies), posterior.people[studies]
            like, replicates = part.study, _replicates(part, quick)
            if part.origin is not None:
                # A good asker meets other situations than a poor one, so each stands for themself.
                theirs = evidence[model].scaled[:, :-1, evidence[model].pattern[part.origin]]
                own, like = own[like] * theirs.transpose(2, 0, 1, 3), np.arange(len(like))
            fit = check_fit(rng, people.kind, noise, groups, part, own, like, replicates)
            outcome[studies[fit.fails]] = Outcome.MISFIT
            for place, study in enumerate(() if quick else studies.tolist()):
                fits[study] = Fit(fit.observed[[place]], fit.simulated[:, [place]])
    if not quick:
        outcome[~fitted.converged] = Outcome.NOT_CONVERGED
    leader = np.where(outcome == Outcome.LEADER, protected.argmax(1), -1)
    return Verdicts(posteriors, weights, protected, outcome, leader, fits)


def weigh_leads(by_model: Floats, weights: Floats) -> tuple[Floats, NDArray[np.object_]]:
    """Protected exceedance (E, G + 1), from each noise model's (M, E, G + 1), and its outcome (E,).

    A noise model can veto a leader, by disagreeing, unless its weight (M, E) rules it out.
    """
    protected, open_ = np.einsum("me,meg->eg", weights, by_model), weights > 1 - DECISIVE
    outcome = np.full(len(protected), Outcome.NO_LEADER, dtype=object)
    decisive = (by_model.max(2) > DECISIVE) & open_
    outcome[decisive.any(0) & (open_.sum(0) > 1)] = Outcome.NOISE_MODEL
    outcome[protected.max(1) > DECISIVE] = Outcome.LEADER
    return protected, outcome


def judge_simulated(
    rng: np.random.Generator,
    people: People,
    groups: Groups,
    noises: Sequence[NoiseModel],
) -> Verdicts:
    """The quick verdicts on studies whose trials are all in `people.sample`."""
    return judge(rng, people, groups, noises, simulated_evidence(people, groups, noises), True)


def simulated_evidence(
    people: People, groups: Groups, noises: Sequence[NoiseModel]
) -> list[Evidence]:
    """The evidence under each of `noises`, of the trials in `people.sample`."""
    evidence = []
    for noise in noises:
        weighing = Weighing(people.kind, noise, len(people.study), len(groups.norms))
        for block in people.sample.blocks:
            weighing.add(block)
        evidence.append(weighing.evidence(groups.followed))
    return evidence


def _unsettled(posterior: Posterior, groups: Groups, quick: bool) -> NDArray[np.bool_]:
    if not quick:
        return (posterior.r_hat >= CONVERGED) | (posterior.effective_size < _EFFECTIVE)
    shares = posterior.shares @ groups.member
    top = np.eye(groups.random + 1, dtype=bool)[posterior.exceedance.argmax(1)][:, None]
    lead = shares.sum(-1, where=top) - shares.max(-1, where=~top, initial=0)
    protected = posterior.protected_exceedance().max(1)
    plain = (protected > 1 - (1 - DECISIVE) / 4) & (lead.mean(1) > 3.5 * lead.std(1))
    unsettled: NDArray[np.bool_] = (protected > 0.9) & ~plain
    return unsettled


def _weigh(scores: Floats, study: Indices, counts: NDArray[np.int64]) -> Floats:
    """Each noise model's weight (M, E), from each person's score (M, N) under it.

    A difference in total score counts for less, the more people differ on it (Yao et al., 2018).
    """

    def total(values: Floats) -> Floats:
        return np.bincount(study, counts * values).astype(float)

    heads = total(np.ones(1))
    best = np.array([total(score) for score in scores]).argmax(0)
    odds = []
    for behind in scores - scores[best[study], np.arange(scores.shape[1])]:
        variance = np.maximum(total(behind**2) - total(behind) ** 2 / heads, 0)
        odds.append(np.exp(total(behind) / np.sqrt(1 + np.pi / 8 * variance)))
    weights: Floats = odds / np.sum(odds, axis=0)
    return weights


def _replicates(sample: Sample, quick: bool) -> int:
    work = sum(block.trial.size * block.shown.shape[1] for block in sample.blocks)
    return 39 if quick else int(np.clip(1e7 // work, 200, 1_000)) - 1


def _tally(
    pattern: Indices, study: Indices, people: NDArray[np.int64]
) -> tuple[Indices, NDArray[np.int64], Indices]:
    """Each study's patterns and their counts, (E, P), and each person's place (N,) among them."""
    size = pattern.max() + 1
    keys, which = np.unique(study * size + pattern, return_inverse=True)
    row = keys // size
    slot = np.arange(len(keys)) - np.searchsorted(row, row)
    patterns = np.zeros((row.max() + 1, slot.max() + 1), dtype=np.intp)
    counts = np.zeros(patterns.shape, dtype=np.int64)
    patterns[row, slot], counts[row, slot] = keys % size, np.bincount(which, people)
    return patterns, counts, slot[which]
