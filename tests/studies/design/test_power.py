import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest
from simulated_people import respond, responses_of

from vuma.beliefs import BeliefModel, yes_or_no
from vuma.errors import InputError
from vuma.report.sections.power import finding
from vuma.scoring import merit
from vuma.studies.design.comparison import assess
from vuma.studies.design.curves import LADDER, Curve
from vuma.studies.design.power import power
from vuma.studies.design.story import Story
from vuma.studies.participants.analysis import analyse

NORMS = ["diagnosticity", "information_gain", "probability_gain", "impact"]
NAMES = Story().names(4, 2, 2)
NEW = BeliefModel(
    *NAMES, [0.68, 0.32], yes_or_no([[0.58, 0.01], [0.28, 0.77], [0.04, 0.95], [0, 0.37]])
)
NELSON = BeliefModel(
    *NAMES, [0.5, 0.5], yes_or_no([[0.3, 1e-4], [0.7, 0.3], [0.01, 0.99], [0.99, 1]])
)
PLAN = {
    "noise": [0.1, 0.4],
    "participants": [3, 15, 90],
    "simulations": 40,
    "noise_model": "order",
    "recovery_participants": 15,
}


@pytest.fixture(scope="module")
def tables():
    models = {"new": NEW, "nelson": NELSON}
    each = [assess(name, {name: model}, NORMS, 1, 1_000, **PLAN) for name, model in models.items()]
    return {kind: pd.concat([one[kind] for one in each], ignore_index=True) for kind in each[0]}


def test_power_rises_with_the_sample_and_falls_with_noise(tables):
    curves = tables["curves"].query("model == 'new'").set_index(["noise", "participants", "norm"])
    share = curves.power.sort_index()
    assert (share[0.1, 3] < 0.2).all()
    assert (share[0.1, 15] > share[0.4, 15]).all()
    assert (share[0.4, 90] > 0.8).all()


def test_no_sample_separates_probability_gain_from_impact_in_nelsons_design(tables):
    tied = "model == 'nelson' and norm in ('probability_gain', 'impact')"
    curves, sizes = tables["curves"].query(tied), tables["sample_sizes"].query(tied)
    assert (curves.power.max(), curves.group_power.max()) == (0, 1)
    assert sizes.participants.isna().all()
    assert set(sizes.note) == {"No sample tells these norms apart: probability_gain / impact."}


def test_the_sample_size_is_the_first_from_which_power_stays_high(tables):
    curves = tables["curves"].groupby(["model", "norm", "noise"])
    for row in tables["sample_sizes"].dropna().itertuples():
        curve = curves.get_group((row.model, row.norm, row.noise))
        enough = curve.participants >= row.participants
        assert (curve.power[enough] >= row.target).all()
        assert curve.power[~enough].iloc[-1] < row.target


def test_recovery_sums_to_one_and_seldom_names_a_wrong_norm(tables):
    recovery = tables["recovery"]
    assert recovery.groupby(["model", "noise", "generating"]).share.sum().tolist() == pytest.approx(
        [1] * 18
    )
    assert (
        recovery.query(
            "recovered not in ('no winner', 'random') and recovered != generating"
        ).share.max()
        <= 0.05
    )


def test_intervals_are_wilsons(tables):
    for row in tables["curves"].drop_duplicates("power").itertuples():
        interval = binomtest(round(row.power * 40), 40).proportion_ci(method="wilson")
        assert (row.low, row.high) == pytest.approx(interval, abs=1e-4)


def test_power_is_how_often_the_full_analysis_names_the_norm():
    people, studies, random = 20, 12, np.random.default_rng(0)
    usefulness = merit(NEW.prior, NEW.likelihood, ["impact"])
    named = 0
    for _ in range(studies):
        rankings = respond(random, usefulness, [0] * people, 0.3)
        responses = responses_of("rank", {"new": (NEW.questions, np.arange(people), rankings)})
        named += analyse(responses, {"new": NEW}, NORMS).norms.winner.iloc[-1]
    plan = {"noise": [0.3], "participants": [people], "recovery_participants": people}
    plan["noise_model"] = "order"
    expected = power(NEW, NORMS, 1, simulations=300, **plan).curves.power.iloc[-1]
    assert 0.2 < expected < 0.8
    assert binomtest(named, studies, expected).pvalue > 0.01


def test_a_norm_that_ties_everything_is_never_recovered():
    model = BeliefModel(*Story().names(2, 2, 2), [0.9, 0.1], yes_or_no([[0.4, 0.6], [0.3, 0.7]]))
    found = power(model, ["probability_gain", "impact"], 1, **PLAN)
    assert found.curves.query("norm == 'probability_gain'").group_power.max() == 0
    assert "random responding" in found.sample_sizes.note[0]


def test_a_seed_gives_the_same_curves_whatever_the_other_noise_levels(tables):
    again = power(NEW, NORMS, 1, **PLAN | {"noise": [0.4]}).curves
    before = tables["curves"].query("model == 'new' and noise == 0.4").drop(columns="model")
    assert again.equals(before.reset_index(drop=True))


