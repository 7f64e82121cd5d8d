from dataclasses import replace

import numpy as np
import pytest

from vuma import BeliefModel, Payoffs
from vuma.beliefs import yes_or_no
from vuma.spaces import Space
from vuma.studies.planning.compare import plan_model, plan_space


def best_payoff(weights, tables, payoffs, budget):
    asking = (
        sum(
            best_payoff(weights * column, np.delete(tables, q, 0), payoffs, budget - 1)
            for column in tables[q].T
        )
        for q in range(len(tables) if budget else 0)
    )
    return max(asking, default=(payoffs @ weights).max())


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("budget", [1, 3])
def test_the_plan_for_payoffs_earns_what_trying_every_plan_does(seed, budget):
    random = np.random.default_rng(seed)
    prior, tables = random.dirichlet(np.ones(3)), yes_or_no(random.random((5, 3)))
    payoffs = Payoffs(tuple("wxyz"), random.normal(-20, 10, (4, 3)))
    model = BeliefModel(tuple("abc"), tuple("12345"), (("yes", "no"),) * 5, prior, tables, payoffs)
    summary = plan_model(model, budget=budget).summary.set_index("planner")
    best = best_payoff(prior, tables, payoffs.values, budget)
    assert summary.loc["optimal_payoff", ["payoff", "bound"]].tolist() == pytest.approx([best] * 2)
    assert summary.payoff.max() == pytest.approx(best)
    assert budget > 1 or summary.payoff["utility_gain"] == pytest.approx(best)


def test_a_positive_tester_asks_the_likeliest_yes_however_answers_are_listed():
    space = Space.from_yes_no([[1, 0], [0, 1], [0, 1]], questions=["rare", "common"])
    model = space.model()
    turned = replace(model, answers=(("no", "yes"),) * 2, likelihood=model.likelihood[..., ::-1])
    norms = ["positive_test", "positivity"]
    for plans in (plan_space(space, norms), *(plan_model(m, norms, 1) for m in (model, turned))):
        assert plans.summary.first_question.tolist()[-2:] == ["common", "common"]
