"""A candidate experiment's tables, labelled so that they can stand beside another's."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from vuma.beliefs import BeliefModel
from vuma.errors import InputError
from vuma.norms.catalogue import NormLike
from vuma.studies.design.power import power
from vuma.studies.design.separation import separations


def assess(
    name: str,
    models: Mapping[str, BeliefModel],
    norms: Sequence[NormLike],
    seed: int,
    reference_trials: int,
    **plan: Any,
) -> dict[str, pd.DataFrame]:
    """The tables of `power(**plan)` and `separation`, each with a column that names the model."""
    try:
        tables = power(models, norms, seed, **plan).tables
    except InputError as error:
        raise InputError(f"For the model {name}: {error}") from None
    choices = plan.get("response") == "choice"
    tables["separation"] = separations(models, norms, seed, reference_trials, choices)
    for table in tables.values():
        table.insert(0, "model", name)
    return tables
