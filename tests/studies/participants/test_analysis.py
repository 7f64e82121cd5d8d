from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from simulated_people import respond, responses_of

from vuma.behaviour.trials import Exclusion
from vuma.beliefs import BeliefModel, yes_or_no
from vuma.errors import InputError
from vuma.files.models import read_model
from vuma.files.responses import read_responses
from vuma.norms.names import NELSON
from vuma.scoring import merit
from vuma.studies.participants.analysis import analyse
from vuma.studies.participants.predictions import asked_questions
from vuma.studies.participants.summaries import Unreported

PAPER = Path(__file__).parents[3] / "resources/nelson2005"
VUMA = {"vuma": read_model(PAPER / "vuma_experiment.csv")}
RANKINGS = read_responses(PAPER / "rankings.csv", asked_questions(VUMA))
TABLE_11 = ["information_gain", "probability_gain", "diagnosticity", "log_diagnosticity"]
THE_26 = Unreported(26, dict(zip(TABLE_11, [0.26, 0.20, 0.04, 0.21], strict=True)))


def study(values, kind="rank", questions=VUMA["vuma"].questions):
    return responses_of(kind, {"vuma": (questions, np.arange(len(values)), values)})


def simulated(follows, noise, trials, kind="rank"):
    """People who follow NELSON[follows], or respond at random (6), on random models."""
    rng, people, models, given = np.random.default_rng(0), np.arange(len(follows)), {}, {}
    for name in map(str, range(trials)):
        prior, likelihood = yes_or_no(rng.uniform(0.55, 0.8)), yes_or_no(rng.random((5, 2)))
        models[name] = BeliefModel(("a", "b"), (*"vwxyz",), (("+", "-"),) * 5, prior, likelihood)
        usefulness = np.vstack([merit(prior, likelihood, NELSON), np.ones(5)])
        values = respond(rng, usefulness, follows, noise, kind)
        given[name] = "vwxyz", people, values
    return responses_of(kind, given), models


@pytest.fixture(scope="module")
def nelson():
    return analyse(RANKINGS, VUMA, NELSON, unreported=THE_26)


def test_nelsons_matches_means_and_tests_count_all_148(nelson):
    norms = nelson.norms.set_index("norm").loc[TABLE_11]
    assert norms.exact_matches.tolist() == [48, 40, 0, 0]
    assert norms.mean_spearman.round(2).tolist() == [0.78, 0.69, -0.41, -0.22]
    assert norms.z.round(1).tolist() == [17.2, 13.9, -2.5, -2.5]
    assert [f"{p:.1e}" for p in norms.p_value] == ["7.7e-29", "6.7e-21", "1.3e-02", "1.3e-02"]
    assert set(nelson.norms.responses) == set(nelson.norms.spearman_people) == {148}


def test_the_patterns_are_those_of_table_11(nelson):
    patterns = nelson.patterns.set_index("pattern")
    assert patterns[[f"spearman_{n}" for n in TABLE_11]].round(2).T.to_dict("list") == {
        "Harmonica > Drink > Gurgle > Hula": [1, 0.8, -0.4, -0.2],
        "Harmonica > Gurgle > Drink > Hula": [0.8, 1, -0.8, -0.4],
        "Drink > Harmonica > Gurgle > Hula": [0.8, 0.4, -0.2, -0.4],
        "Harmonica > Drink = Gurgle > Hula": [0.95, 0.95, -0.63, -0.32],
        "Hula > Drink > Harmonica > Gurgle": [-0.4, -0.8, 1, 0.8],
        "Hula > Harmonica > Drink > Gurgle": [-0.2, -0.4, 0.8, 1],
        "unreported": [0.26, 0.2, 0.04, 0.21],
    }
    assert (100 * patterns.share).round().tolist() == [32, 27, 18, 5, 0, 0, 18]


def test_norms_that_the_design_cannot_tell_apart_share_a_group_and_none_wins(nelson):
    assert nelson.groups.group[2:4].tolist() == [
        "information_gain / kl_distance",
        "probability_gain / impact",
    ]
    assert (nelson.norms.groupby("group").share.nunique() == 1).all()
    assert not nelson.norms.winner.any()


def test_nelsons_data_name_no_leader_but_both_gains_beat_the_diagnosticities(nelson):
    summary = nelson.summary.iloc[0]
    assert (summary.verdict, summary.leading_group) == ("misfit", "")
    assert (summary.unexplained_people, round(summary.unexplained_expected)) == (26, 6)
    wins = nelson.comparisons[nelson.comparisons.beats]
    assert wins.group_a.tolist() == nelson.groups.group[[2, 2, 3, 3]].tolist()
    assert wins.group_b.tolist() == ["diagnosticity", "log_diagnosticity"] * 2


