"""The best plan beside each norm's greedy plan, as tables."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from vuma import ties
from vuma.beliefs import BeliefModel, Floats, Payoffs
from vuma.defaults import MAX_NODES
from vuma.display import Result
from vuma.errors import InputError, check_type
from vuma.norms.catalogue import Norms, default_norms, resolve
from vuma.norms.names import NELSON
from vuma.norms.utility import with_payoffs
from vuma.spaces import Space
from vuma.studies.planning.belief_game import (
    TIE_BREAK,
    BeliefGame,
    confident,
    error,
    regret,
    uncertainty,
)
from vuma.studies.planning.evidence import Inference
from vuma.studies.planning.greedy import greedy_trees
from vuma.studies.planning.joint import Joint
from vuma.studies.planning.search import Optimum, optimum
from vuma.studies.planning.space_game import SpaceGame
from vuma.studies.planning.trees import Game, Node, State

_SHOWN = (
    *("planner", "expected_questions", "expected_cost", "accuracy", "information", "payoff"),
    *("first_question", "share_short"),
)


@dataclass(frozen=True, eq=False, repr=False)
class Plans(Result):
    """A row per planner, and a row per node of each planner's tree. It unpacks as the two."""

    summary: pd.DataFrame
    trees: pd.DataFrame

    def __iter__(self) -> Iterator[pd.DataFrame]:
        return iter((self.summary, self.trees))

    @property
    def finding(self) -> str:
        best = self.summary.iloc[0]
        proved = best.get("proved", best.get("share_proved")) == 1
        plan = "The optimal plan" if proved else "The best plan found, which is not proved optimal,"
        text = f"{plan} asks {best['expected_questions']:.2f} questions on average"
        if pd.notna(first := best.get("first_question")):
            text += f", starts with {first!r}, and guesses right {best['accuracy']:.1%} of the time"
        return f"{text}."

    def _shown(self) -> tuple[str, pd.DataFrame]:
        return self.finding, self.summary.filter(_SHOWN)


def plan_space(
    space: Space,
    norms: Norms = NELSON,
    costs: Mapping[str, float] | None = None,
    max_nodes: int = MAX_NODES,
) -> Plans:
    """The tree that identifies a hypothesis at the least expected cost, and the greedy trees.

    Parameters
    ----------
    space
        The hypotheses, and their answers.
    norms
        Each gets a greedy plan. Names, such as "impact" or "sharma_mittal(2, 5)", or functions of a
        prior and a likelihood.
    costs
        What each question costs, by its name. By default 1.
    max_nodes
        Where a search stops. Its plan is then the best found, and is not marked as proved.

    Returns
    -------
    Plans
        The tables `summary` and `trees`, as which it also unpacks.

    Examples
    --------
    >>> space = vuma.Space.from_yes_no([[0, 0], [0, 1], [1, 0], [1, 1]])
    >>> vuma.plan_space(space, "information_gain").summary["expected_questions"].tolist()
    [2.0, 2.0]
    """
    check_type("plan_space", space, Space, "a space, as read_space gives")
    check_type("costs", costs, Mapping | None, "a dict from questions to numbers")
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
    norms: Norms | None = None,
    budget: int | None = None,
    confidence: float | None = None,
    joint: Joint | None = None,
    max_nodes: int = MAX_NODES,
) -> Plans:
    """The best plan for a budget of questions or until a confidence, and the greedy plans.

    With a confidence, `optimal` asks the fewest questions. With a budget alone it guesses right
    most often, and `optimal_information` gains the most information. If the model has payoffs,
    `optimal_payoff` earns the most.

    Parameters
    ----------
    model
        A belief model.
    norms
        Each gets a greedy plan. By default those of `score`.
    budget
        The most questions that may be asked.
    confidence
        Asking stops once a hypothesis has this probability. Give this, a budget, or both.
    joint
        The joint distribution of answers that are not independent given the hypothesis.
    max_nodes
        Where a search stops. Its plan is then the best found, and is not marked as proved.

    Returns
    -------
    Plans
        The tables `summary` and `trees`, as which it also unpacks.

    Examples
    --------
    >>> model = vuma.read_model("resources/nelson2005/worked_example.csv")
    >>> vuma.plan_model(model, "impact", budget=1).summary["first_question"].tolist()
    ['Hula', 'Hula', 'Hula']
    """
    check_type("plan_model", model, BeliefModel, "a belief model, as read_model gives")
    evidence = Inference(model, joint)
    game = BeliefGame(evidence, budget, confidence)
    shape = model.shape._replace(certain=False)  # greedy plans score by the general formulas
    chosen = default_norms(shape) if norms is None else resolve(norms, [shape])
    greedy = greedy_trees(game, with_payoffs(chosen, model.payoffs))
    rivals = list(greedy.values())
    optima = {"optimal": optimum(game, max_nodes, rivals)}
    if confidence is None:
        learning = BeliefGame(evidence, budget, loss=uncertainty)
        optima["optimal_information"] = optimum(learning, max_nodes, rivals)
        ceilings = [1, float(uncertainty(model.prior))]
        if model.payoffs:
            earning = BeliefGame(evidence, budget, loss=regret(model.payoffs))
            optima["optimal_payoff"] = optimum(earning, max_nodes, rivals)
            ceilings.append(model.payoffs.values.max(axis=0) @ model.prior)
    summary, trees = _tabulate(game, optima, greedy)
    if confidence is None:
        # The search bounds a loss from below, which bounds a gain from above.
        summary.loc[: len(optima) - 1, "bound"] = ceilings - summary["bound"][: len(optima)]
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
        if game.payoffs:
            decision, payoff = _decided(game.payoffs, weights / weight)
            rows[-1] |= {"decision": decision if question is None else None, "payoff": payoff}
    return pd.DataFrame(rows).astype({"parent": "Int64"})


def _decided(payoffs: Payoffs, belief: Floats) -> tuple[str, float]:
    """The best decisions under a belief (H,), and their expected payoff."""
    best = np.flatnonzero(ties.best(-payoffs.regret @ belief))
    return "; ".join(payoffs.decisions[d] for d in best), float(payoffs.values[best[0]] @ belief)


def _summary_row(tree: pd.DataFrame) -> dict[str, Any]:
    root = tree.iloc[0]
    leaves = tree[tree["question"].isna()]
    chance = leaves["probability"]
    paid = {"payoff": np.average(leaves["payoff"], weights=chance)} if "payoff" in tree else {}
    return {
        "planner": root["planner"],
        "expected_questions": (chance * leaves["depth"]).sum(),
        "worst_case_questions": leaves["depth"].max(),
        "accuracy": np.average(leaves["accuracy"], weights=chance),
        "information": max((chance * (root["entropy"] - leaves["entropy"])).sum(), 0.0),
        **paid,
        "first_question": root["question"],
    }


def _expected_costs(game: SpaceGame, trees: pd.DataFrame) -> list[float]:
    cost = trees["question"].map(dict(zip(game.questions, game.costs, strict=True))).astype(float)
    return (cost * trees["probability"]).groupby(trees["planner"], sort=False).sum().tolist()
