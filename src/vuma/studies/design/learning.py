"""Rounds of creatures, from which people learn an environment by experience."""

import logging
from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np

from vuma.beliefs import BeliefModel, Floats
from vuma.errors import InputError
from vuma.norms.catalogue import Norms, resolve
from vuma.scoring import usefulness_in
from vuma.studies.design.materials import training_trials
from vuma.ties import best, compare

log = logging.getLogger(__name__)

MAX_TRAINING = 10_000  # trials for one person, whose data then stay below JATOS's 5 MB
_LENGTHS = range(100, 1_001, 50)

Creature = dict[str, Any]


def training_rounds(
    model: BeliefModel, trials: int, rounds: int, seed: int
) -> list[list[Creature]]:
    """Rounds of creatures, each with its `kind`, its `answers`, and the `best` guesses at it.

    All are dealt at once and then shared out, so that each round has its share of every kind,
    and rare answers are rounded up once rather than in every round.
    """
    dealt = training_trials(model, trials * rounds, seed)
    columns = zip(("hypothesis", *model.questions), (model.hypotheses, *model.answers), strict=True)
    creatures = sorted(
        zip(*(map(names.index, dealt[column]) for column, names in columns), strict=True)
    )
    answers = np.array(creatures)[:, 1:]
    joint = model.prior * model.likelihood[range(answers.shape[1]), :, answers].prod(axis=1)
    found = [
        {"kind": kind, "answers": given, "best": np.flatnonzero(likeliest).tolist()}
        for (kind, *given), likeliest in zip(creatures, best(joint), strict=True)
    ]
    return [found[start::rounds] for start in range(rounds)]


def experienced(model: BeliefModel, creatures: list[Creature]) -> BeliefModel:
    """`model` with the frequencies among these creatures as its probabilities."""
    counts = np.zeros(model.likelihood.shape)
    for creature in creatures:
        counts[range(len(counts)), creature["kind"], creature["answers"]] += 1
    met = counts.sum(axis=-1, keepdims=True)
    likelihood = np.divide(counts, met, out=model.likelihood.copy(), where=met > 0)
    return replace(model, prior=met[0, :, 0] / len(creatures), likelihood=likelihood)


def round_length(
    models: Collection[BeliefModel], norms: Norms, trials: int | None, rounds: int, seed: int
) -> int:
    """`trials`, or else the shortest round after which each norm still prefers what it should.

    The analysis uses the model. Someone who follows a norm on what they saw in a round that is
    too short would seem to follow another.
    """
    if (total := (trials or _LENGTHS[0]) * rounds * len(models)) > MAX_TRAINING:
        raise InputError(
            f"One person could get {total:,} training trials, and the limit is {MAX_TRAINING:,}. "
            "Lower online.learning.trials or online.learning.rounds."
        )
    norms = resolve(norms)

    def preferences(model: BeliefModel) -> Floats:
        values = usefulness_in(model, norms)[0]
        return compare(values[:, :, None], values[:, None, :]).astype(float)

    def faithful(length: int) -> bool:
        return all(
            (preferences(experienced(model, creatures))[preferences(model) > 0] > 0).all()
            for model in models
            for creatures in training_rounds(model, length, rounds, seed)
        )

    if trials:
        if not faithful(trials):
            log.warning("In a round of %d, some norm's preferences are not the model's.", trials)
        return trials
    lengths = [length for length in _LENGTHS if length * rounds * len(models) <= MAX_TRAINING]
    if length := next(filter(faithful, lengths), None):
        log.info("Each round of learning has %d trials.", length)
        return length
    raise InputError(
        f"Even {lengths[-1]:,} creatures are too few to learn this design from: on their "
        "frequencies, some norm prefers other questions than on the model. Design for fewer "
        "norms or environments, or set online.learning.trials to accept that."
    )
