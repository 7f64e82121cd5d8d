from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from scipy.special import entr

from vuma import ties
from vuma.beliefs import BeliefModel, yes_or_no
from vuma.errors import InputError
from vuma.files.models import read_model
from vuma.files.plans import read_joint
from vuma.norms.names import HEURISTICS, NELSON
from vuma.scoring import usefulness
from vuma.studies.planning import trees
from vuma.studies.planning.compare import plan_model
from vuma.studies.planning.joint import Joint

EXAMPLES = Path(__file__).parents[3] / "resources/examples"


def model_of(prior, likelihood, sizes=None):
    count, hypotheses, answers = np.shape(likelihood)
    return BeliefModel(
        tuple(f"h{h}" for h in range(hypotheses)),
        tuple(f"q{q}" for q in range(count)),
        tuple(tuple("abc"[:size]) for size in sizes or [answers] * count),
        prior,
        likelihood,
    )


def small_case(seed):
    """A model, perhaps a joint distribution, and the table (H, A1, A2, ...) of everything."""
    random = np.random.default_rng(seed)
    hypotheses = random.integers(2, 5)
    sizes = random.integers(2, 4, random.integers(2, 5)).tolist()

    def distributions(count, size):
        table = random.dirichlet(np.ones(size), count)
        if seed & 1:
            table *= (random.random(table.shape) < 0.6) | (table == table.max(1, keepdims=True))
        return table / table.sum(1, keepdims=True)

    together = random.integers(2, len(sizes) + 1) if seed & 2 else 1
    block = distributions(hypotheses, np.prod(sizes[:together]))
    given = block.reshape(-1, *sizes[:together])
    for size in sizes[together:]:
        given = np.einsum("h...,ha->h...a", given, distributions(hypotheses, size))
    likelihood = np.zeros((len(sizes), hypotheses, max(sizes)))
    for q, size in enumerate(sizes):
        likelihood[q, :, :size] = np.moveaxis(given, 1 + q, 1).reshape(hypotheses, size, -1).sum(2)
    model = model_of(distributions(1, hypotheses)[0], likelihood, sizes)
    codes = np.array(list(product(*map(range, sizes[:together]))))
    joint = Joint(model.questions[:together], codes, block.T) if seed & 2 else None
    return model, joint, np.einsum("h,h...->h...", model.prior, given)


def given_answers(table, heard):
    """(H, R) the probability of each hypothesis with each way to complete the answers."""
    chosen = table[:, *(slice(None) if answer is None else answer for answer in heard)]
    return chosen.reshape(len(table), -1)


def brute_force(table, budget, confidence=None, loss=None):
    """The least expected questions, or loss, over every plan."""

    @cache
    def least(heard):
        rest = given_answers(table, heard)
        weights = rest.sum(axis=1)
        weight = weights.sum()
        unasked = [q for q, answer in enumerate(heard) if answer is None]
        if not weight:
            return 0.0
        spent = not unasked or len(heard) - len(unasked) == budget
        if loss and spent:
            return weight * loss(weights / weight)
        if not loss:
            hopeless = np.allclose(rest * weight, np.outer(weights, rest.sum(0)), 1e-9, 0)
            if spent or hopeless or weights.max() / weight >= confidence - 1e-12:
                return 0.0
        return (0 if loss else weight) + min(
            sum(least((*heard[:q], a, *heard[q + 1 :])) for a in range(table.shape[1 + q]))
            for q in unasked
        )

    return least((None,) * (table.ndim - 1))


def bits(belief):
    return entr(belief).sum() / np.log(2)


@pytest.mark.parametrize("max_nodes", [1, 8, 10**6])
def test_the_best_plans_for_a_budget_equal_brute_force_or_bracket_it(max_nodes):
    for seed in range(60):
        model, joint, table = small_case(seed)
        budget = 1 + seed % 5
        summary = plan_model(model, ["impact"], budget, joint=joint, max_nodes=max_nodes).summary
        truths = {
            "accuracy": 1 - brute_force(table, budget, loss=lambda belief: 1 - belief.max()),
            "information": bits(model.prior) - brute_force(table, budget, loss=bits),
        }
        for (_, plan), (measure, truth) in zip(summary[:2].iterrows(), truths.items(), strict=True):
            assert plan["proved"] or max_nodes < 10**6
            assert summary[measure][2] - 1e-12 <= plan[measure] <= truth + 1e-12, seed
            assert plan["bound"] >= truth - 1e-12
            assert not plan["proved"] or plan[measure] == pytest.approx(truth, abs=1e-12)
            assert plan["worst_case_questions"] <= budget


@pytest.mark.parametrize("max_nodes", [1, 8, 10**6])
def test_the_best_plan_until_a_confidence_equals_brute_force_or_brackets_it(max_nodes):
    for seed in range(120):
        model, joint, table = small_case(seed)
        budget, confidence = [None, None, 2][seed % 3], [0.6, 0.75, 0.9, 0.99, 1][seed % 5]
        best = plan_model(model, ["impact"], budget, confidence, joint, max_nodes).summary.iloc[0]
        truth = brute_force(table, budget, confidence)
        assert best["proved"] or max_nodes < 10**6
        assert best["bound"] - 1e-12 <= truth <= best["expected_questions"] + 1e-12, seed
        assert not best["proved"] or best["expected_questions"] == pytest.approx(truth)


