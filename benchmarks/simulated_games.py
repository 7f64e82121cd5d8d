"""Simulated players of Guess Who. Run by itself, it writes the example log of the default run."""

from pathlib import Path

import numpy as np
import pandas as pd

from vuma.files.spaces import read_space
from vuma.scoring import usefulness_in


def play(rng, model, norms, follows, sharpness, games, steps=None):
    """The log of players who each `follows` (N,) one of `norms`, or -1 for none.

    They choose among the questions not yet asked by softmax(`sharpness` x usefulness), until no
    question could tell them more, or for so many `steps`.
    """
    player = np.arange(len(follows)).repeat(games)
    game, secret = (
        np.arange(len(player)) % games,
        rng.choice(len(model.prior), len(player), p=model.prior),
    )
    belief = np.tile(model.prior, (len(player), 1))
    asked, rows = np.zeros((len(player), len(model.questions)), dtype=bool), []
    on, most = np.arange(len(player)), max(map(len, model.answers))
    answers = np.array(
        [[*each, *[""] * (most - len(each))] for each in model.answers], dtype=object
    )
    for step in range(steps or len(model.questions)):
        values = usefulness_in(model, [*norms, "any_informative"], belief[on])
        if not steps:
            on, values = on[values[:, -1].any(1)], values[values[:, -1].any(1)]
        if not on.size:
            break
        values[:, -1] = 0
        own = values[np.arange(len(on)), np.asarray(follows)[player[on]]]
        logits = np.broadcast_to(sharpness, len(follows))[player[on], None] * own
        question = np.where(asked[on], -np.inf, logits + rng.gumbel(size=own.shape)).argmax(1)
        answer = model.likelihood[question, secret[on]].argmax(1)
        asked[on, question] = True
        belief[on] *= model.likelihood[question, :, answer]
        belief[on] /= belief[on].sum(1, keepdims=True)
        columns = {
            "id": player[on] + 1,
            "game": game[on] + 1,
            "step": step + 1,
            "choice": np.array(model.questions, dtype=object)[question],
            "answer": answers[question, answer],
        }
        rows.append(pd.DataFrame(columns))
    return pd.concat(rows).sort_values(["id", "game", "step"], ignore_index=True)


if __name__ == "__main__":
    resources = Path(__file__).parents[1] / "resources"
    zoo = read_space(resources / "zoo.csv", ["type", "legs"]).model()
    follows = np.repeat([0, 1, 0, 1], [4, 20, 20, 4])
    log = play(
        np.random.default_rng(2009), zoo, ["information_gain", "positive_test"], follows, 5, 4
    )
    log.insert(1, "group", np.where(log["id"] <= 24, "novices", "experts"))
    log["id"] = log["id"].map("simulated {:02d}".format)
    log.to_csv(resources / "examples/simulated_guess_who.csv", index=False)
