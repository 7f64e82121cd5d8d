"""Several candidate experiments side by side."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from vuma.beliefs import BeliefModel
from vuma.errors import InputError
from vuma.norms.catalogue import NormLike
from vuma.studies.design.power import power
from vuma.studies.design.separation import separations


def compare_models(
    models: Mapping[str, tuple[BeliefModel, Sequence[NormLike]]],
    seed: int,
    reference_trials: int,
    **plan: Any,
) -> dict[str, pd.DataFrame]:
    """The tables of `power(**plan)` and `separation`, each with a column that names the model."""
    tables: dict[str, list[pd.DataFrame]] = {}
    for name, (model, norms) in models.items():
        try:
            found = vars(power(model, norms, seed, **plan))
        except InputError as error:
            raise InputError(f"For the model {name}: {error}") from None
        found["separation"] = separations(model, norms, seed, reference_trials)
        for kind, table in found.items():
            table.insert(0, "model", name)
            tables.setdefault(kind, []).append(table)
    return {kind: pd.concat(parts, ignore_index=True) for kind, parts in tables.items()}
