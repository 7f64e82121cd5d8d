"""Whom simulated studies recruit, and what the analysis should then find."""

from typing import NamedTuple

import numpy as np

from vuma.behaviour.groups import RANDOM
from vuma.beliefs import Floats
from vuma.errors import InputError
from vuma.norms.names import norm_name
from vuma.studies.design.experiment import Experiment
from vuma.studies.design.plan import Plan, Shares


class Truth(NamedTuple):
    """That `group` leads in one population, or that its share differs between two."""

    group: int
    shares: Floats  # (1 or 2, K + 1) of each norm and, last, of random responders
    norms: list[str]  # those whose power this is


def unanimous(experiment: Experiment) -> Floats:
    """The shares (G + 1, K + 1) if everyone is of one group. Its first norm stands for it."""
    groups = experiment.groups
    return np.eye(len(groups.norms) + 1).take(np.append(groups.distinct, -1), axis=0)


def truths(plan: Plan, experiment: Experiment) -> list[Truth]:
    """What there is to find under `plan`. Each has a curve of power."""
    groups = experiment.groups
    members = [
        np.compress(groups.group == g, groups.norms).tolist() for g in range(groups.random + 1)
    ]
    if isinstance(majority := plan.population, int | float):
        each = unanimous(experiment)
        others = (each.sum(0) - each) / max(groups.random, 1) if groups.random else each
        mixed = majority * each + (1 - majority) * others
        if not plan.conditions:
            return [Truth(g, mixed[[g]], norms) for g, norms in enumerate(members) if norms]

    shares = np.array([_as_array(each, groups.norms) for each in plan.populations])
    if plan.conditions:
        # Random responders make up the rest, and are nobody's hypothesis.
        if not (sought := np.append(~np.isclose(*shares[:, :-1]), False)).any():
            raise InputError("The two conditions have the same shares, so there is none to find.")
    elif (sought := np.isclose(shares[0], shares.max())).sum() > 1:
        by_group = experiment.by_group(shares[0])
        if np.isclose(by_group, by_group.max()).sum() > 1:
            raise InputError("No share in the population is the largest, so there is none to find.")
    names = np.array([*groups.norms, RANDOM])
    group = np.append(groups.group, groups.random)
    return [
        Truth(g, shares, names[sought & (group == g)].tolist())
        for g in np.unique(group[sought]).tolist()
    ]


def described(plan: Plan) -> str:
    """The population in words, for a table."""

    def mix(shares: Shares) -> str:
        return ", ".join(f"{100 * share:.4g}% {norm}" for norm, share in shares.items())

    if plan.conditions:
        return " against ".join(f"{name} ({mix(each)})" for name, each in plan.conditions.items())
    if not isinstance(plan.population, int | float):
        return mix(plan.population)
    if plan.population == 1:
        return "everyone follows one norm"
    return (
        f"{100 * plan.population:.4g}% follow one norm, and the rest are spread evenly over the "
        "others and random responding"
    )


def _as_array(shares: Shares, norms: tuple[str, ...]) -> Floats:
    known, array = [*norms, RANDOM], np.zeros(len(norms) + 1)
    for given, share in shares.items():
        if (name := given if given in known else norm_name(given)) not in known:
            raise InputError(f"A population takes shares of {', '.join(known)}, not of {given}.")
        array[known.index(name)] += share
    shared: Floats = array / array.sum()
    return shared
