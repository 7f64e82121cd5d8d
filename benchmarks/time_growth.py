"""Each feature through the workflow, figures and report included, at one size and ten times it."""

import numpy as np
from timing import BIN, command, snakemake, study

EXPERIMENT = {"experiment": "resources/nelson2005/vuma_experiment.csv"}
THREE = ["information_gain", "probability_gain", "impact"]


def write_model(file, hypotheses, questions):
    yes = np.random.default_rng(0).integers(1, 100, (questions, hypotheses)) / 100
    with file.open("w") as out:
        out.write(f"question,answer,{','.join(f'h{h}' for h in range(hypotheses))}\n")
        for q, row in enumerate(yes):
            out.write(f"q{q},yes,{','.join(map(str, row.tolist()))}\n")


def write_rankings(file, people, trials):
    """Simulated participants, who answer at random."""
    ranks = np.random.default_rng(0).random((people * trials, 4)).argsort() + 1
    rows = np.column_stack([np.arange(people).repeat(trials), ranks])
    header = "id,Drink,Gurgle,Harmonica,Hula"
    np.savetxt(file, rows, fmt="%d", delimiter=",", header=header, comments="")


FEATURES = {  # the usual size, the config for a size, and what writes its input
    "environments": (10**8, lambda n: {"environments": {"x": {"trials": n}}}, None),
    "priors of limiting cases": (
        50,
        lambda n: {"limiting_cases": {"priors": [(i + 0.5) / n for i in range(n)]}},
        None,
    ),
    "games of 300 rules by 70 queries": (
        20_000,
        lambda n: {"sparse": {"x": {"hypotheses": 300, "queries": 70, "games": n}}},
        None,
    ),
    "hypotheses in a model of 30 questions": (
        20_000,
        lambda n: {"models": {"x": "x.csv"}},
        lambda file, n: write_model(file, n, 30),
    ),
    "participants, 20 trials each": (
        1000,
        lambda n: {"models": EXPERIMENT, "participants": {"x": {"file": "x.csv"}}},
        lambda file, n: write_rankings(file, n, 20),
    ),
    "questions in a design": (
        2,
        lambda n: {"designs": {"x": {"norms": ["information_gain", "impact"], "questions": n}}},
        None,
    ),
    "environments in a design for power": (
        1,
        lambda n: {"designs": {"x": {"norms": THREE, "objective": "power", "environments": n}}},
        None,
    ),
    "simulations for power": (
        50,
        lambda n: {
            "models": EXPERIMENT,
            "power": {"x": {"models": "experiment", "simulations": n}},
        },
        None,
    ),
    "random spaces to plan for": (
        30,
        lambda n: {"plans": {"x": {"random": {"spaces": n, "hypotheses": 50, "questions": 25}}}},
        None,
    ),
}


def show(name, size, usual, large):
    runs = "  ".join(
        f"{seconds:6.1f} s {megabytes:4.0f} MB" for seconds, megabytes in (usual, large)
    )
    print(f"{size:>10,} {name:47} {runs}  {large[0] / usual[0]:4.1f}x as long", flush=True)


def main():
    for name, (usual, config, write_input) in FEATURES.items():
        runs, scores = [], []
        for size in (usual, 10 * usual):
            with study(config(size)) as folder:
                if write_input:
                    write_input(folder / "x.csv", size)
                runs.append(snakemake(folder))
                if name.startswith("hypotheses"):
                    scores.append(command(BIN / "vuma", "score", folder / "x.csv"))
        show(name, usual, *runs)
        if scores:
            show("the same through vuma score", usual, *scores)
