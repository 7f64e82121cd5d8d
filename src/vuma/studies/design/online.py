"""The stimuli of the online experiment, as plain lists for its page."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from vuma.beliefs import BeliefModel, Floats
from vuma.errors import InputError
from vuma.studies.design.learning import training_rounds
from vuma.studies.design.materials import Handout, counterbalance, population
from vuma.studies.design.model_code import model_code

MAX_SHAPES = 8  # of icons
MAX_ICONS = 200  # in one array

Plain = dict[str, Any]


def environments(
    models: Mapping[str, BeliefModel], format: str, learning: Mapping[str, Any], seed: int
) -> list[Plain]:
    """Each model with its counterbalanced versions, and what `format` needs to show it."""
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
            each["rounds"] = training_rounds(model, learning["trials"], learning["rounds"], seed)
        found.append(each)
    return found


def _sheet(model: BeliefModel, sheet: Handout) -> Plain:
    payoffs = sheet.shown.payoffs
    return {
        "labels": sheet.shown.questions,
        "kinds": sheet.shown.hypotheses,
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
