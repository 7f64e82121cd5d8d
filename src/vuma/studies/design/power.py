"""How many participants? Simulated studies, put through the real analysis of participants."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from vuma.behaviour.order import simulate_rankings
from vuma.beliefs import BeliefModel, Floats
from vuma.errors import InputError
from vuma.norms.catalogue import NormLike, resolve
from vuma.scoring import merit
from vuma.seeds import generator
from vuma.studies.intervals import wilson
from vuma.studies.participants.selection import DECISIVE, group_norms, select_norms
from vuma.ties import ranks

RANDOM, NO_WINNER = "random", "no winner"
TARGETS = (0.8, 0.95)

_SATURATED = 0.99  # a curve that reaches this power is not followed to larger samples
_BATCH = 500_000  # ranks simulated at a time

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

    A norm is recovered when its protected exceedance passes 0.95 and no other norm predicts the
    same ranking. `group_power` drops the second condition.
    """
    chosen = resolve(norms, [model])
    names = np.array([norm.name for norm in chosen])
    if len(model.questions) < 2 or not 2 <= len(set(names)) == len(names):
        raise InputError("Power needs two questions, and two different norms that can score them.")
    if not (len(noise) and len(participants)) or (
        min(*participants, simulations, recovery_participants) < 1
    ):
        raise InputError("Power needs a noise level, and participants and simulations from 1 up.")
    noise = sorted(set(noise))
    predicted = ranks(merit(model.prior, model.yes_first, chosen))
    indifferent = ranks(np.zeros(len(model.questions)))
    leaders, group = group_norms(predicted, indifferent)
    random = len(leaders)
    labels = [" / ".join(names[group == g]) for g in range(random)] + [RANDOM]
    truths = np.vstack([predicted[leaders], indifferent])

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
            won = _winners(rng, truths[followed], level, predicted, size, simulations)
            for g, shares in zip(followed, won, strict=True):
                wins[g, level][size] = shares[g] if g < random else 0.0
                if size == recovery_participants:
                    recovery += [
                        (level, size, labels[g], winner, share, simulations)
                        for winner, share in zip([*labels, NO_WINNER], shares, strict=True)
                    ]
            rising = [g for g in rising if wins[g, level][size] < _SATURATED]
            log.info("Simulated studies of %d participants at noise %g.", size, level)

    alone = (np.bincount(group)[group] == 1) & (group < random)
    curves = pd.DataFrame(
        [
            (name, labels[g], level, size, share * single, share, simulations)
            for name, g, single in zip(names.tolist(), group, alone, strict=True)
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
    followed: Floats,
    noise: float,
    predicted: Floats,
    size: int,
    simulations: int,
) -> Floats:
    """How often (C, G + 2) each group, random responding, or nothing wins, by `followed` (C, Q)."""
    cases = np.repeat(np.arange(len(followed)), simulations)
    batch = max(1, _BATCH // (size * predicted.shape[1]))
    decisive = []
    for start in range(0, len(cases), batch):
        case = cases[start : start + batch, None]
        rankings = simulate_rankings(rng, followed[case], noise, (len(case), size))
        decisive.append(select_norms(rng, rankings, predicted).protected_exceedance > DECISIVE)
    won = np.concatenate(decisive)
    outcomes = np.column_stack([won, ~won.any(axis=1)])
    shares: Floats = outcomes.reshape(len(followed), simulations, -1).mean(axis=1)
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