def test_the_unreported_do_not_enter_the_fit(nelson):
    pd.testing.assert_frame_equal(analyse(RANKINGS, VUMA, NELSON).groups, nelson.groups)


def test_a_norm_that_the_source_did_not_consider_rests_on_the_reported_alone():
    norms = analyse(
        RANKINGS, VUMA, ["impact", "sharma_mittal(0, 2)"], 0, Unreported(26, {"impact": 0})
    )
    assert norms.norms.responses.tolist() == norms.norms.spearman_people.tolist() == [148, 122]


@pytest.mark.parametrize(
    ("experiment", "model", "tests", "table_7"),
    [
        (4, "baron_experiment_4", range(1, 11), [0.83, 0.89, 0.89]),  # printed 0.84
        (5, "baron_experiments_5_6", range(2, 11), [0.92, 0.86, 0.88]),  # printed 0.91
        (6, "baron_experiments_5_6", range(2, 11), [0.83, 0.94, 0.81]),
    ],
)
def test_barons_mean_ratings_give_table_7_and_no_inference(experiment, model, tests, table_7):
    models = {model: read_model(PAPER / f"{model}.csv")}
    asked = asked_questions(models, [f"test {test}" for test in tests])
    ratings = read_responses(PAPER / f"baron_ratings_{experiment}.csv", asked, "rating")
    norms = analyse(ratings, models, NELSON, averaged=True).norms.set_index("norm")
    r = norms.mean_pearson[["probability_gain", "information_gain", "impact"]]
    assert r.round(2).tolist() == table_7
    assert norms[["p_value", "share"]].isna().all(axis=None)


def test_counts_and_the_order_of_questions_change_nothing():
    counted = analyse(RANKINGS, VUMA, NELSON)
    rows = RANKINGS.offers[0].given.repeat(RANKINGS.counts, 0)
    listed = analyse(study(rows[:, ::-1], questions=VUMA["vuma"].questions[::-1]), VUMA, NELSON)
    pd.testing.assert_frame_equal(listed.norms, counted.norms)


def test_a_norms_units_do_not_matter():
    def gap(prior, likelihood):
        return np.abs(likelihood[..., 0, 0] - likelihood[..., 1, 0])

    def stretched(prior, likelihood):
        return 1e-30 * gap(prior, likelihood)

    first, second = (analyse(RANKINGS, VUMA, ["diagnosticity", n]) for n in (gap, stretched))
    likelihoods = (each.participants.log_likelihood for each in (first, second))
    np.testing.assert_allclose(*likelihoods, rtol=1e-6)
    np.testing.assert_allclose(first.norms.share, second.norms.share, rtol=1e-6)


@pytest.mark.parametrize("kind", ["rank", "rating", "choice"])
def test_people_who_differ_in_noise_are_recovered_over_many_trials(kind):
    follows = np.repeat([0, 2, 5, 6], [40, 220, 100, 40])
    responses, models = simulated(follows, np.resize([0.02, 0.1, 0.2, 0.45], 400), 40, kind)
    norms = [norm for norm in NELSON if norm != "kl_distance"]
    found = analyse(responses, models, norms)
    assert found.groups.share.tolist() == pytest.approx([0.1, 0, 0.55, 0, 0.25, 0.1], abs=0.05)
    assert found.summary.winner[0] == "information_gain"
    posterior = found.participants.pivot(index="participant", columns="norm", values="posterior")
    likeliest = posterior.loc[list(responses.participants)].idxmax(axis=1)
    assert (likeliest == np.array([*NELSON, "random"])[follows]).mean() > 0.8
    np.testing.assert_allclose(posterior.sum(axis=1), 1)


@pytest.mark.parametrize("kind", ["rank", "rating", "choice"])
def test_random_responders_match_at_chance_and_no_norm_wins(kind):
    found = analyse(*simulated(np.full(200, 6), 0, 8, kind), NELSON)
    assert found.norms.p_value.min() > 0.05
    assert found.norms.protected_exceedance.max() < 0.05
    assert found.groups.protected_exceedance.iloc[-1] > 0.99


def test_single_choices_group_the_norms_that_share_a_best_question():
    norms = analyse(study(np.eye(4)[[2] * 30 + [3]], "choice"), VUMA, NELSON).norms
    assert norms.group.value_counts().tolist() == [4, 2]
    assert norms.exact_matches.tolist() == [1, 1, 30, 30, 30, 30]
    assert set(norms.chance) == {0.25}


