from dataclasses import replace
from itertools import combinations, product

import numpy as np
import pytest

from vuma.beliefs import BeliefModel, yes_or_no
from vuma.errors import InputError
from vuma.files.models import read_model
from vuma.scoring import merit
from vuma.studies.design.constraints import Constraints
from vuma.studies.design.optimise import optimise
from vuma.studies.design.separation import known_reason, separations
from vuma.studies.design.story import Story
from vuma.studies.preference import preference_scale, reference_sample
from vuma.ties import compare

FIVE = ["diagnosticity", "log_diagnosticity", "information_gain", "probability_gain", "impact"]
THREE = FIVE[2:]
QUICK = {"searches": 1, "sweeps": 15, "reference_trials": 2_000}


def plain_separations(prior, likelihood, norms, seed, trials):
    """Each pair's separation (P, ...), by a loop over pairs of norms and of questions."""
    sample = reference_sample(seed, trials, *likelihood.shape[-2:])
    scales = [preference_scale(norm, *sample) for norm in norms]
    merits = merit(prior, likelihood, norms)
    result = []
    for a, b in combinations(range(len(norms)), 2):
        largest = 0
        for q, r in combinations(range(likelihood.shape[-3]), 2):
            x, y = (scales[k].preference(merits[k, ..., q], merits[k, ..., r]) for k in (a, b))
            largest = np.maximum(largest, np.where(x * y < 0, np.sqrt(np.abs(x * y)), 0))
        result.append(largest)
    return np.array(result)


@pytest.mark.parametrize(
    ("seed", "likelihood", "goal"), [(2005, (0, 1), 45.5), (7, (0.01, 0.99), 39.7)]
)
def test_one_search_separates_nelsons_five_norms_in_whole_percentages(seed, likelihood, goal):
    design = optimise(FIVE, Constraints(prior=(0.5, 0.95), likelihood=likelihood), seed, searches=1)
    plain = plain_separations(design.model.prior, design.model.likelihood, FIVE, seed, 100_000)
    assert design.separation.separation.tolist() == pytest.approx(plain)
    assert design.score >= goal


def test_the_search_finds_the_best_of_all_designs_on_a_coarse_grid():
    yes = np.array(list(product(np.arange(6) / 5, repeat=2)))
    likelihood = yes_or_no(yes[list(combinations(range(len(yes)), 3))])
    priors = yes_or_no([[0.6], [0.8]])
    best = plain_separations(priors, likelihood, THREE, 3, 2_000).min(axis=0).max()
    design = optimise(THREE, Constraints(3, prior=(0.5, 0.9), step=0.2), 3, **QUICK)
    assert design.score == pytest.approx(best)
    assert best > 0


@pytest.mark.parametrize(
    "limits",
    [
        Constraints(3, prior=(0.57, 0.58), likelihood=(0.07, 0.56), answer_floor=0.2),
        Constraints(3, prior=(0.612, 0.9), likelihood=(0.033, 0.97), step=0.05),
        Constraints(3, 3, 3, (0.2, 0.5), (0.1, 0.7), step=0.1, answer_floor=0.25),
        Constraints(4, 5, 2, step=0.0001, answer_floor=0.45),
        Constraints(2, 2, 6, likelihood=(0, 0.5), step=0.02),
    ],
)
def test_the_constraints_hold_exactly(limits):
    design = optimise(THREE, limits, 1, **QUICK)
    plain = plain_separations(design.model.prior, design.model.likelihood, THREE, 1, 2_000)
    assert design.separation.separation.tolist() == pytest.approx(plain)
    assert plain.max() > 0
    several = replace(limits, environments=2)
    for_power = optimise(THREE, several, 1, objective="power", **QUICK | {"sweeps": 3})
    for model in (design.model, *for_power.models.values()):
        assert_within(limits, model.prior, model.likelihood)


