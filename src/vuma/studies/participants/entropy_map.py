"""How well each Sharma-Mittal entropy accounts for the responses (Crupi et al., 2018)."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import product

import numpy as np
import pandas as pd

from vuma.errors import InputError
from vuma.scoring import merit
from vuma.studies.participants.agreement import standardised
from vuma.studies.participants.predictions import INFORMATIVE
from vuma.studies.participants.stimuli import Stimuli

MAP_COLUMNS = ["order", "degree", "mean_spearman"]


def entropy_map(
    stimuli: Stimuli, orders: Sequence[float], degrees: Sequence[float]
) -> pd.DataFrame:
    """People's `mean_spearman` with the Sharma-Mittal norm of each `order` and `degree`.

    Of a log, it takes each game's first question.
    """
    grid = list(product(sorted(set(map(float, orders))), sorted(set(map(float, degrees)))))
    if not grid:
        raise InputError("The map needs at least one order and one degree.")
    blocks, counts = list(stimuli.openings([INFORMATIVE])), stimuli.responses.counts
    trials = np.bincount(np.concatenate([b.person for b in blocks]), minlength=len(counts))
    weight = counts / np.maximum(trials, 1) / counts[trials > 0].sum()
    norms = [f"sharma_mittal({order}, {degree})" for order, degree in grid]
    alike = defaultdict(list)
    for block in blocks:
        # A correlation is a dot product, so people are averaged once, and not once for each norm.
        average = np.bincount(block.response, weight[block.person]) @ standardised(block.rankings)
        model = stimuli.models[block.offer]
        alike[model.likelihood.shape].append((model.prior, model.likelihood, average))
    mean = np.zeros(len(grid))
    for batch in alike.values():
        prior, likelihood, average = map(np.stack, zip(*batch, strict=True))
        predicted = stimuli.kind.predict(merit(prior, likelihood, norms))
        mean += np.einsum("kmq,mq->k", standardised(predicted), average)
    return pd.DataFrame(np.column_stack([grid, mean.round(12) + 0]), columns=MAP_COLUMNS)
