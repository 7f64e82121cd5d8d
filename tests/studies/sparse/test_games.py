import logging
import math
from functools import cache
from itertools import permutations

import numpy as np
import plain_games
import pytest

from vuma.errors import InputError
from vuma.spaces import Space
from vuma.studies.sparse.deals import RandomSpace
from vuma.studies.sparse.games import Learner, add, play, tally_games
from vuma.studies.sparse.limits import BLOCK
from vuma.studies.sparse.strategies import STRATEGIES
from vuma.studies.sparse.summaries import curves, summary

PAPER = RandomSpace(128, 50, 0.2)
SMALL = RandomSpace(20, 12, 0.3)

# From 200,000 games of an independent program: mean queries, rules left after 1, 3 and 5
# queries, and the share identified within 6, 8 and 10.
INDEPENDENT = {
    "positive_test": ("8.83", "84.3", "34.9", "13.2", "0.145", "0.474", "0.775"),
    "negative_test": ("27.4", "89.0", "44.6", "24.0", "0.032", "0.061", "0.090"),
    "limited_bisection": ("8.19", "85.2", "36.4", "14.5", "0.223", "0.605", "0.849"),
    "optimal": ("8.02", "84.3", "34.9", "13.1", "0.228", "0.641", "0.874"),
    "random": ("11.95", "87.4", "41.0", "19.5", "0.092", "0.235", "0.415"),
    "full_bisection": ("7.50", "76.2", "25.5", "7.6", "0.233", "0.788", "0.987"),
}


@cache
def paper_tables(skip_useless=False):
    tally = tally_games(PAPER, Learner(7, skip_useless), 40_000, seed=2005)
    by_query = curves(tally, PAPER).set_index(["strategy", "queries"]).sort_index()
    return summary(tally).set_index("strategy"), by_query


def assert_matches(printed, row, column):
    rounding = 0.5 * 10.0 ** -len(printed.partition(".")[2])
    error = row[f"{column}_se"] * math.sqrt(1 + 40_000 / 200_000)
    assert abs(row[column] - float(printed)) <= rounding + 4 * error


@pytest.mark.parametrize("strategy", INDEPENDENT)
def test_the_papers_game_matches_an_independent_program(strategy):
    means, by_query = paper_tables()
    mean, *points = INDEPENDENT[strategy]
    assert_matches(mean, means.loc[strategy], "mean_queries")
    for printed, queries in zip(points, (1, 3, 5, 6, 8, 10), strict=True):
        column = "remaining" if queries < 6 else "identified"
        assert_matches(printed, by_query.loc[strategy, queries], column)


def test_skipping_useless_queries_puts_the_positive_test_ahead_of_limited_bisection():
    means, _ = paper_tables(skip_useless=True)
    expected = {"positive_test": "8.10", "limited_bisection": "8.20", "negative_test": "12.6"}
    for strategy, printed in expected.items():
        assert_matches(printed, means.loc[strategy], "mean_queries")
    rival = means.loc["limited_bisection"]
    assert rival.extra_queries > 4 * rival.extra_queries_se


@pytest.mark.parametrize("queries", [1, 3, 6, 10])
def test_random_queries_follow_their_closed_form(queries):
    yeses = np.arange(queries + 1)
    alike = 0.2**yeses * 0.8 ** (queries - yeses)  # the chance that a rule gives these answers
    chance = alike * [math.comb(queries, k) for k in yeses]
    row = paper_tables()[1].loc["random", queries]
    assert abs(row.remaining - (1 + 127 * chance @ alike)) < 4 * row.remaining_se
    identified = chance @ (1 - alike) ** 127
    assert abs(row.identified - identified) < 4 * math.sqrt(identified / 40_000) + 1e-9


def test_ideal_bisection_takes_exactly_seven_queries():
    ideal = paper_tables()[1].loc["ideal_bisection"].head(9)
    assert ideal.remaining.tolist() == [128, 64, 32, 16, 8, 4, 2, 1, 1]
    assert ideal.identified.tolist() == [0] * 7 + [1, 1]


@pytest.mark.parametrize(
    ("rules", "explicit", "skip_useless", "weighted"),
    [(12, 3, False, False), (70, 4, True, False), (16, 2, False, True), (260, 1, True, True)],
)
def test_games_on_a_fixed_space_agree_with_the_plain_loop(rules, explicit, skip_useless, weighted):
    rng = np.random.default_rng(rules)
    table = rng.random((rules, 9)) < rng.uniform(0.1, 0.6, 9)  # with repeated rows
    prior = rng.dirichlet(np.full(rules, 0.5)) if weighted else None
    space = Space.from_yes_no(table, prior=prior)
    tally = tally_games(space, Learner(explicit, skip_useless), 10_000, seed=1)
    means, by_query = summary(tally).set_index("strategy"), curves(tally, space)
    setup = (explicit, space.sparsity(), rng, skip_useless, prior)
    for strategy in STRATEGIES:
        truths = rng.choice(rules, 600, p=prior)
        plain = [plain_games.play_one(table, truth, strategy, *setup) for truth in truths]
        remaining = by_query[by_query.strategy == strategy].remaining.iloc[2]
        for fast, slow in (
            (means.mean_queries[strategy], [len(game) - 1 for game in plain]),
            (remaining, [game[:3][-1] for game in plain]),
        ):
            assert abs(fast - np.mean(slow)) <= 4 * np.std(slow) * math.sqrt(1 / 600 + 1 / 10_000)