def assert_within(limits, prior, likelihood):
    assert likelihood.shape == (limits.questions, limits.hypotheses, limits.answers)
    for values, (low, high) in [(prior, limits.prior), (likelihood, limits.likelihood)]:
        assert (np.rint(values * limits.steps) / limits.steps == values).all()
        bounded = values[..., 0] if values.shape[-1] == 2 else values
        assert low <= bounded.min() <= bounded.max() <= high
    assert prior.min() > 0
    assert (prior @ likelihood).round(12).min() >= limits.answer_floor


@pytest.mark.parametrize(
    ("prior", "expected"),
    [(0.7, [0.7, 0.3]), (0.625, [0.625, 0.375]), ("equal", [1 / 3] * 3), ([0.5, 0.3, 0.2],) * 2],
)
def test_a_fixed_prior_is_kept(prior, expected):
    design = optimise(THREE, Constraints(2, len(expected), prior=prior), 1, **QUICK)
    assert design.model.prior.tolist() == expected


def test_allowing_impossible_answers_does_not_trap_the_search_among_many_answers():
    effort = QUICK | {"sweeps": 40}
    free, bounded = (
        optimise(FIVE, Constraints(answers=8, likelihood=(low, 1)), 1, **effort)
        for low in (0, 0.01)
    )
    assert free.score >= bounded.score > 0


def test_a_seed_gives_one_design_whatever_its_names():
    first = optimise(THREE, Constraints(3), 5, **QUICK)
    second = optimise(THREE, Constraints(3), 5, story=Story(questions=["a", "b", "c"]), **QUICK)
    assert (first.model.likelihood == second.model.likelihood).all()
    assert second.model.questions == ("a", "b", "c")


def test_each_norm_prefers_the_question_that_the_table_gives_it():
    design = optimise(FIVE, Constraints(), 2, **QUICK)
    rank = design.predictions.set_index(["norm", "question"])["rank"]
    for a, b, _, first, second, _ in design.separation.itertuples(index=False):
        assert rank[a, first] < rank[a, second]
        assert rank[b, first] > rank[b, second]


@pytest.mark.parametrize(
    ("pair", "limits", "reason"),
    [
        (["information_gain", "kl_distance"], {}, "expected KL distance"),
        (["probability_gain", "sharma_mittal(inf, 2)"], {}, "two names"),
        (["impact", "likelihood_difference"], {}, "prior fixes"),
        (["probability_gain", "impact"], {"prior": 0.5}, "equally likely"),
        (["probability_gain", "impact"], {"prior": (0.5, 0.5)}, "equally likely"),
    ],
)
def test_an_inseparable_pair_gets_its_reason_and_the_others_are_separated(pair, limits, reason):
    table = optimise([*pair, "diagnosticity"], Constraints(**limits), 1, **QUICK).separation
    assert table.separation[0] == 0
    assert reason in table.reason[0]
    assert (table.separation[1:] > 90).all()


def test_a_norm_that_the_limits_silence_is_named():
    limits = Constraints(prior=0.9, likelihood=(0.3, 0.7))
    design = optimise(["impact", "probability_gain"], limits, 1, **QUICK)
    assert "probability_gain tied on all" in design.separation.reason[0]


def test_two_questions_cannot_set_three_norms_against_each_other():
    table = optimise(THREE, Constraints(2), 1, **QUICK).separation
    (reason,) = table.reason[table.separation == 0]
    assert "allow more questions" in reason


@pytest.mark.parametrize(("hypotheses", "answers"), [(2, 2), (2, 3), (2, 4), (3, 2)])
@pytest.mark.parametrize("equal", [True, False])
def test_a_theorem_is_given_exactly_where_two_norms_never_disagree(hypotheses, answers, equal):
    norms = [*FIVE, "kl_distance", "sharma_mittal(1, 1)", "sharma_mittal(inf, 2)"]
    norms += ["take_the_difference"] * (hypotheses == 2)
    norms += ["likelihood_difference"] * (hypotheses == answers == 2)
    prior, likelihood = reference_sample(0, 2_000, hypotheses, answers)
    prior = np.full(hypotheses, 1 / hypotheses) if equal else prior
    merits = merit(prior, likelihood, norms)
    orders = dict(zip(norms, compare(merits[..., 0], merits[..., 1]), strict=True))
    for a, b in combinations(norms, 2):
        agree = (orders[a] * orders[b] >= 0).all()
        assert bool(known_reason(a, b, hypotheses, answers, equal)) == agree, (a, b)


