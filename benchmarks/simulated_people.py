"""Studies of simulated people, for the tests and for the calibration of the analysis."""

import numpy as np
import pandas as pd
from scipy.special import softmax

from vuma.behaviour.kinds import KINDS
from vuma.behaviour.noise import Followers
from vuma.behaviour.noise_models import noise_models
from vuma.behaviour.trials import Offer, Responses
from vuma.scoring import usefulness_of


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


def respond(rng, usefulness, follows, noise, kind="rank", model="order"):
    """The values (N, Q) from people who each `follows` (N,) a row of `usefulness` (K, Q), or -1.

    Everyone has the same `noise`, or each their own.
    """
    usefulness, follows = np.asarray(usefulness, dtype=float)[None], np.asarray(follows)
    levels, level = np.unique(np.broadcast_to(noise, follows.shape), return_inverse=True)
    (responding,) = noise_models(model, [usefulness], levels)
    who = Followers(np.zeros_like(follows), follows, level)
    ranked = responding.order(rng, usefulness, who) + 1.0
    return {"rank": ranked, "rating": -ranked // 2, "choice": (ranked == 1) * 1.0}[kind]


def blenders(rng, models, pair, weight, temperature, who=None):
    """Choices by a softmax of two norms' shares of their sums, each row with its own `weight`."""
    who, given = np.arange(len(weight)) if who is None else who, {}
    for name, model in models.items():
        first, second = (row / row.sum() for row in usefulness_of(model, pair))
        value = np.outer(weight, first) + np.outer(1 - weight, second)
        chosen = rng.multinomial(1, softmax(value / temperature[:, None], axis=1))
        given[name] = model.questions, who, chosen
    return responses_of("choice", given)
