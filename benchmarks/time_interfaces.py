"""Kinds of participant study through the workflow, Python and `vuma read`, small and large.

Every participant here is simulated. Each time is that of a whole process, imports included.
"""

import json
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
import pandas as pd
from simulated_games import play
from simulated_people import respond
from timing import BIN, command, snakemake, study

import vuma
from vuma.beliefs import yes_or_no

NORMS = ["information_gain", "probability_gain", "positive_test"]
READING = ("response", "condition", "covariates", "sequence")
IN_PYTHON = """
import json, sys, vuma
path, reading, analysis = json.loads(sys.argv[1])
models = vuma.read_models(path)
responses = vuma.read_responses("x.csv", models, **reading)
if analysis.pop("fit", None):
    vuma.fit_base_rates(responses, analysis["norms"])
vuma.plot(vuma.analyse(responses, models, **analysis)).savefig("x.png")
"""


def trials(folder, people, rng, kind):
    """Twelve models of three hypotheses by five questions, with a trial on each."""
    (folder / "models").mkdir()
    questions, follows, tables = list("vwxyz"), rng.integers(2, size=people), []
    for name in (f"m{number}" for number in range(12)):
        likelihood = yes_or_no(rng.integers(1, 20, (5, 3)) / 20)
        model = vuma.BeliefModel("abc", questions, [("yes", "no")] * 5, [0.5, 0.3, 0.2], likelihood)
        vuma.write_model(model, folder / f"models/{name}.csv")
        values = respond(rng, vuma.usefulness_in(model, NORMS)[0], follows, 0.3, kind, "softmax")
        tables.append(pd.DataFrame(values, columns=questions).assign(model=name))
    table = pd.concat(tables).rename_axis("participant").reset_index()
    return table.assign(group=table["participant"] % 2, age=5 + table["participant"] % 9)


def games(folder, people, rng):
    """Five games of eight questions each, on 80 hypotheses with unequal priors by 40 questions."""
    says_yes = rng.random((80, 40)) < rng.uniform(0.1, 0.5, 40)
    space = vuma.Space.from_yes_no(says_yes, prior=rng.dirichlet(np.full(80, 3)))
    vuma.write_space(space, folder / "space.csv")
    log = play(rng, space.model(), NORMS, rng.choice([0, 2], people), 5, games=5, steps=8)
    return log.rename(columns={"id": "participant"})


def cards(_, people, rng):
    """Wason's task, with a hundred people in each condition."""
    turned = pd.DataFrame(rng.random((people, 4)) < [0.9, 0.15, 0.6, 0.25], columns=list("AK23"))
    return turned.astype(int).assign(group=np.arange(people) // 100)


FOLDER, SPACE = {"folder": "models"}, {"space": "space.csv"}
BLEND = {"blend": ["information_gain", "positive_test"]}
LOG = {"model": SPACE, "response": "choice", "sequence": True}
STUDIES = {  # the numbers of people, what simulates them, and the study's config
    "Ratings": ((60, 3000), partial(trials, kind="rating"), {"response": "rating"}),
    "Choices, with conditions, a covariate and a blend": (
        (60, 3000),
        partial(trials, kind="choice"),
        {"response": "choice", "condition": "group", "covariates": ["age"], **BLEND},
    ),
    "A log of games": ((60, 3000), games, LOG),
    "The same, with a blend and a Sharma-Mittal norm": (
        (60, 3000),
        games,
        LOG | BLEND | {"norms": [*NORMS, "sharma_mittal(2, 2)"]},
    ),
    "Selections, with fitted base rates": (
        (200, 3000),
        cards,
        {"model": "cards", "response": "selection", "condition": "group", "fit": ["p", "q"]},
    ),
}
CARDS = {"cards": {"selection_task": {"p": 0.22, "q": 0.27, "error": 0.1}}}


def write(simulate, folder, people):
    simulate(folder, people, np.random.default_rng(people)).to_csv(folder / "x.csv", index=False)


def interfaces(people, simulate, settings):
    """The seconds and peak MB of the workflow, of Python and of `vuma read`."""
    settings = {"model": FOLDER, "norms": NORMS} | settings
    model = settings.pop("model")
    config = {"participants": {"x": {"model": model, "file": "x.csv", **settings}}}
    path = "results/models/cards/model.csv" if model == "cards" else next(iter(model.values()))
    reading = {key: settings.pop(key) for key in READING if key in settings}
    lines = [f"--set={key}: {json.dumps(value)}" for key, value in reading.items()]
    with study(config | {"models": CARDS} if model == "cards" else config) as folder:
        with ProcessPoolExecutor(1) as apart:  # a command starts with its parent's peak of memory
            apart.submit(write, simulate, folder, people).result()
        arguments = json.dumps([path, reading, settings])
        return (
            snakemake(folder),
            command(sys.executable, "-c", IN_PYTHON, arguments, cwd=folder),
            command(BIN / "vuma", "read", "x.csv", "--model", path, *lines, cwd=folder),
        )


def main():
    for name, (sizes, simulate, settings) in STUDIES.items():
        for people in sizes:
            runs = interfaces(people, simulate, settings)
            costs = "  ".join(f"{seconds:6.1f} s {peak:4.0f} MB" for seconds, peak in runs)
            print(f"{name:50} {people:5,} people  {costs}", flush=True)
