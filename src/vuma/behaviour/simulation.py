"""Simulated studies, ready for the analysis that real ones get."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vuma.behaviour.blocks import Block, distinct_rankings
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
    follows: Indices | Sequence[Indices],
    level: Indices | int = 0,
    repeats: int = 1,
) -> People:
    """E studies of N people, each of whom `follows` (E, N) a norm, or -1 for none.

    Everyone responds so many times to each of `stimuli` (1, K, Q), at their `level` of `noise`.
    In a list of studies, N may differ.
    """
    study = np.arange(len(follows)).repeat(list(map(len, follows)))
    person = np.arange(len(study)).repeat(repeats)
    levels = np.broadcast_to(np.ravel(level), study.shape)
    who = Followers(np.zeros_like(person), np.concatenate(follows)[person], levels[person])
    blocks = []
    for offer, usefulness in enumerate(stimuli):
        places = np.arange(usefulness.shape[-1])[None]
        rankings, response = distinct_rankings(
            *kind.simulate(rng, noise, usefulness, who, places.astype(float) + 1, who.situation)
        )
        trial = offer * len(person) + np.arange(len(person))
        blocks.append(
            Block(offer, places, usefulness, rankings, trial, person, who.situation, response)
        )
    sample = Sample(blocks, study, [each.shape[-1] for each in stimuli])
    return People(kind, np.ones(len(study), dtype=np.int64), study, sample)


def together(parts: Sequence[People]) -> People:
    """The studies of all `parts`, which had the same stimuli, numbered in that order."""
    blocks: list[Block] = []
    study = np.empty(0, dtype=np.intp)
    for part in parts:
        blocks += [replace(b, person=b.person + len(study)) for b in part.sample.blocks]
        study = np.append(study, part.study + study.max(initial=-1) + 1)
    sample = Sample(blocks, study, parts[0].sample.widths)
    return People(parts[0].kind, np.concatenate([part.counts for part in parts]), study, sample)
