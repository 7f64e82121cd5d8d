"""The stimuli of the online experiment, as plain lists for its page."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from vuma.beliefs import BeliefModel, Floats
from vuma.errors import InputError
from vuma.studies.design.materials import Sheet, counterbalance, population, training_trials
from vuma.studies.design.model_code import model_code

MAX_SHAPES = 8  # of icons
MAX_ICONS = 200  # in one array
MAX_TRAINING = 10_000  # trials for one person, whose data then stay below JATOS's 5 MB

Plain = dict[str, Any]


def environments(
    models: Mapping[str, BeliefModel], format: str, learning: Mapping[str, Any], seed: int
) -> list[Plain]:
    """Each model with its counterbalanced versions, and what `format` needs to show it."""
    trials, rounds = learning["trials"], learning["rounds"]
    if format == "experience" and (total := trials * rounds * len(models)) > MAX_TRAINING:
        raise InputError(
            f"One person could get {total:,} training trials, and the limit is {MAX_TRAINING:,}. "
            "Lower online.learning.trials or online.learning.rounds."
        )
    found = []
    for name, model in models.items():
        each = {
            "name": name,
            "code": model_code(model),
            "hypotheses": model.hypotheses,
            "questions": model.questions,
            "answers": model.answers[0],
            "prior": model.prior.tolist(),
            "likelihood": model.likelihood.tolist(),
            "sheets": [_sheet(model, sheet) for sheet in counterbalance(model)],
        }
        if format == "frequencies":
            each["total"] = population(model)
        elif format == "icons":
            each["icons"] = {"prior": icons(model.prior), "likelihood": icons(model.likelihood)}
        elif format == "experience":
            each["rounds"] = training_rounds(model, trials, rounds, seed)
        found.append(each)
    return found


def _sheet(model: BeliefModel, sheet: Sheet) -> Plain:
    payoffs = sheet.shown.payoffs
    return {
        "labels": sheet.shown.questions,
        "questions": list(map(model.questions.index, sheet.questions)),
        "hypotheses": list(map(model.hypotheses.index, sheet.hypotheses)),
        "payoffs": payoffs and list(zip(payoffs.decisions, payoffs.values.tolist(), strict=True)),
    }


def icons(probabilities: Floats) -> int:
    """How many icons show these distributions (..., N) exactly: the nearest number to 100."""
    if probabilities.shape[-1] > MAX_SHAPES:
        raise InputError(
            f"Icon arrays tell at most {MAX_SHAPES} kinds or answers apart. "
            "Choose another online.format."
        )
    for count in sorted(range(1, MAX_ICONS + 1), key=lambda count: abs(count - 100)):
        if np.allclose(probabilities * count, np.round(probabilities * count), rtol=0, atol=1e-6):
            return count
    raise InputError(
        f"No array of up to {MAX_ICONS} icons shows the design's probabilities exactly. "
        "Use a step and a prior in whole percentages, or another online.format."
    )


def training_rounds(model: BeliefModel, trials: int, rounds: int, seed: int) -> list[list[Plain]]:
    """Rounds of creatures, each with its `kind`, its `answers`, and the `best` guesses at it.

    All are dealt at once and then shared out, so that each round has its share of every kind,
    and rare answers are rounded up once rather than in every round.
    """
    dealt = training_trials(model, trials * rounds, seed)
    columns = zip(("hypothesis", *model.questions), (model.hypotheses, *model.answers), strict=True)
    creatures = sorted(
        zip(*(map(names.index, dealt[column]) for column, names in columns), strict=True)
    )
    found = []
    for kind, *answers in creatures:
        joint = model.prior * model.likelihood[range(len(answers)), :, answers].prod(axis=0)
        best = [h for h, p in enumerate(joint) if math.isclose(p, joint.max())]
        found.append({"kind": kind, "answers": answers, "best": best})
    return [found[start::rounds] for start in range(rounds)]
