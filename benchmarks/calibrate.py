"""How often the analysis of participants is right, in simulated studies: the manual's tables.

    python benchmarks/calibrate.py [verdicts] [conditions] [blends] [slopes] [intervals]
        [--studies N] [--kinds rank choice rating selection]

Half of each row's studies have order noise and half softmax noise; the analysis weighs both. In
place of softmax, ratings and selections come from a model that the analysis lacks.
"""

import argparse
from collections import defaultdict
from dataclasses import replace
from itertools import product

import numpy as np
from scipy.optimize import brentq
from scipy.special import erf
from simulated_people import blenders

from vuma.behaviour.blocks import distinct_rankings
from vuma.behaviour.groups import Groups, Likeness
from vuma.behaviour.kinds import CHOICE, KINDS, RANK, RATING, SELECTION
from vuma.behaviour.noise_models import noise_models
from vuma.behaviour.simulation import simulate
from vuma.behaviour.verdict import fit_populations, judge_simulated, simulated_evidence
from vuma.beliefs import BeliefModel
from vuma.norms.catalogue import resolve
from vuma.scoring import usefulness_in
from vuma.studies.design.constraints import Constraints
from vuma.studies.design.optimise import optimise
from vuma.studies.intervals import estimated_shares
from vuma.studies.participants.estimates import Pairs
from vuma.studies.participants.fitting import FittedStudy
from vuma.studies.participants.stimuli import Stimuli

NORMS = ["diagnosticity", "information_gain", "probability_gain", "impact"]
PAIR = ["information_gain", "positive_test"]
SHAPES = [(4, 2, 2), (5, 3, 2), (6, 2, 3)]  # questions, hypotheses, answers
TRIALS = 8  # of a study with many
# People, their noise, and the shares of two norms, of the other norms together, and of random.
POPULATIONS = [
    (50, 0.3, [0.4, 0.25, 0.2, 0.15]),
    (150, 0.15, [0.6, 0.4, 0, 0]),
    (150, 0.3, [0.5, 0.3, 0, 0.2]),
    (100, 0.2, [1, 0, 0, 0]),
    (100, 0.2, [0, 0, 0, 1]),
]
# People, the share who follow the first of two norms, and their noise. Then what is compared.
CONDITIONS = [
    (60, 0.5, 0.3),
    (60, 0.5, 0.3),
    (60, 0.5, 0.15),
    (60, 0.5, 0.45),
    (60, 0.7, 0.3),
    (60, 0.3, 0.3),
    (20, 1, 0.3),
    (200, 1, 0.3),
]
_BETWEEN, _WITHIN = [(0, 1), (2, 3), (6, 7), (4, 5)], [(0, 1), (2, 3), (4, 0), (4, 5)]
_SITUATIONS = ["Unlisted order", "Order shown", "Equal shares", "Found, order", "Found, softmax"]


