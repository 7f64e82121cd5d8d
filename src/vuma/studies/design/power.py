"""How many participants? The power of simulated studies, as tables."""

import logging
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from vuma.behaviour.groups import RANDOM
from vuma.behaviour.kinds import KINDS
from vuma.behaviour.noise import NoiseModel
from vuma.behaviour.noise_models import noise_models
from vuma.beliefs import BeliefModel
from vuma.defaults import SEED
from vuma.display import Result, counted
from vuma.errors import InputError, check_type
from vuma.norms.catalogue import Norms, resolve
from vuma.seeds import generator
from vuma.studies.design.curves import Curve
from vuma.studies.design.experiment import Experiment, Recruitment
from vuma.studies.design.plan import Plan
from vuma.studies.design.populations import Truth, described, truths, unanimous
from vuma.studies.intervals import wilson

NO_WINNER = "no winner"

Models = BeliefModel | Iterable[BeliefModel] | Mapping[str, BeliefModel]

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False, repr=False)
class Power(Result):
    """Power against sample size, the samples that reach the targets, and the recovery matrix."""

    curves: pd.DataFrame
    sample_sizes: pd.DataFrame
    recovery: pd.DataFrame

    @property
    def needed(self) -> int | None:
        """The sample for the lowest target in the worst case simulated; None if none sufficed."""
        table = self.sample_sizes
        sizes = table["participants"][table["target"] == table["target"].min()]
        return None if sizes.isna().any() else int(sizes.max())

    @property
    def finding(self) -> str:
        target = f"{self.sample_sizes['target'].min():.0%} power"
        if self.needed is None:
            notes = self.sample_sizes.query("target == target.min() and note != ''")["note"]
            return f"Not every simulated case reaches {target}. {' '.join(notes.unique())}"
        each = " in each condition" * bool(self.sample_sizes["conditions"].max() > 1)
        people = counted(self.needed, "participant")
        return f"In the worst case simulated, {target} takes about {people}{each}."

    def _shown(self) -> tuple[str, pd.DataFrame]:
        cases = self.sample_sizes.groupby(["norm", "noise", "target"], sort=False)["participants"]
        worst = cases.agg(lambda sizes: "not reached" if sizes.isna().any() else str(sizes.max()))
        table = worst.unstack().rename(columns=lambda target: f"people for {target:.0%}")
        return self.finding, table.reset_index().rename_axis(columns=None)


@dataclass(frozen=True)
class _Case:
    """One truth to find, among people who respond with this noise."""

    truth: Truth
    noise: NoiseModel
    obstacle: str  # why no sample finds it, if none does
    curve: Curve = field(default_factory=Curve)


def power(model: Models, norms: Norms, seed: int = SEED, **settings: Any) -> Power:
    """How many participants? Simulate studies of a model, and analyse them as real ones.

    Power is how often the analysis names the norm that leads or, with `conditions`, finds the
    difference in its share. It never singles out a norm if another predicts the same;
    `group_power` is the power for their group.

    The defaults analyse thousands of studies, which takes about a minute. For a first look, ask
    for one level of noise, one target and fewer simulations.

    Parameters
    ----------
    model
        One model, or a list or mapping of those that everyone sees.
    norms
        Two or more. Names, such as "impact" or "sharma_mittal(2, 5)", or functions of a prior and a
        likelihood.
    seed
        The same seed gives the same result.
    **settings
        The fields of `Plan`, which has their defaults: `response`, `repeats`, `population`,
        `conditions`, `noise`, `noise_model`, `targets`, `participants`, `simulations` and
        `recovery_participants`. docs/designs.md describes them.

    Returns
    -------
    Power
        The sample `needed`, and the tables `curves`, `sample_sizes` and `recovery`.

    Examples
    --------
    >>> model = vuma.read_model("resources/nelson2005/vuma_experiment.csv")
    >>> norms = ["diagnosticity", "information_gain"]
    >>> found = vuma.power(model, norms, noise=0.1, participants=20, simulations=10)
    >>> found.needed
    20
    """
    plan = Plan(**settings)
    if isinstance(model, Mapping):
        model = model.values()
    models = list(model) if isinstance(model, Iterable) else [model]
    for each in models:
        check_type("power", each, BeliefModel, "what read_model or a design's `models` gives")
    chosen = resolve(norms, models)
    if min((len(each.questions) for each in models), default=0) < 2 or len(chosen) < 2:
        raise InputError("Power needs two questions, and two different norms that can score them.")
    experiment = Experiment(models, chosen, KINDS[plan.response], plan.repeats)
    sought = truths(plan, experiment)

    cases, recovery = [], []
    for level in sorted(set(plan.noise)):
        rng = generator(seed, f"power at noise {float(level)}")
        noises = noise_models(plan.noise_model, experiment.stimuli, [level])
        own = [_Case(t, noise, _obstacle(t, experiment)) for noise in noises for t in sought]
        recovery.append(_recover(rng, experiment, noises, own, plan))
        _follow(rng, experiment, own, plan)
        cases += own
        studies = sum(sum(case.curve.studies.values()) for case in own)
        log.info("The curves at noise %g took %d simulated studies.", level, studies)
    curves, sizes = _tables(cases, experiment, plan)
    return Power(curves, sizes, pd.concat(recovery, ignore_index=True))