def exact_length(table, strategy, explicit, skip_useless):
    """The mean length of a game, over every true rule, order of coming to mind, and tie."""

    @cache
    def to_go(alive, truth, unasked):
        if (table[list(alive)] == table[truth]).all():
            return 0
        held = alive[:explicit]
        yeses = table[list(held)].sum(axis=0)
        merit = {"positive_test": yeses, "negative_test": -yeses, "random": 0 * yeses}[strategy]
        skips = skip_useless and held == alive
        offered = [q for q in unasked if not skips or 0 < yeses[q] < len(held)]
        best = [q for q in offered if merit[q] == merit[offered].max()]
        after = (tuple(h for h in alive if table[h, q] == table[truth, q]) for q in best)
        return 1 + np.mean(
            [to_go(a, truth, unasked - {q}) for a, q in zip(after, best, strict=True)]
        )

    rules, queries = range(len(table)), frozenset(range(table.shape[1]))
    return np.mean([to_go(order, t, queries) for order in permutations(rules) for t in rules])


@pytest.mark.parametrize("skip_useless", [False, True])
@pytest.mark.parametrize("explicit", [1, 2, 3])
def test_runs_of_useless_queries_take_as_long_as_asking_them_one_by_one(explicit, skip_useless):
    table = np.array([[1, 0, 1, 1, 0, 0, 0], [0, 1, 1, 1, 0, 0, 0], [0, 0, 1, 1, 0, 0, 0]])
    tally = tally_games(Space.from_yes_no(table), Learner(explicit, skip_useless), 20_000, seed=0)
    means = summary(tally).set_index("strategy")
    for strategy in ("positive_test", "negative_test", "random"):
        gap = means.mean_queries[strategy] - exact_length(table, strategy, explicit, skip_useless)
        assert abs(gap) <= 4 * means.mean_queries_se[strategy]


def test_games_on_random_spaces_agree_with_the_plain_loop():
    means = summary(tally_games(RandomSpace(70, 15, 0.1), Learner(3), 10_000, 1)).set_index(
        "strategy"
    )
    for strategy, slow in plain_games.mean_queries(70, 15, 0.1, 3, games=500, seed=1).items():
        error = means.mean_queries_se[strategy] * math.sqrt(1 + 10_000 / 500)
        assert abs(means.mean_queries[strategy] - slow) < 4 * error


def test_ties_are_broken_evenly_among_hundreds_of_queries():
    for useful in (0, 299):
        table = np.zeros((2, 300), dtype=bool)
        table[0, useful] = True
        means = summary(tally_games(Space.from_yes_no(table), Learner(), 1000, 0)).set_index(
            "strategy"
        )
        assert abs(means.mean_queries["random"] - 150.5) < 4 * means.mean_queries_se["random"]
        assert means.mean_queries[["positive_test", "negative_test"]].tolist() == [1, 300]


@pytest.mark.parametrize("space", [SMALL, Space.from_yes_no(np.eye(5))])
def test_results_do_not_depend_on_the_split(space):
    whole = tally_games(space, Learner(), 2 * BLOCK + 7, seed=3)
    rest = tally_games(space, Learner(), BLOCK + 7, seed=3, start=BLOCK)
    assert np.array_equal(add(rest, tally_games(space, Learner(), BLOCK, seed=3)), whole)
    assert not np.array_equal(tally_games(space, Learner(), 2 * BLOCK + 7, seed=4), whole)


def test_all_strategies_play_the_same_games():
    space = RandomSpace(40, 6, 0.3)  # so few queries that each game ends with its own survivors
    ends = curves(tally_games(space, Learner(), 500, seed=0), space).groupby("strategy").last()
    assert ends.remaining.nunique() == 1
    assert ends.remaining.iloc[0] > 2
    assert (ends.identified == 1).all()


@pytest.mark.parametrize("table", [[[1, 0]], [[0, 0], [0, 0]], [[1], [1], [1]]])
def test_a_space_that_nothing_separates_needs_no_query(table):
    space = Space.from_yes_no(table)
    result = curves(tally_games(space, Learner(), 10, seed=0), space)
    assert (
        result[["queries", "remaining", "identified"]].values.tolist() == [[0, len(table), 1]] * 7
    )


def test_a_rule_with_prior_zero_is_no_survivor_and_a_tiny_one_is():
    space = Space.from_yes_no(np.eye(3), prior=np.array([1, 1e-300, 0]))
    result = curves(tally_games(space, Learner(), 100, seed=0), space).set_index("strategy")
    assert result.loc["full_bisection"].remaining.tolist()[:2] == [2, 1]


def test_progress_is_logged(caplog):
    with caplog.at_level(logging.INFO):
        tally_games(SMALL, Learner(), BLOCK + 1, seed=0)
    assert caplog.messages == ["Played 2000 of 2001 games.", "Played 2001 of 2001 games."]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: RandomSpace(0, 5, 0.2), "1 or more hypotheses"),
        (lambda: RandomSpace(5, 5, 20), "between 0 and 1"),
        (lambda: RandomSpace(10**6, 50, 0.2), "too large"),
        (
            lambda: tally_games(Space.from_yes_no(np.ones((1, 10_001))), Learner(), 1, 0),
            "too large",
        ),
        (lambda: Learner(0), "1 or more rules"),
        (lambda: tally_games(SMALL, Learner(), 0, 0), "number of games"),
        (lambda: tally_games(SMALL, Learner(), 5, 0, start=7), "multiple of"),
        (lambda: play(PAPER, games=1, seed=-1), "A seed is a whole number"),
        (lambda: play("zoo.csv"), "play takes a RandomSpace"),
        (lambda: play(PAPER, 7), "learner takes a Learner"),
    ],
)
def test_bad_arguments_are_refused(call, message):
    with pytest.raises(InputError, match=message):
        call()