class Design:
    """The stimuli of a study, and the kind of response, which each person gives so many times."""

    def __init__(self, kind, stimuli, repeats=1):
        self.kind, self.stimuli, self.repeats = kind, stimuli, repeats
        likeness = Likeness(len(NORMS))
        for each in stimuli:
            likeness.add(kind.predict(each))
        self.groups = Groups.of(NORMS, likeness.alike)
        self.noises = noise_models("both", stimuli)

    def people(self, rng, follows, noise, model, rule=None):
        """Studies (E, N) of people who follow norms, or all the one `rule` in their place."""
        stimuli = rule or self.stimuli
        (responding,) = noise_models(model, stimuli, [noise])
        people = simulate(rng, CHOICE if self.kind.single else RANK, responding, stimuli, follows)
        blocks = people.sample.blocks
        if self.kind in (RATING, SELECTION):
            blocks = self._on_a_scale(rng, blocks, np.concatenate(follows), noise, model)
        blocks = [replace(b, usefulness=self.stimuli[b.offer]) for b in blocks]
        blocks = [b.take(np.arange(len(b.trial)).repeat(self.repeats)) for b in blocks]
        return replace(people, kind=self.kind, sample=replace(people.sample, blocks=blocks))

    def _on_a_scale(self, rng, blocks, follows, noise, model):
        """Ratings from 1 to 5, or selections, by people who each use the scale in their own way.

        With order noise, ties fall at random in a ranking. Otherwise people see usefulness with
        normal errors (Thurstone, 1927), so close values tie, which the analysis does not assume.
        """
        values = np.array([block.usefulness[0] for block in blocks])  # (T, K, Q)
        errors = [_normal_error(own, noise) for own in values.swapaxes(0, 1)]
        values = (values - values.mean(-1, keepdims=True)) / np.array(errors)[:, None]
        values = np.pad(values, ((0, 0), (0, 1), (0, 0)))
        spread = np.sqrt(1 + values.var((0, 2)))[follows, None]
        lenience, reach = rng.normal(0, 0.4, spread.shape), rng.uniform(0.7, 1.5, spread.shape)
        for block, own in zip(blocks, values, strict=True):
            felt = rng.standard_normal(own[follows].shape)
            if model == "order":
                places = block.rankings[block.response].astype(int) - 1
                felt = np.take_along_axis(-np.sort(felt), places, axis=1)
            else:
                felt = (own[follows] + felt) / spread
            felt = felt * reach + lenience
            given = (felt > 0) * 1.0 if self.kind.marks else felt.round().clip(-2, 2)
            rankings, response = distinct_rankings(self.kind.ranks(given), np.arange(len(given)))
            yield replace(block, rankings=rankings, response=response)

    def leaders(self, rng, people):
        return judge_simulated(rng, people, self.groups, self.noises).leader

    def named(self, rng, people):
        leaders = self.leaders(rng, people)
        return (leaders >= 0) & (leaders < self.groups.random)

    def unlisted(self, rng, shown=False):
        """A rule whose responses match no norm's: a random order, or the order `shown`."""
        for _ in range(100):
            sizes = [each.shape[-1] for each in self.stimuli]
            rule = [
                (-np.arange(q) if shown else rng.permutation(q))[None, None] * 1.0 for q in sizes
            ]
            matches = [
                RANK.matches(self.kind.predict(own), self.kind.predict(each))
                for own, each in zip(rule, self.stimuli, strict=True)
            ]
            if not np.all(matches, axis=0).any():
                return rule
        return None

    def fit(self, rng, people):
        """The shares (3, E, G + 1) and who follows what (N, G + 1), as in a real study."""
        evidence = simulated_evidence(people, self.groups, self.noises)
        fitted = fit_populations(rng, evidence, self.groups, people.study, people.counts)
        shares = estimated_shares(fitted.draws(self.groups), np.bincount(people.study)[:, None])
        return shares, fitted.membership(evidence, self.groups, people.study)


def _normal_error(values, noise):
    """The standard deviation of errors in `values` (T, Q) that gives this `noise`."""
    gaps = (values[..., None] - values[:, None]).ravel()
    gaps = gaps[gaps > 1e-9]
    return np.exp(brentq(lambda log: erf(gaps / 2 / np.exp(log)).mean() - (1 - noise), -30, 30))


def designs(kinds, seed=2027):
    """For each kind of response and number of trials, an optimised design of each shape."""
    found = defaultdict(list)
    for shape in SHAPES:
        limits = Constraints(*shape, likelihood=(0.01, 0.99))
        plan = {"searches": 1, "sweeps": 20, "reference_trials": 20_000}
        models = [optimise(NORMS, limits, seed=seed + t, **plan).model for t in range(TRIALS)]
        stimuli = [usefulness_in(model, NORMS) for model in models]
        for kind, trials in product(kinds, (1, TRIALS)):
            found[kind, trials].append(Design(KINDS[kind], stimuli[:trials]))
        if "rank" in kinds:
            found["rank", "1, copied 5 times"].append(Design(RANK, stimuli[:1], repeats=5))
    return found


