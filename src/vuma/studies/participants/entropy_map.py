"""How well each Sharma-Mittal entropy accounts for the responses (Crupi et al., 2018)."""

from collections.abc import Mapping, Sequence
from itertools import product

import numpy as np
import pandas as pd

from vuma.behaviour.trials import Responses
from vuma.beliefs import BeliefModel
from vuma.errors import InputError
from vuma.studies.participants.agreement import standardised
from vuma.studies.participants.comparison import distinct_rankings, given_to, trials_per_participant
from vuma.studies.participants.predictions import asked_models, predicted_ranks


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
    weight = responses.counts / trials_per_participant(responses) / responses.counts.sum()
    norms = [f"sharma_mittal({order}, {degree})" for order, degree in grid]
    predicted = predicted_ranks(asked_models(responses, models), norms, responses.kind)
    mean = np.zeros(len(grid))
    for offer, ranks in enumerate(predicted):
        participant, values = given_to(responses, offer)
        # A correlation is a dot product, so people are averaged once, and not once for each norm.
        rankings, which = distinct_rankings(responses, values)
        weights = np.bincount(which, weight[participant])
        average = np.einsum("u,uq->q", weights, standardised(rankings))
        mean += np.einsum("kq,q->k", standardised(ranks), average)
    return pd.DataFrame(grid, columns=["order", "degree"]).assign(mean_spearman=mean.round(12) + 0)