def test_of_equally_short_plans_within_a_budget_the_best_one_guesses_best():
    for seed in range(0, 80, 2):  # without zeros, so that no plan reaches certainty
        model, joint, table = small_case(seed)
        budget = 1 + seed % 3
        best = plan_model(model, ["diagnosticity"], budget, 1, joint).summary.iloc[0]
        wrong = brute_force(table, budget, loss=lambda belief: 1 - belief.max())
        assert best["accuracy"] == pytest.approx(1 - wrong), seed


@pytest.mark.parametrize("seed", range(12))
def test_greedy_plans_follow_bayes_rule_and_ask_the_most_useful_question(seed):
    model, joint, table = small_case(seed)
    norms = ["information_gain", "impact", "sharma_mittal(2, 2)"]
    summary, nodes = plan_model(model, norms, confidence=0.9, joint=joint)
    for norm in norms:
        tree = nodes[nodes["planner"] == norm].reset_index()
        paths, reached = [], 0
        for node in tree.itertuples():
            heard = [*paths[node.parent]] if node.node else [None] * len(model.questions)
            if node.node:
                q = model.questions.index(tree["question"][node.parent])
                heard[q] = model.answers[q].index(node.answer)
            paths.append(heard)
            weights = given_answers(table, heard).sum(axis=1)
            belief = weights / weights.sum()
            assert node.probability == pytest.approx(weights.sum())
            assert (node.accuracy, node.entropy) == pytest.approx((belief.max(), bits(belief)))
            if not isinstance(node.question, str):
                assert model.hypotheses[belief.argmax()] in node.guess
                reached += weights.sum() * (belief.max() >= 0.9)
                continue
            values = {}
            for q in np.flatnonzero([answer is None for answer in heard]):
                answers = range(len(model.answers[q]))
                after = [given_answers(table, [*heard[:q], a, *heard[q + 1 :]]) for a in answers]
                both = np.sum(after, axis=2).T[belief > 0]
                likelihood = both / both.sum(axis=1, keepdims=True)
                values[model.questions[q]] = usefulness(belief[belief > 0], [likelihood], norm)[0]
            assert ties.compare(values[node.question], max(values.values())) == 0
        assert summary.set_index("planner")["reached"][norm] == pytest.approx(reached)


def test_dependence_makes_every_norm_prefer_the_wrong_first_question():
    model = read_model(EXAMPLES / "dependence.csv")
    joint = read_joint(EXAMPLES / "dependence_joint.csv", model)
    norms = [*NELSON, *HEURISTICS, "sharma_mittal(2, 2)"]
    summary = plan_model(model, norms, budget=2, joint=joint).summary
    assert summary["first_question"].tolist() == ["spots"] * 2 + ["horns"] * len(norms)
    assert summary["accuracy"].tolist() == pytest.approx([0.95] * 2 + [0.7] * len(norms))
    for norm in norms:  # a real preference, not a tie
        horns, *others = usefulness(model.prior, model.likelihood, norm)
        assert horns > max(others)
    independent = plan_model(model, norms, budget=2).summary
    assert set(independent["first_question"]) == {"horns"}


def test_a_confidence_that_is_met_exactly_is_reached():
    model = model_of([0.5, 0.5], yes_or_no([[0.9, 0.1], [0.6, 0.3]]))
    summary = plan_model(model, confidence=0.9).summary
    assert summary["expected_questions"].tolist() == pytest.approx([1] * len(summary))
    assert (plan_model(model, confidence=0.5).summary["expected_questions"] == 0).all()


def test_near_certainty_is_not_certainty():
    model = model_of([0.5, 0.5], yes_or_no([[1e-20, 0.5], [0.6, 0.3]]))
    best = plan_model(model, confidence=1).summary.iloc[0]
    assert (best["expected_questions"], best["reached"]) == (pytest.approx(2), 0)


def test_a_question_that_can_tell_nothing_is_never_asked():
    model = model_of([0.5, 0.5], yes_or_no([[0.3, 0.3], [0.6, 0.3]]))
    assert set(plan_model(model, budget=5).trees["question"].dropna()) == {"q1"}


@pytest.mark.parametrize("goal", [{}, {"budget": 0}, {"budget": 1.5}, {"confidence": 95}])
def test_a_missing_or_impossible_goal_is_refused(goal):
    with pytest.raises(InputError, match=r"budget|confidence"):
        plan_model(small_case(0)[0], **goal)


def test_a_plan_too_large_to_list_is_refused_with_a_budget_that_fits(monkeypatch):
    monkeypatch.setattr(trees, "MAX_TREE_NODES", 100)
    model = model_of([0.5, 0.5], yes_or_no([[0.6, 0.5]] * 12))
    with pytest.raises(InputError, match="budget of 5 questions or fewer"):
        plan_model(model, confidence=0.999)
    assert plan_model(model, budget=5, confidence=0.999, max_nodes=10).trees["node"].max() == 62
