"""Conditions, covariates, outside rules and blends."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from examples import models
from scipy import stats
from simulated_people import blenders, respond, responses_of

from vuma.behaviour.blend import Blend
from vuma.behaviour.contrasts import difference
from vuma.behaviour.softmax import Softmax
from vuma.beliefs import BeliefModel
from vuma.errors import InputError
from vuma.scoring import usefulness_of
from vuma.studies.participants.analysis import analyse
from vuma.studies.participants.estimates import Pairs, slope

NORMS = ["information_gain", "positive_test"]
MODELS = {
    f"m{n}": BeliefModel(("a", "b"), (*"wxyz",), (("yes", "no"),) * 4, prior, likelihood)
    for n, (prior, likelihood) in enumerate(zip(*models(30, questions=4), strict=True))
}


def study(follows, who=None, trials=6, **columns):
    """Simulated choices. Each of `follows` is a person, unless it says `who` they are."""
    rng, who = np.random.default_rng(0), np.arange(len(follows)) if who is None else who
    given = {
        name: (m.questions, who, respond(rng, usefulness_of(m, NORMS), follows, 0.15, "choice"))
        for name, m in list(MODELS.items())[:trials]
    }
    return described(responses_of("choice", given), **columns)


def described(responses, **columns):
    times = len(responses.offers)
    added = {name.replace("_", " "): np.tile(values, times) for name, values in columns.items()}
    return replace(responses, trials=responses.trials.assign(**added))


@pytest.mark.parametrize("within", [False, True])
def test_conditions_get_their_own_shares_and_a_difference_that_holds_the_truth(within):
    follows = np.repeat([0, 1, 0, 1], [42, 18, 18, 42])
    who = np.arange(120) % 60 if within else None
    responses = study(follows, who, condition=np.repeat(["Old", "old ", "new"], [59, 1, 60]))
    found = analyse(responses, MODELS, NORMS)
    assert found.conditions.condition.tolist() == ["all", "Old", "new"]
    assert found.conditions.people.tolist() == [60 if within else 120, 60, 60]
    shares = found.condition_shares.query("group == 'information_gain'").share
    assert shares[1:].tolist() == pytest.approx([0.7, 0.3], abs=0.06)
    contrasts = found.contrasts.set_index(["measure", "norm"])
    assert 0.1 < contrasts.low["share", NORMS[0]] < 0.4 < contrasts.high["share", NORMS[0]]
    means = found.efficiency.query("norm == 'information_gain'").efficiency.tolist()
    assert contrasts.difference["efficiency", NORMS[0]] == pytest.approx(means[1] - means[2])


def test_a_condition_changes_nothing_of_the_results_for_everyone():
    follows = np.resize([0, 0, 1], 30)
    plain, split = (
        analyse(study(follows, **columns), MODELS, NORMS)
        for columns in ({}, {"condition": np.resize(["a", "b"], 30)})
    )
    for table in ("norms", "groups", "participants", "summary"):
        pd.testing.assert_frame_equal(getattr(plain, table), getattr(split, table))


def test_a_difference_of_means_is_welchs_between_people_and_paired_within():
    first, second = values = np.random.default_rng(1).normal(size=(2, 20, 1))
    condition, ones = np.arange(40) // 20, np.ones(40, dtype=int)
    paired = Pairs(condition, np.arange(40) % 20, np.vstack(values), ones).of_means()
    np.testing.assert_allclose(paired[1:, 0], stats.ttest_rel(first, second).confidence_interval())
    gap, _, high = Pairs(condition, np.arange(40), np.vstack(values), ones).of_means()[:, 0]
    welch = stats.ttest_ind(first, second, equal_var=False).statistic
    np.testing.assert_allclose((high - gap) / stats.t.ppf(0.975, 19), gap / welch)


@pytest.mark.parametrize(("people", "clear"), [(2, False), (3, False), (10, True)])
def test_a_few_people_who_all_agree_show_no_clear_difference(people, clear):
    condition = np.arange(2 * people) // people
    pairs = Pairs(condition, np.arange(2 * people), 1.0 - condition[:, None], condition * 0 + 1)
    assert (pairs.of_means()[1] > 0) == clear


@pytest.mark.parametrize("correlation", [-0.8, 0, 0.8])
def test_estimates_that_err_together_differ_as_correlated_normals_do(correlation):
    gap, low, high = difference(np.array([5.0, 3, 7]), np.array([1.0, -1, 3]), correlation)
    assert [gap - low, gap, high - gap] == pytest.approx(
        [reach := 2 * np.sqrt(2 - 2 * correlation), 4, reach]
    )


def test_a_small_group_and_a_large_one_who_all_follow_one_norm_do_not_differ():
    size = np.repeat(["0", "1"], [12, 400])
    responses = study(np.zeros(412, dtype=int), condition=size, covariate_size=size)
    found = analyse(responses, MODELS, [*NORMS, "diagnosticity", "positivity"])
    _, small, large = found.condition_shares.groupby("condition", sort=False).share.max()
    assert large - small > 0.1
    for table in (found.contrasts, found.slopes):
        shares = table.query("measure == 'share'")
        assert ((shares.low < 0) & (shares.high > 0)).all()


def test_people_who_all_keep_to_their_norm_leave_room_for_one_who_would_not():
    side, follows = np.arange(120) // 60, np.resize([1.0, 0], (120, 1))
    shares = np.array([[0.49, 0.5], [0.37, 0.38], [0.61, 0.62]])[..., None]
    _, low, high = Pairs(side, np.arange(120) % 60, follows, side * 0 + 1).of_fits(shares)
    assert -3 / 60 < low < -1 / 60 < 1 / 60 < high < 3 / 60


def test_a_slopes_interval_covers_when_the_spread_changes_along_the_line():
    rng = np.random.default_rng(3)
    x = rng.exponential(size=60)
    values = 2 * x[:, None] + rng.normal(size=(60, 2_000)) * (0.3 + x[:, None])
    _, (rise, low, high) = slope(x, values, np.ones(60, dtype=int))
    assert rise[0] == pytest.approx(stats.linregress(x, values[:, 0]).slope)
    assert ((low < 2) & (high > 2)).mean() > 0.91


def test_a_share_that_rises_with_age_gets_its_slope_and_a_missing_age_is_left_out():
    age = np.linspace(0, 10, 300)
    follows = (np.random.default_rng(4).random(300) > age / 10) * 1
    ages = ["NA", *(f"{years:.4f}" for years in age[1:])]
    found = analyse(study(follows, trials=3, covariate_age=ages), MODELS, NORMS)
    slopes = found.slopes.set_index(["measure", "norm"])
    assert slopes.low["share", NORMS[0]] < 0.1 < slopes.high["share", NORMS[0]] < 0.14
    assert slopes.low["efficiency", NORMS[0]] > 0
    assert set(slopes.people) == {299}


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"condition": ["a", ""]}, "the condition is empty"),
        ({"condition": ["a", "All"]}, "means everyone"),
        ({"covariate_age": ["7", "child"]}, "age is no number"),
        (
            {"covariate_age": ["7", "8"], "who": np.zeros(2, dtype=int)},
            "differs from this person's",
        ),
    ],
)
def test_conditions_and_covariates_that_are_unclear_are_refused(columns, message):
    with pytest.raises(InputError, match=message):
        analyse(study([0, 1], **columns), MODELS, NORMS)


def predictions(values):
    rows = [
        (name.upper(), question, value)
        for name, model in MODELS.items()
        for question, value in zip(model.questions, values(model), strict=True)
    ]
    return pd.DataFrame(rows[::-1], columns=["model", "question", "mine"])


def test_an_outside_rule_competes_exactly_as_the_norm_that_it_copies():
    responses = study([0] * 5 + [1] * 35)
    table = predictions(lambda model: usefulness_of(model, NORMS)[1])
    outside = analyse(responses, MODELS, NORMS[0], predictions=table)
    assert outside.summary.winner[0] == "mine"
    assert outside.groups.share.equals(analyse(responses, MODELS, NORMS).groups.share)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda table: table[:-1], "mine lack a number for w in m0"),
        (lambda table: pd.concat([table, table]), "two rows for"),
        (lambda table: table.drop(columns="model"), "need the columns model"),
        (lambda table: table.rename(columns={"mine": "impact"}), "uses the name impact"),
    ],
)
def test_predictions_with_gaps_or_clashes_are_refused(change, message):
    with pytest.raises(InputError, match=message):
        analyse(study([0]), MODELS, NORMS, predictions=change(predictions(lambda _: range(4))))


def blended(weight, temperature, **columns):
    responses = blenders(np.random.default_rng(5), MODELS, NORMS, weight, temperature)
    return analyse(described(responses, **columns), MODELS, NORMS[0], normalise="sum", blend=NORMS)


@pytest.mark.parametrize("largest", [1, 4, 1e4])
def test_a_blends_choices_are_as_likely_as_any_softmaxs(largest):
    rng = np.random.default_rng(6)
    values = rng.random((40, 3, 7)) ** 4
    values[::5, 0, 0] = np.inf
    blend = Blend(Softmax([values]), np.array([2, 0]))
    for own in (values[1:2] * largest, values * largest):
        trials = own, rng.integers(len(own), size=60), rng.integers(7, size=60)
        expected = Softmax.log_choices(blend, *trials)
        np.testing.assert_allclose(blend.log_choices(*trials), expected, 1e-5, 1e-4)


@pytest.mark.parametrize(
    "slip", [{"responses": "export.csv"}, {"models": "moths.csv"}, {"noise_model": None}]
)
def test_an_argument_of_the_wrong_type_is_named(slip):
    with pytest.raises(InputError, match=f"{next(iter(slip))} takes"):
        analyse(**{"responses": study([0], trials=1), "models": MODELS} | slip)


def test_a_mean_weights_interval_holds_the_truth_where_noisy_people_lean_to_a_half():
    (found,) = blended(np.full(100, 0.9), np.full(100, 0.3)).conditions.itertuples()
    assert found.weight + 5 * found.weight_se < 0.9
    assert 0.5 < found.weight_low <= found.weight < 0.9 < found.weight_high


def test_a_blend_of_norms_that_agree_leaves_the_mean_weight_open():
    found = analyse(study([0] * 20), MODELS, NORMS, blend=["information_gain", "kl_distance"])
    assert found.conditions.loc[0, ["weight_low", "weight_high"]].tolist() == [0, 1]


def test_a_difference_in_noise_alone_is_none_in_weights_or_shares():
    age = np.repeat(["6", "20"], 50)
    found = blended(np.full(100, 0.9), np.repeat([0.3, 0.05], 50), condition=age, covariate_age=age)
    assert found.conditions.weight[2] - found.conditions.weight[1] > 0.1
    for table in (found.contrasts, found.slopes):
        rows = table.query("measure != 'efficiency' and norm == 'information_gain'")
        assert ((rows.low < 0) & (rows.high > 0)).tolist() == [True, True]


def test_each_persons_weight_and_temperature_are_recovered():
    weight, temperature = np.linspace(0, 1, 60), np.resize([0.04, 0.15], 60)
    found = blended(weight, temperature, condition=np.repeat(["low", "high"], 30))
    own = found.weights
    assert np.corrcoef(own.weight, weight)[0, 1] > 0.8
    assert ((own.weight_low <= weight) & (weight <= own.weight_high)).mean() > 0.9
    assert own.temperature.groupby(temperature).median().tolist() == pytest.approx(
        [0.04, 0.15], rel=0.3
    )
    contrast = found.contrasts.query("measure == 'weight'").iloc[0]
    assert (contrast.norm, contrast.high < -0.2) == (NORMS[0], True)


@pytest.mark.parametrize("blend", [["impact"], ["impact", "impact"], ["impact", "nothing"]])
def test_a_blend_takes_two_known_norms(blend):
    with pytest.raises(InputError, match=r"two different norms|is no norm"):
        analyse(study([0]), MODELS, NORMS, blend=blend)
