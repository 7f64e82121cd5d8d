"""How often the analysis of participants is right, in simulated studies: the manual's tables.

    python benchmarks/calibrate.py [verdicts] [conditions] [intervals] [--studies N]

Half of each row's studies have order noise and half softmax noise; the analysis weighs both.
"""

import argparse
from collections import defaultdict
from dataclasses import replace
from itertools import product

import numpy as np

from vuma.behaviour.contrasts import difference
from vuma.behaviour.groups import Groups, Likeness
from vuma.behaviour.kinds import CHOICE, RANK
from vuma.behaviour.noise_models import noise_models
from vuma.behaviour.simulation import simulate
from vuma.behaviour.verdict import fit_populations, judge_simulated, simulated_evidence
from vuma.scoring import usefulness_in
from vuma.studies.design.constraints import Constraints
from vuma.studies.design.optimise import optimise
from vuma.studies.intervals import share_intervals

NORMS = ["diagnosticity", "information_gain", "probability_gain", "impact"]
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
        people = simulate(rng, self.kind, responding, stimuli, follows)
        blocks = [replace(b, usefulness=self.stimuli[b.offer]) for b in people.sample.blocks]
        blocks = [b.take(np.arange(len(b.trial)).repeat(self.repeats)) for b in blocks]
        return replace(people, sample=replace(people.sample, blocks=blocks))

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
                self.kind.matches(self.kind.predict(own), self.kind.predict(each))
                for own, each in zip(rule, self.stimuli, strict=True)
            ]
            if not np.all(matches, axis=0).any():
                return rule
        return None

    def draws(self, rng, people):
        """Draws (D, E, G + 1) of the shares, as the analysis of a real study takes them."""
        evidence = simulated_evidence(people, self.groups, self.noises)
        fitted = fit_populations(rng, evidence, self.groups, people.study, people.counts)
        return fitted.draws(self.groups)


def designs(seed=2027):
    """For each kind of response and number of trials, an optimised design of each shape."""
    found = defaultdict(list)
    for shape in SHAPES:
        limits = Constraints(*shape, likelihood=(0.01, 0.99))
        plan = {"searches": 1, "sweeps": 20, "reference_trials": 20_000}
        models = [optimise(NORMS, limits, seed=seed + t, **plan).model for t in range(TRIALS)]
        stimuli = [usefulness_in(model, NORMS) for model in models]
        for kind, trials in product((RANK, CHOICE), (1, TRIALS)):
            found[kind.name, trials].append(Design(kind, stimuli[:trials]))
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
        low, high = share_intervals(design.draws(rng, simulated), people)
        place = np.append(groups.group, groups.random)[roles]
        low, high = (np.take_along_axis(end, place, axis=1) for end in (low, high))
        covered.append(((low <= truth) & (truth <= high))[:, [0, 1, -1]])
    return np.concatenate(covered)


def differences(rng, design, shares, noises, studies):
    """Whether two conditions of 60, split between two norms, were found to differ in the first."""
    found = []
    for model in ("order", "softmax"):
        pairs = rng.permuted(np.tile(design.groups.distinct, (studies // 2, 1)), axis=1)[:, :2]
        draws = []
        for share, noise in zip(shares, noises, strict=True):
            follows = np.take_along_axis(pairs, (rng.random((len(pairs), 60)) > share) * 1, axis=1)
            drawn = design.draws(rng, design.people(rng, follows, noise, model))
            draws.append(drawn[:, np.arange(len(pairs)), design.groups.group[pairs[:, 0]]])
        _, low, high = difference(rng, *draws)
        found += list((low > 0) | (high < 0))
    return found


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", default=["verdicts", "conditions", "intervals"])
    parser.add_argument("--studies", type=int, default=200, help="for each design and row")
    options, rng, found = parser.parse_args(), np.random.default_rng(2027), designs()
    if "verdicts" in options.tables:
        for (kind, trials), shapes in found.items():
            rates = [verdict_rates(rng, design, options.studies) for design in shapes]
            means = {name: [np.mean(r[name]) for r in rates if r[name]] for name in _SITUATIONS}
            cells = (f"{np.mean(m):.1%} ({min(m):.0%} to {max(m):.0%})" for m in means.values())
            row(kind, trials, *cells)
    if "conditions" in options.tables:
        cases = [((0.5, 0.5), (0.3, 0.3)), ((0.5, 0.5), (0.15, 0.45)), ((0.7, 0.3), (0.3, 0.3))]
        for (kind, trials), shapes in list(found.items())[:4]:
            rates = [[differences(rng, d, *c, options.studies // 5) for d in shapes] for c in cases]
            row(kind, trials, *(f"{np.mean(rate):.0%}" for rate in rates))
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