def test_nelsons_design_cannot_tell_probability_gain_from_impact(pytestconfig):
    model = read_model(pytestconfig.rootpath / "resources/nelson2005/vuma_experiment.csv")
    table = separations({"m": model}, FIVE, 2005).sort_values("separation")
    assert table.iloc[0].tolist()[:3] == ["probability_gain", "impact", 0]
    assert table.separation.iloc[1] == pytest.approx(38.6, abs=0.5)  # 3 SE of the reference sample


def test_probability_of_certainty_is_separated_by_conclusive_answers_alone():
    norms = ["probability_of_certainty", "information_gain", "probability_gain"]
    design = optimise(norms, Constraints(), 1, **QUICK)
    assert design.score > 30
    assert (design.model.likelihood == 0).any()
    never = optimise(norms, Constraints(likelihood=(0.01, 0.99)), 1, **QUICK).separation
    assert "probability_of_certainty tied on all" in never.reason[0]


def test_a_set_of_pairs_separates_what_one_pair_cannot():
    design = optimise(THREE, Constraints(2, environments=2), 1, name="next", **QUICK)
    assert design.score > 0
    assert set(design.separation.model) == set(design.models) == {"next_1", "next_2"}
    with pytest.raises(InputError, match="2 environments"):
        design.model  # noqa: B018


def test_for_choices_only_each_norms_best_question_counts():
    design = optimise(THREE, Constraints(4), 1, response="choice", **QUICK)
    rank = design.predictions.set_index(["norm", "question"])["rank"]
    for a, b, _, first, second, _ in design.separation.itertuples(index=False):
        assert rank[a, first] == rank[a].min() < rank[a, second]
        assert rank[b, second] == rank[b].min() < rank[b, first]


def test_a_norm_without_a_scale_is_refused_in_a_design_and_left_out_for_a_model():
    norms = ["impact", "diagnosticity", "any_informative"]
    with pytest.raises(InputError, match="any_informative ties on every pair"):
        optimise(norms, Constraints(), 1, **QUICK)
    answers = (("y", "n"),) * 2
    model = BeliefModel(
        ("g", "f"), ("a", "b"), answers, [0.5, 0.5], yes_or_no([[0, 0.1], [0.1, 0.9]])
    )
    assert separations({"m": model}, norms, 1, 1_000).norm_b.tolist() == ["diagnosticity"]


@pytest.mark.parametrize(
    ("norms", "shape", "message"),
    [
        (["impact"], (2, 2, 2), "2 to 12 different norms"),
        (["impact", "impact"], (2, 2, 2), "different norms"),
        (["impact", "take_the_difference"], (2, 3, 2), "needs two hypotheses"),
    ],
)
def test_unusable_norms_are_refused(norms, shape, message):
    with pytest.raises(InputError, match=message):
        optimise(norms, Constraints(*shape), 1, **QUICK)


def test_a_reference_sample_too_large_for_memory_is_refused():
    with pytest.raises(InputError, match="above the limit"):
        optimise(THREE, Constraints(2, 10, 10), 1, reference_trials=2_000_000)


def test_no_environment_of_a_set_is_idle():
    norms = ["information_gain", "probability_gain"]
    design = optimise(norms, Constraints(questions=2, environments=3, step=0.1), 1, **QUICK)
    for model in design.models.values():
        assert separations({"m": model}, norms, 1, 1_000).separation[0] > 0.7 * design.score
