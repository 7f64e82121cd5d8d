"""Limiting cases, games and plans, each beside its plain version."""

import time

from plain_cases import highest_dstr
from plain_games import mean_queries
from plain_plans import plain_optimum
from timing import faster, fastest, snakemake, study

from vuma.files.arrays import read_arrays
from vuma.files.results import read_result
from vuma.studies.planning.search import optimum
from vuma.studies.planning.shortfall import random_space
from vuma.studies.planning.space_game import SpaceGame
from vuma.studies.preference import scales_of
from vuma.studies.sparse.deals import RandomSpace
from vuma.studies.sparse.games import Learner, tally_games
from vuma.studies.sparse.summaries import summary


def timed(function, *arguments):
    """The processor seconds of work in one thread, and its result."""
    start = time.thread_time()
    result = function(*arguments)
    return time.thread_time() - start, result


def limiting_cases():
    with study(
        {"limiting_cases": {"priors": {"start": 0.5, "stop": 0.995, "step": 0.005}}}
    ) as folder:
        ours, _ = snakemake(folder, "results/limiting_cases/cases.csv")
        cases = read_result(folder / "results/limiting_cases/cases.csv")
        sample = read_arrays(folder / "results/limiting_cases/reference_sample.npy")
        found = scales_of(sorted({*cases.norm_a, *cases.norm_b}), *sample)
    scales = {norm.name: scale.differences.tolist() for norm, scale in found.items()}
    peer, gaps = 0, []
    for case in cases.groupby(["norm_a", "norm_b"]).sample(3, random_state=0).itertuples():
        pair = {norm: scales[norm] for norm in (case.norm_a, case.norm_b)}
        seconds, dstr = timed(highest_dstr, pair, case.prior)
        peer += seconds
        gaps.append(case.dstr - dstr)
    assert min(gaps) > -0.05, gaps
    work = "1,000 limiting cases, beside differential evolution"
    faster(work, ours, peer * len(cases) / len(gaps), 100)
    print(f"  on {len(gaps)} of them, vuma's DStr is {min(gaps):+.3f} to {max(gaps):+.3f} higher")


def one_size(rules, queries, many, few):
    ours, tally = timed(tally_games, RandomSpace(rules, queries, 0.2), Learner(7), many, 0)
    peer, plain = timed(mean_queries, rules, queries, 0.2, 7, few, 0)
    table = summary(tally).set_index("strategy")
    for strategy, mean in plain.items():
        error = table.mean_queries_se[strategy] * (many / few) ** 0.5
        assert abs(mean - table.mean_queries[strategy]) < 4 * error, strategy
    faster(
        f"A game of {rules} by {queries}, beside a plain NumPy loop", ours / many, peer / few, 20
    )


def games():
    one_size(128, 50, 50_000, 1000)
    one_size(128, 500, 10_000, 300)
    one_size(1000, 50, 10_000, 300)
    one_size(1000, 1000, 2000, 100)


def plans():
    space = random_space(0, 0, 40, 22, 0.2, "equal")
    peer, cost = timed(plain_optimum, space)
    assert abs(optimum(SpaceGame(space)).cost - cost) < 1e-9
    [ours] = fastest(lambda: optimum(SpaceGame(space)))
    faster("The best tree for 40 by 22, beside memoised recursion", ours, peer, 100)


def main():
    limiting_cases()
    games()
    plans()
