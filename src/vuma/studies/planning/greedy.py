"""The plan of a learner who looks one question ahead."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from vuma import ties
from vuma.beliefs import Floats, yes_first
from vuma.norms.questions import Norm
from vuma.norms.underflow import log_usefulness
from vuma.scoring import merit
from vuma.studies.planning.progress import Progress
from vuma.studies.planning.trees import Game, Node, State, grow

_MANY_HYPOTHESES = 30


def greedy_trees(
    game: Game[State], norms: Sequence[Norm], progress: Progress | None = None
) -> dict[str, list[Node[State]]]:
    """By norm, the tree that always asks the question with the most usefulness per unit of cost.

    A tie goes to the cheapest question, and then to the first.
    """
    progress = progress or Progress()
    by_formula = {norm.question: norm for norm in norms}  # KL distance is information gain
    trees = {
        formula: grow(game, partial(_most_useful, game, norm, progress))
        for formula, norm in by_formula.items()
    }
    return {norm.name: trees[norm.question] for norm in norms}


def _most_useful(game: Game[State], norm: Norm, progress: Progress, state: State) -> int:
    progress.tick()
    questions = game.candidates(state, norm.needs_yes)
    if len(questions) == 1:
        return questions[0]
    weights = game.weights(state)
    belief = weights / weights.sum()
    # Nothing beats infinity and the first wins a tie, which spares diagnosticity most of its pairs.
    if len(belief) > _MANY_HYPOTHESES and np.isposinf(
        merit(belief, game.likelihood(state, questions[:1]), [norm])
    ):
        return questions[0]
    likelihood = game.likelihood(state, questions)
    if norm.needs_yes:
        likelihood = yes_first(likelihood, game.turned[questions])
    merits = merit(belief, likelihood, [norm])[0]
    costs = np.array([game.costs[question] for question in questions])
    return questions[ties.best(_per_cost(merits, costs) if np.ptp(costs) else merits).argmax()]


def _per_cost(merits: Floats, costs: Floats) -> Floats:
    """(Q,) usefulness per cost, up to a factor. A negative usefulness is multiplied instead."""
    if merits.max() in (0, np.inf, -np.inf):
        return merits
    sign = np.sign(merits.max())
    scores = sign * log_usefulness(np.maximum(sign * merits, 0)) - np.log(costs)
    relative: Floats = np.exp(scores - scores.max())
    return relative
