"""How many participants? Simulated studies, put through the real analysis of participants."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from vuma.behaviour.groups import RANDOM, Groups, Likeness
from vuma.behaviour.kinds import RANK
from vuma.behaviour.noise import Indices
from vuma.behaviour.noise_models import noise_models
from vuma.behaviour.order import Order
from vuma.behaviour.simulation import simulate
from vuma.behaviour.verdict import judge_simulated
from vuma.beliefs import BeliefModel, Floats
from vuma.errors import InputError
from vuma.norms.catalogue import NormLike, resolve
from vuma.scoring import usefulness_in
from vuma.seeds import generator
from vuma.studies.intervals import wilson

NO_WINNER = "no winner"
TARGETS = (0.8, 0.95)

_SATURATED = 0.97  # a curve that reaches this power is not followed to larger samples
_BATCH = 200_000  # ranks simulated at a time

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Power:
    """Power against sample size, the samples that reach TARGETS, and the recovery matrix."""

    curves: pd.DataFrame
    sample_sizes: pd.DataFrame
    recovery: pd.DataFrame


def power(
    model: BeliefModel,
    norms: Sequence[NormLike],
    seed: int,
    *,
    noise: Sequence[float],
    participants: Sequence[int],
    simulations: int,
    recovery_participants: int,
) -> Power:
    """Simulate studies in which everyone follows one norm and ranks the model's questions once.

    A norm is recovered when the analysis names it, which it never does if another norm predicts
    the same ranking. `group_power` is how often its group leads.
    """
    chosen = resolve(norms, [model])
    names = np.array([norm.name for norm in chosen])
    if len(model.questions) < 2 or len(names) < 2:
        raise InputError("Power needs two questions, and two different norms that can score them.")
    if not (len(noise) and len(participants)) or (
        min(*participants, simulations, recovery_participants) < 1
    ):
        raise InputError("Power needs a noise level, and participants and simulations from 1 up.")
    noise = sorted(set(noise))
    stimuli = [usefulness_in(model, chosen)]
    groups = Groups.of(names.tolist(), Likeness(len(names)).add(RANK.predict(stimuli[0])).alike)
    group, labels, random = groups.group, groups.labels, groups.random
    truths = np.append(groups.distinct, -1)

    # Norms of one group behave alike, so each group is simulated once.
    wins: dict[tuple[int, float], dict[int, float]] = defaultdict(dict)
    recovery = []
    for level in noise:
        rising = list(range(random))
        for size in sorted({*participants, recovery_participants}):
            followed = list(range(random + 1)) if size == recovery_participants else rising
            if not followed:
                continue
            rng = generator(seed, f"power at noise {float(level)}", size)
            won = _winners(rng, stimuli, groups, truths[followed], level, size, simulations)
            for g, shares in zip(followed, won, strict=True):
                wins[g, level][size] = shares[g] if g < random else 0.0
                if size == recovery_participants:
                    recovery += [
                        (level, size, labels[g], winner, share, simulations)
                        for winner, share in zip([*labels, NO_WINNER], shares, strict=True)
                    ]
            rising = [g for g in rising if wins[g, level][size] < _SATURATED]
            log.info("Simulated studies of %d participants at noise %g.", size, level)

    curves = pd.DataFrame(
        [
            (name, labels[g], level, size, share * single, share, simulations)
            for name, g, single in zip(names.tolist(), group, groups.alone, strict=True)
            for level in noise
            for size, share in wins[g, level].items()
        ],
        columns=["norm", "group", "noise", "participants", "power", "group_power", "simulations"],
    )
    curves["low"], curves["high"] = wilson(curves["power"].to_numpy(), simulations)
    columns = ["noise", "participants", "generating", "recovered", "share", "simulations"]
    return Power(curves, _sample_sizes(curves), pd.DataFrame(recovery, columns=columns))


def _winners(
    rng: np.random.Generator,
    stimuli: Sequence[Floats],
    groups: Groups,
    followed: Indices,
    noise: float,
    size: int,
    simulations: int,
) -> Floats:
    """How often (C, G + 2) each group, random responding, or nothing wins, by `followed` (C,)."""
    cases, noises = followed.repeat(simulations), noise_models("both", stimuli)
    batch = max(1, _BATCH // (size * sum(each.shape[-1] for each in stimuli)))
    leaders = np.full(len(cases), -1)
    for start in range(0, len(cases) * bool(groups.random), batch):
        follows = cases[start : start + batch, None].repeat(size, 1)
        people = simulate(rng, RANK, Order(noise), stimuli, follows)
        leaders[start : start + batch] = judge_simulated(rng, people, groups, noises).leader
    shares: Floats = np.eye(groups.random + 2)[leaders.reshape(-1, simulations)].mean(1)
    return shares


def _sample_sizes(curves: pd.DataFrame) -> pd.DataFrame:
    """For each target, the smallest simulated sample from which on power stays at or above it."""
    rows = []
    for (norm, group, level), curve in curves.groupby(["norm", "group", "noise"], sort=False):
        sizes = curve["participants"].to_numpy()
        from_here_on = np.minimum.accumulate(curve["power"].to_numpy()[::-1])[::-1]
        for target in TARGETS:
            enough = sizes[from_here_on >= target]
            if enough.size:
                note = ""
            elif group == RANDOM:
                note = "It ties on every question, so no sample tells it from random responding."
            elif group != norm:
                note = f"No sample tells these norms apart: {group}."
            else:
                note = f"More than {sizes[-1]} participants."
            rows.append((norm, group, level, target, enough[0] if enough.size else None, note))
    columns = ["norm", "group", "noise", "target", "participants", "note"]
    return pd.DataFrame(rows, columns=columns).astype({"participants": "Int64"})