@pytest.mark.parametrize(
    "wrong",
    [
        *({"noise": []}, {"noise": [2]}, {"participants": [0]}, {"participants": []}),
        *({"simulations": 0}, {"repeats": 0}, {"targets": [80]}, {"response": "rating"}),
        *({"population": 0.5}, {"population": {"impact": 0.7}}, {"population": {"positivity": 1}}),
        *({"simulations": 1e3}, {"participants": [20.5]}, {"population": "impact"}),
        *({"conditions": [{"impact": 1}, {"random": 1}]}, {"conditions": {"a": 0.6, "b": 0.9}}),
        {"population": {"impact": 0.5, "random": 0.5}},
        {"conditions": {"young": {"impact": 1}}},
        {"conditions": {"young": {"impact": 1}, "old": {"impact": 1}}},
    ],
)
def test_an_impossible_plan_is_refused(wrong):
    with pytest.raises(InputError, match="For the model new"):
        assess("new", {"new": NEW}, NORMS, 1, 1_000, **PLAN | wrong)


def at(size, model=NEW, norms=NORMS, **plan):
    """The power of each norm with so many people."""
    plan = {"noise": [0.3], "noise_model": "order", "simulations": 30} | plan
    found = power(model, norms, participants=[size], recovery_participants=size, **plan)
    return found.curves.set_index("norm").power


def test_more_trials_give_more_power_and_a_choice_or_a_mixed_population_less():
    once = at(15).mean()
    assert at(15, repeats=3).mean() > once + 0.2
    assert at(15, [NEW] * 3).mean() > once + 0.2
    assert at(15, population=0.6).mean() < once - 0.1
    assert at(15, response="choice").mean() < once - 0.1


def test_a_set_tells_apart_what_one_of_its_models_cannot():
    assert at(40, NELSON)["impact"] == 0
    assert at(40, {"nelson": NELSON, "new": NEW})["impact"] > 0.8


def test_a_named_population_has_the_curve_of_its_largest_share():
    found = at(300, population={"impact": 0.7, "diagnosticity": 0.2, "random": 0.1})
    assert found.index.tolist() == ["impact"]
    assert found["impact"] > 0.7


def test_a_large_difference_between_conditions_is_found_and_a_slight_one_is_not():
    def conditions(share):
        young = {"diagnosticity": share, "probability_gain": 1 - share}
        return {"young": young, "old": dict(zip(young, reversed(young.values()), strict=True))}

    large, slight = (at(60, conditions=conditions(share)) for share in (0.85, 0.51))
    assert large.index.tolist() == ["diagnosticity", "probability_gain"]
    assert large.min() > 0.85
    assert slight.max() < 0.15


@pytest.mark.parametrize("needed", [4, 9, 20, 21, 170, 1000, 1001])
def test_the_search_finds_the_first_rung_that_is_enough(needed):
    curve = Curve()
    while wanted := curve.towards(0.8, 400, 20, settle=True):
        for size, count in wanted.items():
            curve.add(size, count, round(count * (0.82 if size >= needed else 0.4)))
    enough = curve.crossing(0.8)[1]
    assert enough == next((size for size in LADDER if size >= needed), None)
    assert curve.studies.get(enough, 400) > 300
    assert sum(curve.studies.values()) < 600


def test_the_search_seldom_gives_a_sample_that_falls_short():
    rng, reached = np.random.default_rng(0), []
    for middle in np.geomspace(10, 200, 200):
        curve, true = Curve(), {size: 1 / (1 + (middle / size) ** 3) for size in LADDER}
        while wanted := curve.towards(0.8, 400, 20, settle=True):
            for size, count in wanted.items():
                curve.add(size, count, rng.binomial(count, true[size]))
        reached.append(true[curve.crossing(0.8)[1]])
    assert np.quantile(reached, 0.05) > 0.78
    assert np.mean(reached) < 0.86


def test_a_curve_is_followed_up_to_the_highest_target():
    curve = Curve()
    curve.add(20, 100, 98)
    assert curve.along([20, 40], 100, 0.95) == {}
    assert curve.along([20, 40], 100, 0.99) == {40: 100}


def test_the_finding_gives_the_one_sample_that_serves_the_worst_case():
    found = power(NEW, NORMS[2:], noise=[0.3], targets=[0.8], simulations=20, repeats=2)
    sizes = found.sample_sizes
    assert set(sizes.noise_model) == {"order", "softmax"}
    assert found.needed == sizes.participants.max()
    text = finding(sizes.assign(model="new"), found.curves)
    assert f"with 2 rankings a person, needs {found.needed} participants." in text
    assert "noise 0.3 under the worse of the order and softmax models" in text


def test_the_finding_gives_no_sample_if_some_norm_cannot_be_found(tables):
    text = finding(tables["sample_sizes"].query("model == 'nelson'"), tables["curves"])
    assert "not enough at any size tried for" in text
    assert "needs" not in text
