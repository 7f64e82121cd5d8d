"""The best plan beside each norm's greedy plan, as tables."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from vuma.beliefs import BeliefModel
from vuma.errors import InputError
from vuma.norms.catalogue import Norms, resolve
from vuma.norms.names import NELSON
from vuma.spaces import Space
from vuma.studies.planning.belief_game import TIE_BREAK, BeliefGame, confident, error, uncertainty
from vuma.studies.planning.evidence import Evidence
from vuma.studies.planning.greedy import greedy_trees
from vuma.studies.planning.joint import Joint
from vuma.studies.planning.search import MAX_NODES, Optimum, optimum
from vuma.studies.planning.space_game import SpaceGame
from vuma.studies.planning.trees import Game, Node, State


class Plans(NamedTuple):
    """A row per planner, and a row per node of each planner's tree."""

    summary: pd.DataFrame
    trees: pd.DataFrame


def plan_space(
    space: Space,
    norms: Norms = NELSON,
    costs: Mapping[str, float] | None = None,
    max_nodes: int = MAX_NODES,
) -> Plans:
    """The tree that identifies a hypothesis at the least expected cost, and the greedy trees."""
    game = SpaceGame(space, costs)
    greedy = greedy_trees(game, resolve(norms, [game.shape]))
    best = optimum(game, max_nodes, list(greedy.values()))
    # A search that is cut short at once may know less than the entropy tells.
    floor = min(game.entropy_bound() * min(game.costs), best.cost)
    best = replace(best, lower_bound=max(best.lower_bound, floor))
    summary, trees = _tabulate(game, {"optimal": best}, greedy)
    summary.insert(3, "expected_cost", _expected_costs(game, trees))
    bounds = {"entropy": game.entropy(), "entropy_bound": game.entropy_bound()}
    return Plans(summary.assign(**bounds), trees)


def plan_model(
    model: BeliefModel,
    norms: Norms = NELSON,
    budget: int | None = None,
    confidence: float | None = None,
    joint: Joint | None = None,
    max_nodes: int = MAX_NODES,
) -> Plans:
    """The best plan for a budget of questions or until a confidence, and the greedy plans.

    With a confidence, `optimal` asks the fewest questions. With a budget alone it guesses right
    most often, and `optimal_information` gains the most information.
    """
    evidence = Evidence(model, joint)
    game = BeliefGame(evidence, budget, confidence)
    greedy = greedy_trees(game, resolve(norms, [model.shape[:2]]))
    rivals = list(greedy.values())
    optima = {"optimal": optimum(game, max_nodes, rivals)}
    if confidence is None:
        learning = BeliefGame(evidence, budget, loss=uncertainty)
        optima["optimal_information"] = optimum(learning, max_nodes, rivals)
    summary, trees = _tabulate(game, optima, greedy)
    if confidence is None:
        # The search bounds a loss from below, which bounds a gain from above.
        summary.loc[:1, "bound"] = [1, float(uncertainty(model.prior))] - summary["bound"][:2]
    else:
        reached = [
            sum(
                weights.sum()
                for weights in (game.weights(node.state) for node in tree if node.question is None)
                if confident(weights, confidence)
            )
            for tree in (optima["optimal"].tree, *rivals)
        ]
        if budget:  # the search's bound includes the tie-break
            best = summary.iloc[0]
            floor = max(best["bound"] - TIE_BREAK, 0.0)
            summary.loc[0, "bound"] = best["expected_questions"] if best["proved"] else floor
        summary.insert(5, "reached", np.array(reached, dtype=float))
    for table in (summary, trees):
        table.insert(1, "budget", pd.Series(budget, index=table.index, dtype="Int64"))
        table.insert(2, "confidence", pd.Series(confidence, index=table.index, dtype=float))
    return Plans(summary, trees)


def tree_tables(game: Game[State], plans: Mapping[str, list[Node[State]]]) -> list[pd.DataFrame]:
    """For each planner, a row per node of its tree."""
    return [_tree_table(game, planner, tree) for planner, tree in plans.items()]


def _tabulate(
    game: Game[State],
    optima: Mapping[str, Optimum[State]],
    greedy: Mapping[str, list[Node[State]]],
) -> Plans:
    if taken := optima.keys() & greedy.keys():
        raise InputError(f"Plans use the name {min(taken)} themselves: rename your function.")
    plans = {**{name: best.tree for name, best in optima.items()}, **greedy}
    tables = tree_tables(game, plans)
    rows = [_summary_row(table) for table in tables]
    for row, best in zip(rows, optima.values(), strict=False):
        row.update(proved=best.proved, bound=best.lower_bound, nodes=best.nodes)
    summary = pd.DataFrame(rows).astype({"proved": "boolean", "nodes": "Int64"})
    return Plans(summary, pd.concat(tables, ignore_index=True))


def _tree_table(game: Game[State], planner: str, tree: list[Node[State]]) -> pd.DataFrame:
    rows = []
    for number, (state, parent, depth, question) in enumerate(tree):
        weights = game.weights(state)
        weight = weights.sum()
        asked = None if parent is None else tree[parent].question
        rows.append(
            {
                "planner": planner,
                "node": number,
                "parent": parent,
                "depth": depth,
                "answer": None if asked is None else game.answer(state, asked),
                "question": None if question is None else game.questions[question],
                "probability": weight / game.total,
                "remaining": np.count_nonzero(weights),
                "guess": game.guess(state) if question is None else None,
                "accuracy": 1 - error(weights) / weight,
                "entropy": uncertainty(weights) / weight,
            }
        )
    return pd.DataFrame(rows).astype({"parent": "Int64"})


def _summary_row(tree: pd.DataFrame) -> dict[str, Any]:
    root = tree.iloc[0]
    leaves = tree[tree["question"].isna()]
    chance = leaves["probability"]
    return {
        "planner": root["planner"],
        "expected_questions": (chance * leaves["depth"]).sum(),
        "worst_case_questions": leaves["depth"].max(),
        "accuracy": np.average(leaves["accuracy"], weights=chance),
        "information": max((chance * (root["entropy"] - leaves["entropy"])).sum(), 0.0),
        "first_question": root["question"],
    }


def _expected_costs(game: SpaceGame, trees: pd.DataFrame) -> list[float]:
    cost = trees["question"].map(dict(zip(game.questions, game.costs, strict=True))).astype(float)
    return (cost * trees["probability"]).groupby(trees["planner"], sort=False).sum().tolist()
