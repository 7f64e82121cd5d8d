"""How often, and by how much, greedy plans fall short of the optimum on random spaces."""

import logging
from collections.abc import Sequence

import numpy as np
import pandas as pd

from vuma import ties
from vuma.errors import InputError
from vuma.norms.catalogue import NormLike, applicable
from vuma.norms.names import NELSON
from vuma.seeds import generator
from vuma.studies.planning.greedy import greedy_trees
from vuma.studies.planning.search import MAX_NODES, optimum
from vuma.studies.planning.space_game import SpaceGame
from vuma.studies.planning.trees import expected_cost
from vuma.studies.spaces import Space

SHAPE = ["hypotheses", "questions", "sparsity", "priors"]

log = logging.getLogger(__name__)


def random_space(
    seed: int, number: int, hypotheses: int, questions: int, sparsity: float, priors: str
) -> Space:
    """A space in which each answer is yes with probability `sparsity`.

    Its `priors` are equal, or random: uniform over all distributions.
    """
    random = generator(seed, "random spaces", hypotheses, questions, number)
    says_yes = random.random((hypotheses, questions)) < sparsity
    prior = None if priors == "equal" else random.dirichlet(np.ones(hypotheses))
    return Space.from_yes_no(says_yes, prior=prior)


def plan_random_spaces(
    seed: int,
    spaces: int,
    hypotheses: int,
    questions: int,
    sparsity: float,
    norms: Sequence[NormLike] = NELSON,
    priors: str = "equal",
    max_nodes: int = MAX_NODES,
) -> pd.DataFrame:
    """A row per space and planner: its expected questions, and how many more than the optimum."""
    if min(spaces, hypotheses, questions) < 1 or not 0 <= sparsity <= 1:
        raise InputError("Random spaces need counts of at least 1, and a sparsity from 0 to 1.")
    if priors not in ("equal", "random"):
        raise InputError(f"The priors of random spaces are equal or random, not {priors!r}.")
    usable = applicable(norms, hypotheses, 2)
    rows = []
    for number in range(spaces):
        game = SpaceGame(random_space(seed, number, hypotheses, questions, sparsity, priors))
        greedy = greedy_trees(game, usable)
        best = optimum(game, max_nodes, list(greedy.values()))
        for planner, tree in {"optimal": best.tree, **greedy}.items():
            cost = expected_cost(game, tree)
            excess = cost - best.cost if ties.compare(cost, best.cost) else 0.0
            rows.append((planner, number, cost, excess, best.proved))
        if (number + 1) % 100 == 0:
            log.info("Planned %d of %d spaces of %d hypotheses.", number + 1, spaces, hypotheses)
    table = pd.DataFrame(
        rows, columns=["planner", "space", "expected_questions", "excess", "proved"]
    )
    for place, value in enumerate((hypotheses, questions, sparsity, priors)):
        table.insert(1 + place, SHAPE[place], value)
    return table


def shortfall(plans: pd.DataFrame) -> pd.DataFrame:
    """A row per shape and planner, from the rows of `plan_random_spaces`."""
    summary = (
        plans.assign(short=plans["excess"] > 0)
        .groupby(["planner", *SHAPE], sort=False)
        .agg(
            spaces=("space", "size"),
            expected_questions=("expected_questions", "mean"),
            share_short=("short", "mean"),
            mean_excess=("excess", "mean"),
            mean_excess_se=("excess", "sem"),
            max_excess=("excess", "max"),
            share_proved=("proved", "mean"),
        )
        .reset_index()
    )
    # Wilson's 95% interval, which keeps a width where a norm falls short always or never.
    share, pull = summary["share_short"], 1.96**2 / summary["spaces"]
    half = np.sqrt(pull * share * (1 - share) + pull**2 / 4)
    for place, name, sign in ((8, "share_short_low", -1), (9, "share_short_high", 1)):
        summary.insert(place, name, ((share + pull / 2 + sign * half) / (1 + pull)).clip(0, 1))
    return summary
