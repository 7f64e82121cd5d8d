"""A study of participants from its files: the models, the responses and any predictions."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from vuma.files.model_sets import read_models, read_named
from vuma.files.predictions import read_predictions
from vuma.files.responses import read_responses
from vuma.studies.participants.analysis import analyse
from vuma.studies.participants.base_rates import PARAMETERS, RATES, BaseRates, fit_base_rates
from vuma.studies.participants.predictions import asked_questions
from vuma.studies.participants.summaries import Unreported

_DESIGNS = "results/designs"


def analyse_files(
    *,
    models: Mapping[str, Path],
    own_models: Mapping[str, Any] | None,
    questions: Sequence[str] | None,
    reading: Mapping[str, Any],
    predictions: Path | None,
    unreported: Mapping[str, Any] | None,
    heat_map: Mapping[str, Sequence[float]],
    analysis: Mapping[str, Any],
    base_rates: Mapping[str, float] | None,
    norms: Sequence[str],
    seed: int,
) -> dict[str, pd.DataFrame]:
    """Every table of a study, from its settings in the config."""
    designs = [
        each
        for name, path in models.items()
        if path.is_relative_to(_DESIGNS)
        for each in ([file.stem for file in path.iterdir()] if path.is_dir() else [name])
    ]
    found = read_named(models)
    if own_models:
        folder, space = own_models["folder"], own_models["space"]
        found = read_models(folder or space, space=bool(space), ignore=own_models["ignore"])
    asked = asked_questions(found, questions)
    responses = read_responses(questions=asked, models=found, designs=designs, **reading)
    unseen = Unreported(**unreported) if unreported else None
    outside = read_predictions(predictions) if predictions else None
    result = analyse(
        responses, found, norms, seed, unseen, predictions=outside, heat_map=heat_map, **analysis
    )
    fitted = BaseRates(pd.DataFrame(columns=PARAMETERS), pd.DataFrame(columns=RATES))
    if base_rates:
        fitted = fit_base_rates(responses, norms, **base_rates)
    return result.tables | fitted.tables
