import numpy as np
import pytest
from definitions import NORMS
from examples import models
from numpy.testing import assert_allclose, assert_array_equal

from vuma import answer_usefulness, usefulness, usefulness_by_norm
from vuma.beliefs import yes_or_no
from vuma.norms.catalogue import get_norm
from vuma.norms.names import CATALOGUE, HEURISTICS, NELSON
from vuma.ties import compare

SHAPES = [(2, 2), (2, 4), (3, 2), (5, 3)]
NOTHING = [1, 0, 0, 0, 0, 0]


def six(prior, *yes):
    """The six norms (6, Q) on yes/no questions."""
    return usefulness_by_norm(prior, yes_or_no(yes), NELSON)


@pytest.mark.parametrize("awkward", [0, 0.4])
@pytest.mark.parametrize(
    ("norm", "shape"),
    [(n, s) for n in CATALOGUE for s in SHAPES if not get_norm(n).refusal(*s)],
)
def test_every_norm_equals_its_definition(norm, shape, awkward):
    prior, likelihood = models(
        80, *shape, awkward=awkward, choices=(0, 1e-200, 1e-30, 1e-12, 0.5, 1)
    )
    expected = [float(NORMS[norm](p, q[0])) for p, q in zip(prior, likelihood, strict=True)]
    assert_allclose(usefulness(prior, likelihood, norm)[:, 0], expected, rtol=1e-9, atol=1e-14)


def test_the_worked_example_gives_table_a1():
    prior, likelihood = [0.7, 0.3], yes_or_no([[0.1, 0.9], [0.3, 0.5]])
    questions = [[9, 0.954, 0.456, 0.456, 0.2, 0.336], [1.496, 0.173, 0.026, 0.026, 0, 0.084]]
    answers = [
        [9, 0.954, 0.148, 0.752, 0.094, 0.494],
        [9, 0.954, 0.615, 0.303, 0.255, 0.255],
        [1.667, 0.222, -0.099, 0.044, -0.117, 0.117],
        [1.4, 0.146, 0.096, 0.016, 0.066, 0.066],
    ]
    assert_allclose(usefulness_by_norm(prior, likelihood, NELSON).T, questions, atol=5e-4)
    computed = [answer_usefulness(prior, likelihood, norm).ravel() for norm in NELSON]
    assert_allclose(np.transpose(computed), answers, atol=5e-4)


@pytest.mark.parametrize("shape", SHAPES)
def test_usefulness_is_never_nan_or_negative(shape):
    prior, likelihood = models(20_000, *shape, awkward=0.6)
    values = usefulness_by_norm(prior, likelihood, NELSON)
    assert (values >= np.reshape(NOTHING, (6, 1, 1))).all()
    assert np.isfinite(values[2:]).all()
    for norm in NELSON[0 if shape[0] == 2 else 2 :]:
        assert not np.isnan(answer_usefulness(prior, likelihood, norm)).any()


@pytest.mark.parametrize("shape", SHAPES)
def test_a_question_that_tells_nothing_scores_exactly_nothing(shape):
    prior, likelihood = models(5000, *shape, awkward=0.3)
    likelihood[:] = likelihood[:, :, :1]
    for values, nothing in zip(usefulness_by_norm(prior, likelihood, NELSON), NOTHING, strict=True):
        assert_array_equal(values, nothing)


@pytest.mark.parametrize(
    ("prior", "yes"),
    [((0.5, 0.5), (1, 1)), ((0.2, 0.8), (0.1, 0.1)), ((1, 0), (0.3, 0)), ((1,), (0.3,))],
)
def test_small_useless_questions_score_nothing(prior, yes):
    assert six(prior, yes).ravel().tolist() == NOTHING


def test_probability_gains_of_zero_tie():
    assert six((0.8, 0.2), (0.3, 0.4), (0.2, 0.3))[4].tolist() == [0, 0]


@pytest.mark.parametrize("rare", [0.3, 1e-4, 1e-300, 5e-324])
def test_any_chance_of_ruling_a_hypothesis_out_is_infinitely_diagnostic(rare):
    assert six((0.01, 0.99), (rare, 0))[:2].ravel().tolist() == [np.inf, np.inf]


def test_an_impossible_answer_gives_no_information():
    likelihood = [[[0.2, 0.8, 0], [0.6, 0.4, 0]]]
    assert [answer_usefulness([0.3, 0.7], likelihood, n)[0, 2] for n in NELSON] == NOTHING


@pytest.mark.parametrize("norm", NELSON)
def test_a_question_is_worth_the_expectation_of_its_answers(norm):
    prior, likelihood = models(2000, 2, 3)
    probability = np.einsum("nh,nqha->nqa", prior, likelihood)
    expectation = (probability * answer_usefulness(prior, likelihood, norm)).sum(axis=-1)
    assert_allclose(usefulness(prior, likelihood, norm), expectation, atol=1e-14)


def test_impact_is_a_multiple_of_the_feature_difference():
    prior, likelihood = models(2000)
    difference = np.abs(likelihood[:, 0, 0, 0] - likelihood[:, 0, 1, 0])
    impact = usefulness(prior, likelihood, "impact")[:, 0]
    assert_allclose(impact, 2 * prior.prod(axis=1) * difference, rtol=1e-9)


def test_probability_gain_equals_impact_at_equal_priors():
    _, likelihood = models(2000, 2, 3)
    assert_allclose(*usefulness_by_norm([0.5, 0.5], likelihood, ["probability_gain", "impact"]))


@pytest.mark.parametrize("shape", SHAPES)
def test_relabelling_changes_nothing(shape):
    prior, likelihood = models(5000, *shape, awkward=0.2, choices=(0, 0.5, 1))
    before = usefulness_by_norm(prior, likelihood, NELSON)
    after = usefulness_by_norm(prior[:, ::-1], likelihood[..., ::-1, ::-1], NELSON)
    assert not compare(before, after).any()


def test_mirrored_questions_in_whole_percentages_tie():
    grid = np.arange(101)
    yes = np.stack(np.meshgrid(grid, grid), axis=-1).reshape(-1, 2)
    for prior in (0.5, 0.69, 0.99):
        mirrors = six((prior, 1 - prior), *yes / 100), six((prior, 1 - prior), *(100 - yes) / 100)
        assert not compare(*mirrors).any()


@pytest.mark.parametrize(
    ("norm", "hypotheses"), [("diagnosticity", 3), *((n, 2) for n in HEURISTICS)]
)
def test_a_norm_without_values_for_answers_says_so(norm, hypotheses):
    with pytest.raises(ValueError, match=norm):
        answer_usefulness(*models(1, hypotheses), norm)


def test_certainty_can_have_a_threshold():
    likelihood = yes_or_no([[0.9, 0.1], [0.8, 0.1]])
    values = usefulness([0.5, 0.5], likelihood, "probability_of_certainty(0.85)")
    assert_allclose(values, [1, 0.45])
