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
from vuma.studies.intervals import wilson
from vuma.studies.planning.compare import Plans, plan_space
from vuma.studies.planning.greedy import greedy_trees
from vuma.studies.planning.search import MAX_NODES, optimum
from vuma.studies.planning.space_game import SpaceGame
from vuma.studies.planning.trees import expected_cost
from vuma.studies.spaces import Space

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
) -> Plans:
    """Each planner's shortfall over the spaces, and the trees of the space where it is clearest.

    That is the space on which the best of the norms falls furthest short.
    """
    if min(spaces, hypotheses, questions) < 1 or not 0 <= sparsity <= 1:
        raise InputError("Random spaces need counts of at least 1, and a sparsity from 0 to 1.")
    if priors not in ("equal", "random"):
        raise InputError(f"The priors of random spaces are equal or random, not {priors!r}.")
    usable = applicable(norms, hypotheses, 2)
    planners = ["optimal", *dict.fromkeys(norm.name for norm in usable)]
    costs, proved = np.empty((spaces, len(planners))), np.empty(spaces, dtype=bool)
    for number in range(spaces):
        game = SpaceGame(random_space(seed, number, hypotheses, questions, sparsity, priors))
        greedy = list(greedy_trees(game, usable).values())
        best = optimum(game, max_nodes, greedy)
        costs[number] = best.cost, *(expected_cost(game, tree) for tree in greedy)
        proved[number] = best.proved
        if (number + 1) % 100 == 0:
            log.info("Planned %d of %d spaces of %d hypotheses.", number + 1, spaces, hypotheses)

    excess = np.where(ties.compare(costs, costs[:, :1]), costs - costs[:, :1], 0.0)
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
    clearest = int(excess[:, 1:].min(axis=1, initial=np.inf).argmax())
    space = random_space(seed, clearest, hypotheses, questions, sparsity, priors)
    trees = plan_space(space, usable, max_nodes=max_nodes).trees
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