def test_one_who_ties_everything_correlates_0_and_favours_no_norm():
    rows = analyse(study([[1, 1, 1, 1]]), VUMA, NELSON).participants
    assert set(rows.spearman.dropna()) == set(rows.exact_matches.dropna()) == {0}
    np.testing.assert_allclose(rows.log_likelihood, 0, atol=1e-12)


def test_a_norm_that_ties_everything_is_the_random_responder_and_never_wins():
    responses = study(
        np.random.default_rng(0).random((50, 3)), questions=VUMA["vuma"].questions[:3]
    )
    norm = analyse(responses, VUMA, ["probability_of_certainty"]).norms.iloc[0]
    assert (norm.group, norm.chance, norm.p_value) == ("random", 1, 1)
    assert not norm.winner


def test_thousands_of_trials_a_person_do_not_underflow():
    who = np.repeat([0, 1], 3_000)
    values = respond(np.random.default_rng(0), [[3, 2, 4, 1], [3, 1, 2, 4]], who, 0.3)
    trials = {"vuma": (VUMA["vuma"].questions, who, values)}
    rows = analyse(responses_of("rank", trials), VUMA, TABLE_11, noise_model="order")
    assert rows.participants.posterior.round(6).tolist() == [1, 0, 0, 0, 0, 0, 0, 1, 0, 0]
    followed, _, diagnosticity = rows.participants.log_likelihood[:3]
    assert -np.inf < diagnosticity < followed < -3_000


def test_rare_patterns_are_pooled_and_still_add_up():
    found = analyse(study(np.random.default_rng(0).random((300, 4))), VUMA, NELSON)
    assert found.patterns.pattern.iloc[-1] == "other patterns"
    assert found.patterns.responses.sum() == 300
    pooled = found.patterns.share @ found.patterns.spearman_impact
    assert pooled == pytest.approx(found.norms.mean_spearman.iloc[-1])


def test_exclusions_are_listed_and_counted_by_response_and_by_person():
    exclusions = [("0", 3, 1), ("gone", 4, 2), ("gone", 5, 2), ("", 6, 1), ("", 7, 1)]
    left_out = tuple(Exclusion(who, row, "vuma", n, "incomplete") for who, row, n in exclusions)
    found = analyse(replace(study([[1, 2, 3, 4]]), exclusions=left_out), VUMA, NELSON)
    assert found.exclusions.row.tolist() == [3, 4, 5, 6, 7]
    counts = found.summary[["people", "excluded_responses", "excluded_people"]]
    assert counts.to_numpy().tolist() == [[1, 7, 4]]


def test_a_norm_that_cannot_score_a_model_is_left_out_with_a_note(caplog):
    model = read_model(PAPER / "baron_experiment_4.csv")
    responses = study([[1, 2]], questions=model.questions[:2])
    found = analyse(responses, {"vuma": model}, ["likelihood_difference", "impact"])
    assert found.norms.norm.tolist() == ["impact"]
    assert "needs two hypotheses" in caplog.text


@pytest.mark.parametrize(
    ("responses", "message"),
    [
        (study([[1, 2]], questions=("Drink", "Dance")), "no question 'Dance'"),
        (study([[1]], questions=("Drink",)), "must compare 2 to"),
        (study([[1, 2, 3, np.nan]]), "finite numbers"),
        (replace(RANKINGS, offers=()), "no valid response"),
        (replace(RANKINGS, counts=np.full(4, 2**62)), "takes up to 10,000,000 responses"),
        (study(np.ones((150_000, 4))), "takes up to 100,000 participants"),
    ],
)
def test_responses_that_cannot_be_analysed_are_refused(responses, message):
    with pytest.raises(InputError, match=message):
        analyse(responses, VUMA, NELSON)


def test_the_entropy_map_equals_the_analysis_of_each_norm():
    responses, models = simulated(np.full(20, 2), 0.3, 3, "rating")
    responses = replace(responses, counts=np.arange(1, 21))
    grid = {"orders": [0, 1, np.inf], "degrees": [1, 2, 256]}
    fit = analyse(responses, models, averaged=True, heat_map=grid).sharma_mittal
    norms = [f"sharma_mittal({r}, {t})" for r, t in zip(fit.order, fit.degree, strict=True)]
    each = analyse(
        responses, models, [*norms, "information_gain", "probability_gain"], averaged=True
    )
    expected = [*fit.mean_spearman, *fit.mean_spearman[[3, 7]]]
    np.testing.assert_allclose(each.norms.mean_spearman, expected, atol=1e-11)