def verdict_rates(rng, design, studies):
    """For each situation, whether each study named a norm, or the right one."""
    rates, distinct = defaultdict(list), design.groups.distinct
    for model in ("order", "softmax"):
        for people, shown in product((40, 100), (False, True)):
            for _ in range(1 if shown else studies // 8):
                if rule := design.unlisted(rng, shown):
                    follows = np.zeros((studies // 4 if shown else 2, people), dtype=int)
                    named = design.named(rng, design.people(rng, follows, 0.3, model, rule))
                    rates["Order shown" if shown else "Unlisted order"] += list(named)
        for people in (60, 200):
            pairs = rng.permuted(np.tile(distinct, (studies // 4, 1)), axis=1)[:, :2]
            follows = np.take_along_axis(pairs, rng.integers(2, size=(len(pairs), people)), axis=1)
            rates["Equal shares"] += list(
                design.named(rng, design.people(rng, follows, 0.3, model))
            )
        followed = np.resize(distinct, studies // 2)
        leaders = design.leaders(
            rng, design.people(rng, followed[:, None].repeat(60, 1), 0.3, model)
        )
        rates[f"Found, {model}"] += list(leaders == design.groups.group[followed])
    return rates


def coverage(rng, design, people, noise, shares, studies):
    """Whether the intervals (E, 3) held the shares of the first norm, the second, and random."""
    covered, groups = [], design.groups
    for model in ("order", "softmax"):
        roles = rng.permuted(np.tile(groups.distinct, (studies // 2, 1)), axis=1)
        roles = np.column_stack([roles, np.full(len(roles), -1)])
        others = groups.random - 2
        truth = np.array([*shares[:2], *[shares[2] / max(others, 1)] * others, shares[3]])
        truth = truth / truth.sum()
        role = rng.choice(len(truth), (len(roles), people), p=truth)
        simulated = design.people(rng, np.take_along_axis(roles, role, axis=1), noise, model)
        (_, low, high), _ = design.fit(rng, simulated)
        place = np.append(groups.group, groups.random)[roles]
        low, high = (np.take_along_axis(end, place, axis=1) for end in (low, high))
        covered.append(((low <= truth) & (truth <= high))[:, [0, 1, -1]])
    return np.concatenate(covered)


def differences(rng, design, studies):
    """Whether conditions were found to differ in the first norm's share: between, then within.

    Studies come in twos, of the same norms. One's conditions are set against the other's, and
    against its own.
    """
    found = []
    for model in ("order", "softmax"):
        norms = rng.permuted(np.tile(design.groups.distinct, (studies // 4, 1)), axis=1)
        norms, leaning = norms[:, :2].repeat(2, 0), rng.random((studies // 4 * 2, 200))
        fits = []
        for people, share, noise in CONDITIONS:
            follows = np.take_along_axis(norms, (leaning[:, :people] > share) * 1, axis=1)
            shares, own = design.fit(rng, design.people(rng, follows, noise, model))
            fits.append((shares, np.split(own, len(norms))))
        for study, group in enumerate(design.groups.group[norms[:, 0]]):
            for (a, b), other in [*product(_BETWEEN, [study ^ 1]), *product(_WITHIN, [study])]:
                own = fits[a][1][study], fits[b][1][other]
                side = np.arange(2).repeat(list(map(len, own)))
                person = np.arange(len(side)) % (len(own[0]) if other == study else len(side))
                pairs = Pairs(side, person, np.vstack(own), np.ones_like(side))
                shares = np.stack([fits[a][0][:, study], fits[b][0][:, other]], axis=1)
                _, low, high = pairs.of_fits(shares)[:, 0, group]
                found.append(low > 0 or high < 0)
    return np.reshape(found, (-1, len(_BETWEEN) + len(_WITHIN)))


def puzzles(rng):
    """Twenty random models, of four yes/no questions about two hypotheses."""
    answers = (("yes", "no"),) * 4
    return {
        str(n): BeliefModel((*"ab",), (*"wxyz",), answers, prior, np.stack([yes, 1 - yes], -1))
        for n, prior, yes in zip(
            range(20), rng.dirichlet([3, 3], 20), rng.random((20, 4, 2)), strict=True
        )
    }


def blend_differences(rng, within, rise, heat):
    """Whether two conditions of 40 people, with 20 random puzzles each, differ in efficiency and
    in weight. In the second, weights `rise` by so much, and temperatures by the factor `heat`."""
    models = puzzles(rng)
    who, second = np.arange(80) % (40 if within else 80), np.arange(80) >= 40
    weight = 0.8 * rng.beta(4, 1.5, 80)[who] + rise * second
    temperature = rng.lognormal(np.log(0.07), 0.5, 80)[who] * heat**second
    responses = blenders(rng, models, PAIR, weight, temperature, who)
    trials = responses.trials.assign(condition=np.tile(second, len(models)).astype(str))
    stimuli = Stimuli(replace(responses, trials=trials), models)
    study = FittedStudy(stimuli, resolve(PAIR), 0, None, "sum", None, PAIR)
    rows = study.conditions.contrast_table().query("norm == 'information_gain'")
    return (rows.low > 0) | (rows.high < 0)


def slope_found(rng, measure, rise, heat):
    """Whether 90 people of skewed ages, with 20 random puzzles each, show a slope in a `measure`.

    From the youngest to the oldest, it should `rise` by so much, and temperatures by `heat`.
    """
    models, age = puzzles(rng), rng.beta(0.7, 1.4, 90)
    weight = 0.7 * rng.beta(4, 1.5, 90) + rise * age
    if measure == "share":
        weight = (rng.random(90) < 0.25 + rise * age) * 1.0
    temperature = rng.lognormal(np.log(0.07), 0.5, 90) * heat**age
    stimuli = Stimuli(blenders(rng, models, PAIR, weight, temperature, np.arange(90)), models)
    noise, blend = ("both", ()) if measure == "share" else (None, PAIR)
    study = FittedStudy(stimuli, resolve(PAIR), 0, noise, "sum", None, blend)
    slopes = study.everyone.slope_table(rng, {"age": age}).set_index(["measure", "norm"])
    found = slopes.loc[measure, PAIR[0]]
    return found.low > 0 or found.high < 0


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    tables = ["verdicts", "conditions", "blends", "slopes", "intervals"]
    parser.add_argument("tables", nargs="*", default=tables)
    parser.add_argument("--kinds", nargs="+", default=list(KINDS), choices=list(KINDS))
    parser.add_argument("--studies", type=int, default=200, help="for each design and row")
    options, rng = parser.parse_args(), np.random.default_rng(2027)
    found = designs(options.kinds) if set(options.tables) - {"blends", "slopes"} else {}
    if "verdicts" in options.tables:
        for (kind, trials), shapes in found.items():
            rates = [verdict_rates(rng, design, options.studies) for design in shapes]
            means = {name: [np.mean(r[name]) for r in rates if r[name]] for name in _SITUATIONS}
            cells = (f"{np.mean(m):.1%} ({min(m):.0%} to {max(m):.0%})" for m in means.values())
            row(kind, trials, *cells)
    if "conditions" in options.tables:
        for (kind, trials), shapes in found.items():
            if kind in ("rank", "choice") and shapes[0].repeats == 1:
                rates = np.vstack([differences(rng, d, options.studies // 6) for d in shapes])
                row(kind, trials, *(f"{rate:.0%}" for rate in rates.mean(0)))
    if "blends" in options.tables:
        for within in (False, True):
            rates = [
                np.mean(
                    [blend_differences(rng, within, *c) for _ in range(options.studies // 2)], 0
                )
                for c in [(0, 1), (0, 3), (0.2, 1)]
            ]
            row("within" if within else "between", *(f"{x:.0%}" for x in np.ravel(rates, "F")))
    if "slopes" in options.tables:
        for measure, rise in (("share", 0.6), ("weight", 0.3)):
            rates = [
                np.mean([slope_found(rng, measure, *c) for _ in range(options.studies // 2)])
                for c in [(0, 1), (0, 4), (rise, 1)]
            ]
            row(measure, *(f"{rate:.0%}" for rate in rates))
    if "intervals" in options.tables:
        for (people, noise, shares), ((kind, trials), shapes) in product(
            POPULATIONS, found.items()
        ):
            covered = [
                coverage(rng, d, people, noise, shares, options.studies // 2) for d in shapes
            ]
            cells = (f"{share:.0%}" for share in np.concatenate(covered).mean(0))
            row(people, noise, shares, kind, trials, *cells)


if __name__ == "__main__":
    main()
