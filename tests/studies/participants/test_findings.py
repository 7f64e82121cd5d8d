"""Verdicts on studies that mislead: each says only what the responses show."""

from pathlib import Path

import numpy as np
import pytest
from scipy.stats import binomtest
from simulated_people import respond, responses_of

from vuma.behaviour import verdict
from vuma.beliefs import BeliefModel, yes_or_no
from vuma.errors import InputError
from vuma.files.models import read_model
from vuma.scoring import usefulness_in
from vuma.studies.participants.analysis import analyse

VUMA = read_model(Path(__file__).parents[3] / "resources/nelson2005/vuma_experiment.csv")
NORMS = ["diagnosticity", "information_gain", "probability_gain"]


def model_of(prior, yes):
    names = tuple("FGHIJ"[: len(yes)])
    return BeliefModel(
        ("a", "b"), names, (("y", "n"),) * len(yes), yes_or_no(prior), yes_or_no(yes)
    )


def analysed(values, norms=NORMS, kind="rank", model=VUMA, who=None, **options):
    who = np.arange(len(values)) if who is None else who
    responses = responses_of(kind, {"m": (model.questions, who, values)})
    return analyse(responses, {"m": model}, norms, **options)


def followers(follows, noise, norms=NORMS, stimulus=VUMA, **options):
    values = usefulness_in(stimulus, norms)[0]
    return respond(np.random.default_rng(0), values, follows, noise, **options)


def test_an_unlisted_order_is_a_misfit_that_names_its_pattern_and_only_a_closest_norm():
    found = analysed(respond(np.random.default_rng(0), [[4, 2, 3, 1]], [0] * 100, 0.2))
    summary = found.summary.iloc[0]
    assert (summary.verdict, summary.leading_group, summary.winner) == ("misfit", "", "")
    assert summary.closest_group == "information_gain"
    assert summary.unexplained_pattern == "Drink > Harmonica > Gurgle > Hula"
    assert summary.unexplained_people > 2 * summary.unexplained_expected
    assert summary.fit_p < 0.01 < 2 * summary.fit_gap_by_chance < summary.fit_gap
    assert (found.fit.observed - found.fit.predicted).abs().max() == summary.fit_gap


def test_people_with_a_habit_count_once():
    model = model_of(0.7, [[0.58, 0.01], [0.2, 0.7]])
    who = np.arange(20).repeat(101)
    found = analysed(np.eye(2)[(who >= 11) * 1], ["impact"], "choice", model, who)
    assert found.norms.p_value[0] == pytest.approx(binomtest(11, 20).pvalue)
    assert found.norms.chance_sd[0] / 2_020 == pytest.approx(0.5 / np.sqrt(20))
    assert found.questions.standard_error.round(3).tolist() == [0.114, 0.114]
    assert found.summary.winner[0] == ""
    assert found.summary.habit_share[0] > 0.8


def test_copies_of_a_ranking_leave_the_noise_and_the_intervals_as_they_were():
    values = followers([1] * 60 + [2] * 40, 0.3)
    once = analysed(values, noise_model="order")
    copied = analysed(values.repeat(5, 0), who=np.arange(100).repeat(5), noise_model="order")
    columns = ["share", "share_low", "share_high"]
    np.testing.assert_allclose(copied.groups[columns], once.groups[columns], atol=0.04)
    assert copied.summary.noise[0] == pytest.approx(once.summary.noise[0], abs=0.04)


def test_twenty_thousand_single_choices_converge():
    values = followers([0] * 6_000 + [1] * 12_000 + [-1] * 2_000, 0.3, kind="choice")
    summary = analysed(values, kind="choice").summary.iloc[0]
    assert summary.r_hat < 1.05
    assert summary.effective_size >= 400


def test_chains_that_have_not_converged_give_no_verdict(monkeypatch):
    monkeypatch.setattr(verdict, "CONVERGED", 0.9)
    monkeypatch.setattr(verdict, "_BUDGET", 0)
    found = analysed(followers([1] * 60, 0.1))
    assert found.summary[["verdict", "winner"]].to_numpy().tolist() == [["not converged", ""]]
    assert not found.comparisons.beats.any()


@pytest.mark.parametrize("noise_model", ["order", "softmax"])
def test_the_data_prefer_the_noise_model_that_made_them(noise_model):
    model = model_of(0.6, [[0.9, 0.1], [0.88, 0.1], [0.3, 0.4], [0.5, 0.55]])
    norms = ["information_gain", "positive_test"]
    values = followers([0] * 150, 0.3, norms, model, model=noise_model)
    summary = analysed(values, norms, model=model).summary.iloc[0]
    assert (summary.noise_model, summary.winner) == (noise_model, "information_gain")
    assert summary.noise_model_weight > 0.99
    assert summary.noise_low < 0.3 < summary.noise_high


def test_people_with_many_trials_get_their_own_noise_and_temperature():
    noise = np.resize([0.05, 0.45], 20)
    who = np.arange(20).repeat(60)
    values = followers(who * 0 + 1, noise[who], model="softmax")
    rows = analysed(values, who=who, noise_model="softmax").participants
    own = rows[rows.norm == "information_gain"]
    assert np.abs(own.noise - noise).max() < 0.15
    assert own.temperature[::2].max() < own.temperature[1::2].min()


def test_unlisted_norms_that_predict_the_same_as_the_leader_are_named():
    summary = analysed(followers([2] * 60, 0.1)).summary.iloc[0]
    assert summary.winner == "probability_gain"
    assert summary.same_as_unlisted == "impact, likelihood_difference, take_the_difference"
    assert not summary.only_avoids_useless


def test_a_leader_that_only_tells_useful_from_useless_is_called_so():
    model = model_of(0.5, [[1, 0.5], [0, 0.9], [0.4, 0.4], [0.7, 0.7]])
    values = followers([0] * 80, 0.1, NORMS[:2], model)
    summary = analysed(values, NORMS[:2], model=model).summary.iloc[0]
    assert (summary.winner, summary.only_avoids_useless) == ("diagnosticity", True)
    assert "any_informative" in summary.same_as_unlisted


def test_where_no_norm_predicts_anything_nobody_is_called_random():
    model = model_of(0.9, [[0.4, 0.6], [0.3, 0.7]])
    found = analysed([[1, 2]] * 30, ["probability_gain"], model=model)
    assert found.summary[["verdict", "leading_group"]].to_numpy().tolist() == [
        ["no prediction", ""]
    ]
    assert found.groups.share.isna().all()


def test_a_family_is_summed_and_can_lead_where_no_member_does():
    values = followers([0] * 35 + [1] * 35 + [2] * 35, 0.1)
    assert analysed(values).summary.verdict[0] == "no leader"
    found = analysed(values, families={"gains": NORMS[1:]})
    assert found.summary[["leading_group", "winner"]].to_numpy().tolist() == [["gains", ""]]
    assert found.groups.share[1] == pytest.approx(2 / 3, abs=0.05)


@pytest.mark.parametrize(
    "families",
    [{"a": ["impact"]}, {"a": NORMS[:2], "b": NORMS[1:]}, {"random": NORMS}, {NORMS[0]: NORMS}],
)
def test_families_that_overlap_or_lack_a_name_or_a_member_are_refused(families):
    with pytest.raises(InputError, match="The family"):
        analysed([[1, 2, 3, 4]], families=families)


def test_a_family_of_one_bare_name_is_not_read_as_letters():
    with pytest.raises(InputError, match="takes a list of norms"):
        analysed([[1, 2, 3, 4]], families={"a": NORMS[0]})
