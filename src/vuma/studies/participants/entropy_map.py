"""How well each Sharma-Mittal entropy accounts for the responses (Crupi et al., 2018)."""

from collections.abc import Mapping, Sequence
from itertools import product

import numpy as np
import pandas as pd

from vuma.behaviour.blocks import add_up
from vuma.behaviour.trials import Responses
from vuma.beliefs import BeliefModel
from vuma.errors import InputError
from vuma.norms.catalogue import resolve
from vuma.studies.participants.agreement import standardised
from vuma.studies.participants.stimuli import Stimuli


def entropy_map(
    responses: Responses,
    models: Mapping[str, BeliefModel],
    orders: Sequence[float],
    degrees: Sequence[float],
) -> pd.DataFrame:
    """People's `mean_spearman` with the Sharma-Mittal norm of each `order` and `degree`."""
    grid = list(product(sorted(set(map(float, orders))), sorted(set(map(float, degrees)))))
    if not grid:
        raise InputError("The map needs at least one order and one degree.")
    stimuli = Stimuli(responses, models)
    weight = responses.counts / stimuli.trials / responses.counts.sum()
    norms = resolve([f"sharma_mittal({order}, {degree})" for order, degree in grid])
    mean = np.zeros(len(grid))
    for block in stimuli.blocks(norms):
        # A correlation is a dot product, so people are averaged once, and not once for each norm.
        average = np.zeros(block.shown.shape)
        given = standardised(block.rankings)
        add_up(average, block.situation, block.response, given, weight[block.person])
        predicted = standardised(stimuli.kind.predict(block.usefulness))
        mean += np.einsum("skq,sq->k", predicted, average)
    return pd.DataFrame(grid, columns=["order", "degree"]).assign(mean_spearman=mean.round(12) + 0)