def _obstacle(truth: Truth, experiment: Experiment) -> str:
    groups = experiment.groups
    if truth.group == groups.random and (truth.norms != [RANDOM] or not groups.random):
        return "It ties on every question, so no sample tells it from random responding."
    if truth.norms != [groups.labels[truth.group]]:
        return f"No sample tells these norms apart: {groups.labels[truth.group]}."
    shares, *other_condition = experiment.by_group(truth.shares).round(9)
    if not other_condition and np.count_nonzero(shares >= shares[truth.group]) > 1:
        return "Norms that the design cannot tell apart have as large a share between them."
    return ""


def _recover(
    rng: np.random.Generator,
    experiment: Experiment,
    noises: Sequence[NoiseModel],
    cases: Sequence[_Case],
    plan: Plan,
) -> pd.DataFrame:
    """Who wins if everyone is of one group. The studies also serve the curves that they fit."""
    labels, size, rows = experiment.groups.labels, plan.recovery_participants, []
    # A search spends its simulations elsewhere.
    count = plan.simulations if plan.participants is not None else -(-plan.simulations // 3)
    each = unanimous(experiment)
    studies = [Recruitment(noise, shares, size) for noise in noises for shares in each]
    leaders = experiment.leaders(rng, [study for study in studies for _ in range(count)])
    wins = np.eye(len(labels) + 1, dtype=int)[leaders.reshape(-1, count)].sum(1)
    for study, label, won in zip(studies, labels * len(noises), wins, strict=True):
        rows += [
            (study.noise.levels[0], size, label, winner, times / count, count, study.noise.name)
            for winner, times in zip([*labels, NO_WINNER], won, strict=True)
        ]
        for case in cases:
            if case.noise is study.noise and np.array_equal(case.truth.shares, [study.shares]):
                case.curve.add(size, count, won[case.truth.group])
    columns = ["noise", "participants", "generating", "recovered", "share", "simulations"]
    return pd.DataFrame(rows, columns=[*columns, "noise_model"])


def _follow(
    rng: np.random.Generator, experiment: Experiment, cases: Sequence[_Case], plan: Plan
) -> None:
    """Simulate what the curves ask for, in rounds, because studies are cheaper by the batch."""
    while asked := [
        (case, size, count)
        for case in cases
        for size, count in _wanted(case, experiment, plan).items()
    ]:
        studies = [(case, size) for case, size, count in asked for _ in range(count)]
        arms = [
            [Recruitment(case.noise, case.truth.shares[arm], size) for case, size in studies]
            for arm in range(2 if plan.conditions else 1)
        ]
        group = np.array([case.truth.group for case, _ in studies])
        if plan.conditions:
            true = np.sign(np.subtract(*experiment.by_group(cases[0].truth.shares)).round(9))
            signs = experiment.differences(rng, *arms)[np.arange(len(group)), group]
            found = signs * true[group] > 0
        else:
            found = experiment.leaders(rng, *arms) == group
        ends = np.cumsum([count for _, _, count in asked])
        for (case, size, count), end in zip(asked, ends, strict=True):
            case.curve.add(size, count, int(found[end - count : end].sum()))


def _wanted(case: _Case, experiment: Experiment, plan: Plan) -> Mapping[int, int]:
    curve, start = case.curve, plan.recovery_participants
    if case.obstacle and case.truth.group == experiment.groups.random:
        return {} if curve.studies else {start: 1}
    if plan.participants is not None:
        return curve.along([*plan.participants, start], plan.simulations, max(plan.targets))
    wanted: Counter[int] = Counter()
    for target in plan.targets:
        wanted |= Counter(curve.towards(target, plan.simulations, start, not case.obstacle))
    return wanted


def _tables(
    cases: Sequence[_Case], experiment: Experiment, plan: Plan
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The curves and the sample sizes, a norm at a time."""
    groups, points, sizes = experiment.groups, [], []
    assumed = {
        "response": plan.response,
        "trials": len(experiment.stimuli) * plan.repeats,
        "conditions": len(plan.conditions or [None]),
        "population": described(plan),
    }
    for norm in (*groups.norms, RANDOM):
        for case in (case for case in cases if norm in case.truth.norms):
            curve, label = case.curve, groups.labels[case.truth.group]
            row = {"norm": norm, "group": label, "noise": case.noise.levels[0]}
            for size, count in sorted(curve.studies.items()):
                of_group = 0.0 if label == RANDOM != norm else curve.power(size)
                own = of_group * (label == norm)
                low, high = map(float, wilson(np.array(own), count))
                point = {"participants": size, "power": own, "group_power": of_group}
                error = {"simulations": count, "low": low, "high": high}
                points.append(row | point | error | {"noise_model": case.noise.name})
            for target in sorted(set(plan.targets)):
                short, enough = curve.crossing(target)
                note = case.obstacle or ("" if enough else f"More than {short} participants.")
                need = {"target": target, "participants": None if note else enough, "note": note}
                sizes.append(row | need | {"noise_model": case.noise.name} | assumed)
    return pd.DataFrame(points), pd.DataFrame(sizes).astype({"participants": "Int64"})
