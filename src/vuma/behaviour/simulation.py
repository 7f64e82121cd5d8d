"""Simulated studies, ready for the analysis that real ones get."""

from collections.abc import Sequence

import numpy as np

from vuma.behaviour.blocks import Block, distinct_rows
from vuma.behaviour.fit import Sample
from vuma.behaviour.kinds import Kind
from vuma.behaviour.noise import Followers, Indices, NoiseModel
from vuma.behaviour.verdict import People
from vuma.beliefs import Floats


def simulate(
    rng: np.random.Generator,
    kind: Kind,
    noise: NoiseModel,
    stimuli: Sequence[Floats],
    follows: Indices,
    level: Indices | int = 0,
    repeats: int = 1,
) -> People:
    """E studies of N people, each of whom `follows` (E, N) a norm, or -1 for none.

    Everyone responds so many times to each of `stimuli` (1, K, Q), at their `level` of `noise`.
    """
    person = np.arange(follows.size).repeat(repeats)
    levels = np.broadcast_to(level, follows.shape).ravel()
    who = Followers(np.zeros_like(person), follows.ravel()[person], levels[person])
    blocks = []
    for offer, usefulness in enumerate(stimuli):
        places = np.arange(usefulness.shape[-1])[None]
        rankings = kind.simulate(
            rng, noise, usefulness, who, places.astype(float) + 1, who.situation
        )
        first, response = distinct_rows(rankings)
        trial = offer * len(person) + np.arange(len(person))
        blocks.append(
            Block(
                offer, places, usefulness, rankings[first], trial, person, who.situation, response
            )
        )
    study = np.arange(len(follows)).repeat(follows.shape[1])
    sample = Sample(blocks, study, [each.shape[-1] for each in stimuli])
    return People(kind, np.ones(len(study), dtype=np.int64), study, sample)
