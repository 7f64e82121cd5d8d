import runpy
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from vuma import ties
from vuma.errors import InputError
from vuma.files.spaces import read_space
from vuma.norms.names import HEURISTICS, NELSON
from vuma.scoring import usefulness
from vuma.spaces import Space
from vuma.studies.planning import progress, search
from vuma.studies.planning.bounds import sparse_depths
from vuma.studies.planning.compare import plan_space
from vuma.studies.planning.search import optimum
from vuma.studies.planning.shortfall import plan_random_spaces, random_space
from vuma.studies.planning.space_game import SpaceGame

ROOT = Path(__file__).parents[3]
plain_optimum = runpy.run_path(ROOT / "benchmarks/plain_plans.py")["plain_optimum"]


@pytest.fixture(scope="module")
def zoo():
    return read_space(ROOT / "resources/zoo.csv", ["type"])


def small_case(seed, most_rows=13):
    """A space and its costs, with or without many answers, priors, zero priors and costs."""
    random = np.random.default_rng(seed)
    rows, columns = random.integers(1, most_rows), random.integers(1, 9)
    sizes = random.integers(2, 6 if seed & 1 else 3, columns)
    codes = [random.choice(n, rows, p=random.dirichlet(np.ones(n) * 2)) for n in sizes]
    prior = random.dirichlet(np.full(rows, random.choice([0.1, 1, 10])))
    prior[1:] *= random.random(rows - 1) < 0.9
    space = Space(
        tuple(f"h{row}" for row in range(rows)),
        tuple(f"q{column}" for column in range(columns)),
        tuple(tuple("abcde"[:n]) for n in sizes),
        np.array(codes, dtype=np.int32).T,
        prior / prior.sum() if seed & 2 else None,
    )
    costs = dict(zip(space.questions, random.choice([0.5, 1, 1, 2.3, 9], columns), strict=True))
    return space, costs if seed & 4 else None


def survivors_at_each_node(space, tree):
    """Follow a tree's table through the space, with no help from the planner."""
    survivors = [np.flatnonzero(space.probabilities)]
    for node in tree.iloc[1:].itertuples():
        q = space.questions.index(tree["question"].iloc[node.parent])
        rows = survivors[node.parent]
        survivors.append(rows[space.codes[rows, q] == space.answers[q].index(node.answer)])
    return survivors


def test_the_zoo_takes_492_questions_for_101_animals(zoo):
    summary, trees = plan_space(zoo)
    best = summary.iloc[0]
    assert summary["planner"].tolist() == ["optimal", *NELSON]
    assert best["expected_questions"] == pytest.approx(492 / 101, rel=1e-12)
    assert best["proved"]
    assert best["bound"] == pytest.approx(492 / 101, rel=1e-12)
    leaves = trees[(trees["planner"] == "optimal") & trees["question"].isna()]
    assert len(leaves) == 59
    assert "aardvark; bear" in set(leaves["guess"])


def test_greedy_information_gain_on_the_zoo_depends_on_the_order_of_tied_questions(zoo):
    totals = set()
    for seed in range(30):
        order = np.random.default_rng(seed).permutation(len(zoo.questions))
        shuffled = Space(
            zoo.hypotheses,
            tuple(zoo.questions[q] for q in order),
            tuple(zoo.answers[q] for q in order),
            zoo.codes[:, order],
        )
        summary = plan_space(shuffled, ["information_gain"], max_nodes=1).summary
        totals.add(round(101 * summary["expected_questions"][1]))
    assert (min(totals), max(totals)) == (492, 497)


def test_the_search_equals_plain_recursion():
    for seed in range(800):
        space, costs = small_case(seed, most_rows=18)
        best = optimum(SpaceGame(space, costs))
        assert best.proved
        assert best.cost == pytest.approx(plain_optimum(space, costs), rel=1e-9), seed


@pytest.mark.parametrize("max_nodes", [1, 3, 10, 30])
def test_a_search_that_is_cut_short_brackets_the_optimum(max_nodes):
    unproved = 0
    for seed in range(120):
        space, costs = small_case(seed, most_rows=30)
        best, truth = optimum(SpaceGame(space, costs), max_nodes), plain_optimum(space, costs)
        assert best.lower_bound <= truth * (1 + 1e-9)
        assert best.cost >= truth * (1 - 1e-9)
        assert best.proved == (best.lower_bound == best.cost)
        unproved += not best.proved
    assert unproved


