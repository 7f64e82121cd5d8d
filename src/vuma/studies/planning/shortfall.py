"""How often, and by how much, greedy plans fall short of the optimum on random spaces."""

import numpy as np
import pandas as pd

from vuma import ties
from vuma.defaults import MAX_NODES
from vuma.errors import InputError
from vuma.norms.catalogue import Norms, resolve
from vuma.norms.names import NELSON
from vuma.seeds import generator
from vuma.spaces import Space
from vuma.studies.intervals import wilson
from vuma.studies.planning.compare import Plans, tree_tables
from vuma.studies.planning.greedy import greedy_trees
from vuma.studies.planning.progress import Progress
from vuma.studies.planning.search import optimum
from vuma.studies.planning.space_game import SpaceGame
from vuma.studies.planning.trees import expected_cost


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
    norms: Norms = NELSON,
    priors: str = "equal",
    max_nodes: int = MAX_NODES,
) -> Plans:
    """Each planner's shortfall over the spaces, and the trees of the space where it is clearest.

    That is the space on which the best of the norms falls furthest short.
    """
    if min(spaces, hypotheses, questions) < 1 or not 0 <= sparsity <= 1:
        raise InputError("Random spaces need counts of at least 1, and a sparsity from 0 to 1.")
    if priors not in ("equal", "random"):
        raise InputError(f"The priors of random spaces are equal or random, not {priors!r}.")
    usable = resolve(norms, [(hypotheses, 2)])
    planners = ["optimal", *(norm.name for norm in usable)]
    if planners.count("optimal") > 1:
        raise InputError("Plans use the name optimal themselves: rename your function.")
    costs, excess = np.empty((2, spaces, len(planners)))
    proved, widest = np.empty(spaces, dtype=bool), -np.inf
    progress = Progress(f"Random spaces of {hypotheses:,} by {questions:,}")
    for number in progress.over(range(spaces)):
        game = SpaceGame(random_space(seed, number, hypotheses, questions, sparsity, priors))
        greedy = list(greedy_trees(game, usable, progress).values())
        best = optimum(game, max_nodes, greedy, progress)
        costs[number] = best.cost, *(expected_cost(game, tree) for tree in greedy)
        proved[number] = best.proved
        excess[number] = np.where(
            ties.compare(costs[number], best.cost), costs[number] - best.cost, 0
        )
        if (shortfall := excess[number, 1:].min(initial=np.inf)) > widest:
            widest, clearest, its_game, its_trees = shortfall, number, game, [best.tree, *greedy]

    share = (excess > 0).mean(axis=0)
    low, high = wilson(share, spaces)
    summary = pd.DataFrame(
        {
            "planner": planners,
            "spaces": spaces,
            "expected_questions": costs.mean(axis=0),
            "share_short": share,
            "share_short_low": low,
            "share_short_high": high,
            "mean_excess": excess.mean(axis=0),
            "mean_excess_se": pd.DataFrame(excess).sem(),
            "max_excess": excess.max(axis=0),
            "share_proved": proved.mean(),
        }
    )
    tables = tree_tables(its_game, dict(zip(planners, its_trees, strict=True)))
    trees = pd.concat(tables, ignore_index=True)
    trees.insert(1, "space", clearest)
    shape: dict[str, float | str] = {
        "hypotheses": hypotheses,
        "questions": questions,
        "sparsity": sparsity,
        "priors": priors,
    }
    for table in (summary, trees):
        for place, (key, value) in enumerate(shape.items(), 1):
            table.insert(place, key, value)
    return Plans(summary, trees)
