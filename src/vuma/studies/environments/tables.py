"""Shares and their standard errors, from the tallies of a study."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from vuma.studies.environments.tally import OUTCOMES, Counts


def agreement_tables(
    counts: Counts, trials: int, kinds: Sequence[Mapping[str, Any]], norms: Sequence[str]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Shares of question pairs for each pair of norms, and of trials with any disagreement.

    Standard errors are over trials, because the pairs within a trial are not independent.
    """
    mean, mean_square = np.moveaxis(counts / trials, -1, 0)
    error = np.sqrt(np.maximum(mean_square - mean**2, 0) / max(trials - 1, 1))
    pairs, any_pair = [], []
    for kind, means, errors in zip(kinds, mean, error, strict=True):
        questions = kind["questions"]
        per_trial = questions * (questions - 1) / 2
        setting = {
            "prior": "uniform" if kind["prior"] is None else kind["prior"],
            "likelihood": "{:g} to {:g}".format(*kind["likelihood"]),
            "trials": trials,
        }
        for row, (a, b) in enumerate(combinations(norms, 2)):
            shares = dict(zip(OUTCOMES, means[row] / per_trial, strict=True))
            spread = {
                f"{o}_se": se for o, se in zip(OUTCOMES, errors[row] / per_trial, strict=True)
            }
            pairs.append(
                {"questions": questions, "norm_a": a, "norm_b": b} | shares | spread | setting
            )
        _, share, _, with_extreme, without_extreme = means[-1]
        any_pair.append(
            {
                "questions": questions,
                "share": share,
                "share_se": errors[-1, OUTCOMES.index("disagree")],
                "with_extreme": with_extreme,
                "without_extreme": without_extreme,
            }
            | setting
        )
    return pd.DataFrame(pairs), pd.DataFrame(any_pair)