def test_the_bound_of_a_cut_search_is_never_below_the_entropy_bound(zoo):
    best = plan_space(zoo, ["impact"], max_nodes=1).summary.iloc[0]
    assert not best.proved
    assert best.entropy_bound <= best.bound <= 492 / 101


def test_the_bound_for_sparse_spaces_equals_its_recurrence():
    for most in range(1, 12):
        least = [0, 0]
        for n in range(2, 70):
            least.append(n + min(least[j] + least[n - j] for j in range(1, min(most, n - 1) + 1)))
        assert [sparse_depths(n, most) for n in range(70)] == least


def test_a_full_memo_ends_the_search_with_a_whole_tree(zoo, monkeypatch):
    monkeypatch.setattr(search, "MAX_MEMO_BYTES", 10_000)
    summary = plan_space(zoo).summary
    assert not summary["proved"][0]
    assert summary["bound"][0] < 492 / 101 <= summary["expected_questions"][0]
    assert summary["expected_questions"][0] == summary["expected_questions"].min()


@pytest.mark.parametrize("priors", ["equal", "random"])
def test_128_hypotheses_by_50_questions_are_proved(priors):
    for number in range(3):
        assert optimum(SpaceGame(random_space(1, number, 128, 50, 0.2, priors))).proved


def test_a_space_whose_questions_each_single_out_one_row_is_proved():
    chain = Space.from_yes_no(np.eye(100))
    best = optimum(SpaceGame(chain), max_nodes=1000)
    assert best.proved
    assert best.cost == pytest.approx((sum(range(100)) + 99) / 100)


@pytest.mark.parametrize("seed", range(24))
def test_each_table_is_a_tree_that_earns_its_summary(seed):
    space, costs = small_case(seed)
    norms = [*NELSON, *HEURISTICS, "sharma_mittal(0.5, 3)"]
    summary, trees = plan_space(space, norms, costs)
    assert (summary["expected_cost"] >= summary["expected_cost"][0] - 1e-12).all()
    assert (summary["entropy_bound"] <= summary["expected_questions"] + 1e-12).all()
    for plan in summary.itertuples():
        tree = trees[trees["planner"] == plan.planner]
        survivors = survivors_at_each_node(space, tree)
        chance = np.array([space.probabilities[rows].sum() for rows in survivors])
        asks = tree["question"].notna().to_numpy()
        prices = [costs[question] if costs else 1 for question in tree["question"][asks]]
        assert tree["probability"].tolist() == pytest.approx(chance)
        assert chance[~asks].sum() == pytest.approx(1)
        assert plan.expected_questions == pytest.approx(chance[asks].sum())
        assert plan.expected_cost == pytest.approx(chance[asks] @ prices)
        assert plan.worst_case_questions == tree["depth"].max()
        assert [len(set(space.classes()[rows])) > 1 for rows in survivors] == asks.tolist()


@pytest.mark.parametrize("norm", [*NELSON, "probability_of_certainty", "sharma_mittal(2, 2)"])
def test_greedy_asks_the_most_useful_question_per_cost_and_then_the_cheapest_and_first(norm):
    for seed in range(16):
        space, costs = small_case(seed, most_rows=50)
        prices = np.array([costs[question] if costs else 1 for question in space.questions])
        trees = plan_space(space, [norm], costs, max_nodes=1).trees
        tree = trees[trees["planner"] == norm]
        for rows, asked in zip(survivors_at_each_node(space, tree), tree["question"], strict=True):
            splits = np.ptp(space.codes[rows], axis=0) > 0
            if splits.any():
                belief = space.probabilities[rows] / space.probabilities[rows].sum()
                value = usefulness(belief, np.eye(5)[space.codes[rows].T], norm) / prices
                tied = np.flatnonzero(splits)[ties.best(value[splits])]
                assert asked == space.questions[min(tied, key=lambda q: prices[q])]


