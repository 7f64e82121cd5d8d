"""Studies of simulated people, for the tests and for the calibration of the analysis."""

import numpy as np
import pandas as pd

from vuma.behaviour.kinds import KINDS
from vuma.behaviour.trials import Offer, Responses


def responses_of(kind, given):
    """Responses from `{model: (questions, participant (T,), values (T, Q))}`."""
    offers = [
        Offer(m, tuple(asked), np.array(v, dtype=float)) for m, (asked, _, v) in given.items()
    ]
    trials = pd.concat(
        [
            pd.DataFrame({"participant": who, "offer": offer, "given": range(len(who))})
            for offer, (_, who, _) in enumerate(given.values())
        ],
        ignore_index=True,
    )
    ids = tuple(map(str, range(trials["participant"].max() + 1)))
    return Responses(KINDS[kind], ids, np.ones(len(ids), dtype=int), tuple(offers), trials)
