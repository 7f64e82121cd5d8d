import numpy as np
import pytest

from vuma.spaces import Space
from vuma.studies.sparse.deals import RandomSpace
from vuma.studies.sparse.games import Learner, tally_games
from vuma.studies.sparse.summaries import curves, inseparable, study_tables, summary
from vuma.studies.sparse.variants import variants

LEARNER = {"explicit": 3, "skip_useless": False}


def test_standard_errors_match_the_spread_between_seeds():
    space = RandomSpace(30, 12, 0.2)
    tallies = [tally_games(space, Learner(3), 100, seed) for seed in range(100)]
    means = [summary(tally).iloc[1] for tally in tallies]
    points = [curves(tally, space).iloc[4] for tally in tallies]
    for rows, columns in (
        (means, ("mean_queries", "extra_queries")),
        (points, ("remaining", "identified")),
    ):
        for column in columns:
            stated = np.mean([row[f"{column}_se"] for row in rows])
            # The spread of 100 values is itself uncertain by 7%.
            assert np.std([row[column] for row in rows]) == pytest.approx(stated, rel=4 * 0.07)


@pytest.mark.parametrize("seed", range(6))
def test_ideal_bisection_is_a_bound_with_priors_and_repeated_rows(seed):
    rng = np.random.default_rng(seed)
    prior = rng.dirichlet(np.ones(25)) if seed % 2 else None
    space = Space.from_yes_no(rng.random((25, 3 + 3 * seed)) < 0.4, prior=prior)
    tally = tally_games(space, Learner(), 4000, seed)
    means = summary(tally).set_index("strategy").mean_queries
    assert means.idxmin() == "ideal_bisection"
    left = curves(tally, space).pivot(index="queries", columns="strategy", values="remaining")
    assert (left.ideal_bisection == left.min(axis=1)).all()


def test_a_sweep_is_its_variants_played_alone_with_a_column_for_what_varies():
    settings = [{"hypotheses": 9, "queries": n, "sparsity": 0.3, **LEARNER} for n in (4, 8)]
    played = variants(settings, None)
    jobs = [
        [tally_games(*v, games, 0, start) for v in played]
        for start, games in ((0, 2000), (2000, 50))
    ]
    all_curves, means = study_tables(played, jobs)
    alone = curves(tally_games(*played[1], 2050, 0), played[1].space)
    second = all_curves[all_curves.pop("available_queries") == 8].reset_index(drop=True)
    assert second.equals(alone)
    assert means.available_queries.tolist() == [4] * 7 + [8] * 7
    assert set(means.games) == {2050}


def test_a_shuffled_copy_keeps_each_sparsity_and_loses_the_correlations():
    space = Space.from_yes_no(np.tile(np.arange(40) < 10, (6, 1)))
    (copy,), (again,) = (variants([LEARNER], space, shuffle_seed=1) for _ in range(2))
    assert copy.space.says_yes().sum(axis=1).tolist() == [10] * 6
    assert np.array_equal(copy.space.codes, again.space.codes)
    assert (len(inseparable(space)), len(inseparable(copy.space))) == (6, 0)


def test_inseparable_rows_are_named_unless_they_are_impossible():
    table, names = [[1], [0], [1], [0], [1]], ["frog", "cat", "frog", "dog", "toad"]
    space = Space.from_yes_no(table, names, prior=np.array([0.2, 0.3, 0.2, 0, 0.3]))
    assert inseparable(space).values.tolist() == [[1, 1, "frog"], [1, 3, "frog"], [1, 5, "toad"]]
