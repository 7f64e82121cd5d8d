"""The default run against values that were computed independently of vuma."""

import numpy as np
import pytest

OPPOSED = {  # percent of four million trials: random priors, equal priors, rare features
    ("diagnosticity", "log_diagnosticity"): (4.04, 4.32, 4.04),
    ("diagnosticity", "information_gain"): (5.88, 3.57, 5.67),
    ("information_gain", "probability_gain"): (4.19, 4.13, 4.45),
    ("information_gain", "impact"): (4.53, 4.13, 6.66),
    ("probability_gain", "impact"): (5.30, 0, 5.77),
}
OPTIMA = {  # at a prior of 0.7
    ("diagnosticity", "log_diagnosticity"): 99.68,
    ("diagnosticity", "information_gain"): 99.99,
    ("diagnosticity", "probability_gain"): 98.6,
    ("information_gain", "probability_gain"): 62.2,
    ("information_gain", "impact"): 45.9,
    ("probability_gain", "impact"): 62.1,
}


@pytest.mark.parametrize(
    ("column", "name", "tied"),
    [(0, "random_priors", 45.5), (1, "equal_priors", 0), (2, "rare_features", 62.3)],
)
def test_pairs_of_norms_disagree_as_often_as_known(default_run, column, name, tied):
    table = default_run.table(f"environments/{name}/agreement.csv").set_index(["norm_a", "norm_b"])
    for pair, percent in OPPOSED.items():
        row = table.loc[pair]
        assert 100 * row.disagree == pytest.approx(percent[column], abs=400 * row.disagree_se)
    row = table.loc["information_gain", "probability_gain"]
    assert 100 * row.tie == pytest.approx(tied, abs=400 * row.tie_se)


def test_disagreement_grows_with_the_features_as_known(default_run):
    table = default_run.table("environments/many_features/any_disagreement.csv")
    known = np.array([7.05, 18.8, 32.7, 47.1, 59.8, 91.1, 99.35, 99.96]) / 100
    shares = table.set_index("questions").share[[2, 3, 4, 5, 6, 10, 15, 20]]
    assert (abs(shares - known) < 4 * np.sqrt(known * (1 - known) / 10_000)).all()


def test_limiting_cases_reach_the_known_optima(default_run):
    cases = default_run.table("limiting_cases/cases.csv")
    dstr = cases.set_index(["norm_a", "norm_b", "prior"]).dstr
    assert len(dstr) == 1000
    for pair, optimum in OPTIMA.items():
        assert dstr[*pair, 0.7] == pytest.approx(optimum, abs=0.3)  # the scale's sampling noise


def test_a_second_run_does_nothing(default_run):
    assert default_run.rules_run("--dry-run") == []


def test_every_figure_is_there_as_png_and_pdf(default_run):
    figures = default_run.path / "results" / "figures"
    assert (
        {f.stem for f in figures.glob("*.png")} == {f.stem for f in figures.glob("*.pdf")} != set()
    )


def test_the_verdicts_on_people(default_run):
    nelson = default_run.table("participants/vuma_experiment/summary.csv").iloc[0]
    assert (nelson.verdict, nelson.leading_group) == ("misfit", "")
    players = default_run.table("participants/simulated_guess_who/conditions.csv")
    assert players.winner.tolist() == ["", "positive_test", "information_gain"]
    cards = default_run.table("participants/wason_abstract/parameters.csv")
    assert set(cards.people) == {4483}
    assert cards[["p", "q"]].lt(0.5).all(axis=None)  # every norm needs both to be rare