def test_a_cost_counts_against_a_question_of_negative_usefulness():
    def grudging(prior, likelihood):
        return -np.ones(likelihood.shape[:2])

    space = Space.from_yes_no([[0, 0], [0, 1], [1, 0], [1, 1]])
    assert plan_space(space, [grudging], {"q1": 5, "q2": 1}).summary["first_question"][1] == "q2"


def test_a_usefulness_that_underflows_still_outweighs_a_small_cost():
    # At this degree the gains are near 45 ** -255 and 37 ** -255, a factor of 4e21 apart.
    space = Space.from_yes_no(np.arange(100)[:, None] < [45, 63])
    norms = ["sharma_mittal(1, 256)"]
    assert not usefulness(space.probabilities, np.eye(2)[space.codes.T], norms[0]).any()
    for costs, first in (({"q1": 1, "q2": 1e6}, "q2"), ({"q1": 1, "q2": 1e30}, "q1")):
        assert plan_space(space, norms, costs).summary["first_question"][1] == first


def test_the_entropy_bound_is_the_entropy_of_the_classes_for_yes_no_questions():
    summary = plan_space(Space.from_yes_no([[0, 0], [0, 0], [1, 0], [1, 1]])).summary
    assert summary["entropy"][0] == summary["entropy_bound"][0] == 1.5


def test_a_space_with_nothing_to_separate_needs_no_question():
    summary, trees = plan_space(Space.from_yes_no([[1, 0], [1, 0]], ["frog", "frog"]))
    assert (summary["expected_questions"] == 0).all()
    assert set(trees["guess"]) == {"frog; frog"}


def test_a_hypothesis_with_a_tiny_prior_is_still_told_apart():
    space = replace(Space.from_yes_no(np.eye(4)), prior=np.array([1, 1e-30, 1e-200, 5e-324]))
    summary = plan_space(space).summary
    assert summary["expected_questions"][0] == 1
    assert summary["worst_case_questions"][0] == 3


@pytest.mark.parametrize(
    ("costs", "message"),
    [
        ({"q1": 1}, "these have none: q2"),
        ({"q1": 1, "q2": 1, "q3": 1}, "no cost: q3"),
        ({"q1": 1, "q2": 0}, "above 0.*q2"),
        ({"q1": np.nan, "q2": 1}, "above 0.*q1"),
    ],
)
def test_wrong_costs_are_named(costs, message):
    with pytest.raises(InputError, match=message):
        plan_space(Space.from_yes_no(np.eye(2)), costs=costs)


def test_a_space_past_the_limit_is_refused():
    with pytest.raises(InputError, match="up to 10,000 rows"):
        plan_space(Space.from_yes_no(np.ones((10_001, 1))))


@pytest.mark.parametrize("priors", ["equal", "random"])
def test_the_shortfall_is_that_of_the_spaces_planned_one_by_one(priors):
    summary, trees = plan_random_spaces(3, 12, 14, 9, 0.3, priors=priors)
    spaces = [random_space(3, number, 14, 9, 0.3, priors) for number in range(12)]
    costs = np.array([plan_space(space).summary["expected_questions"] for space in spaces])
    excess = costs - [[plain_optimum(space)] for space in spaces]
    assert summary["share_short"].tolist() == (excess > 1e-9).mean(axis=0).tolist()
    assert summary["mean_excess"].tolist() == pytest.approx(excess.mean(axis=0), abs=1e-12)
    assert summary["max_excess"].tolist() == pytest.approx(excess.max(axis=0), abs=1e-12)
    assert summary["share_short_high"][0] == pytest.approx(1.96**2 / (12 + 1.96**2))
    assert set(trees["space"]) == {excess[:, 1:].min(axis=1).round(9).argmax()}


def test_one_long_search_reports_as_it_goes_and_is_not_repeated(monkeypatch, caplog):
    monkeypatch.setattr(progress, "monotonic", iter(np.arange(0, 500, 0.01)).__next__)
    with caplog.at_level("INFO", progress.log.name):
        plan_random_spaces(1, 1, 400, 20, 0.2, ["information_gain"], max_nodes=10_000)
    first, *later = caplog.records
    assert later and "A lower max_nodes" in first.message
    assert not any("max_nodes" in record.message for record in later)  # once, for all searches
    assert "400 by 20: 10 s so far, and at this pace" in first.message
