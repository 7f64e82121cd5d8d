import numpy as np
import pytest
from definitions import NORMS, sharma_mittal
from examples import models
from numpy.testing import assert_allclose

import vuma
from vuma.beliefs import BeliefModel, yes_or_no
from vuma.norms.catalogue import resolve
from vuma.norms.names import CATALOGUE, NELSON
from vuma.norms.underflow import in_proportion
from vuma.scoring import merit, one_model, usefulness_in
from vuma.spaces import Space

ANSWERS = (("yes", "no"), ("no", "Yes"), ("worn", "bare"))
MODEL = BeliefModel(
    tuple("abc"), tuple("xyz"), ANSWERS, [0.4, 0.4, 0.2], yes_or_no([[0.1, 0.3, 0.9]] * 3)
)


def test_yes_is_the_answer_called_so_or_else_the_first():
    expected = [[0.34, 0.66, 0.34], [0.2, 0.8, 0.2]]
    assert_allclose(usefulness_in(MODEL, ["positive_test", "positivity"]), [expected])
    assert_allclose(vuma.score(MODEL, ["positive_test", "positivity"]).T, expected)


def test_each_belief_is_scored_as_a_prior():
    beliefs = np.random.default_rng(0).dirichlet(np.ones(3), 4)
    norms = ["impact", "sharma_mittal(2, 3)"]
    expected = vuma.usefulness_by_norm(beliefs, MODEL.likelihood, norms).swapaxes(0, 1)
    assert_allclose(usefulness_in(MODEL, norms, beliefs), expected, rtol=1e-12)
    assert usefulness_in(MODEL, norms, beliefs[:0]).shape == (0, 2, 3)


def test_values_that_would_underflow_keep_their_ratios():
    likelihood = yes_or_no([[0.5, 0.5, 0.5, yes] for yes in (0.5, 0.51, 0.52)])
    model = BeliefModel(tuple("abcd"), tuple("xyz"), ANSWERS, [0.25] * 4, likelihood)
    small, large = (sharma_mittal(2, 900)(model.prior, each) for each in likelihood[1:])
    values = usefulness_in(model, "sharma_mittal(2, 900)")[0, 0]
    assert float(large) == 0
    assert_allclose(values / values[2], [0, float(small / large), 1], rtol=1e-8)


@pytest.mark.parametrize(
    ("beliefs", "message"),
    [([0.2, 0.3, 0.5], r"\(S, 3\)"), ([[0.5, 0.5]], r"\(S, 3\)"), ([[1, 1, 0]], "sums to 2")],
)
def test_bad_beliefs_are_refused(beliefs, message):
    with pytest.raises(vuma.InputError, match=message):
        usefulness_in(MODEL, "impact", beliefs)


def beliefs_about(hypotheses, random):
    """Beliefs that are even, uneven, all but certain, and certain, most with some ruled out."""
    sizes = random.random((40, hypotheses)) ** np.repeat([0, 1, 30, 300], 10)[:, None]
    sizes *= random.random(sizes.shape) < random.random((40, 1)) ** 2 * 1.5
    sizes[np.arange(40), random.integers(hypotheses, size=40)] = 1
    return sizes / sizes.sum(axis=1, keepdims=True)


def by_formula(model, norms, beliefs):
    return np.array([vuma.usefulness_by_norm(b, model.yes_first, norms) for b in beliefs])


def random_space(hypotheses, questions, answers, random):
    shares = random.dirichlet(np.full(answers, 0.3), questions)
    codes = np.array([random.choice(answers, hypotheses, p=p) for p in shares]).T
    labels = [("no", "yes"), ("worn", "bare"), tuple(map(str, range(answers)))]
    codes[:, :2] %= 2
    names = tuple(map(str, range(hypotheses))), tuple(map(str, range(questions)))
    return Space(*names, (*labels[:2], *labels[2:] * (questions - 2)), codes)


@pytest.mark.parametrize(
    "shape",
    [(1, 3, 2), (2, 5, 2), (30, 9, 2), (30, 9, 5), (1000, 4, 2), (1001, 15, 2), (1200, 7, 3)],
)
def test_a_space_scores_as_the_formulas_say_with_exact_zeros(shape):
    random = np.random.default_rng(shape)
    space, beliefs = random_space(*shape, random), beliefs_about(shape[0], random)
    norms = [*CATALOGUE[2 * (shape[0] > 100) :], "probability_of_certainty(0.61)"]
    norms = resolve([*norms, "sharma_mittal(2, 2)"], [space])
    expected = by_formula(space.model(), norms, beliefs)
    for model in (space, space.model()):
        values = usefulness_in(model, norms, beliefs)
        assert_allclose(values, expected, rtol=1e-9, atol=1e-27)
        assert not values[expected == 0].any()


@pytest.mark.parametrize("order", [0, 1e-3, 0.5, 1 - 1e-7, 1, 1.001, 2, 40, 1e13, np.inf])
@pytest.mark.parametrize("shape", [(6, 4, 2), (40, 5, 3)])
def test_sharma_mittal_scores_a_space_as_its_formula_does(order, shape):
    random = np.random.default_rng(shape)
    space, beliefs = random_space(*shape, random), beliefs_about(shape[0], random)[:30]
    norms = [f"sharma_mittal({order}, {degree})" for degree in (0, 0.5, 1, 2, 30, 1024)]
    formula = np.array([merit(belief, space.model().likelihood, norms) for belief in beliefs])
    expected = in_proportion(formula.reshape(-1, shape[1])).reshape(formula.shape)
    assert_allclose(usefulness_in(space, norms, beliefs), expected, rtol=1e-9, atol=0)


def test_a_faint_hypothesis_of_a_space_keeps_its_digits():
    space, belief = Space.from_yes_no([[1], [1], [0]]), [0.75, 0.25, 1e-25]
    norms = ["information_gain", "probability_gain", "impact"]
    expected = [float(NORMS[norm](belief, space.model().likelihood[0])) for norm in norms]
    assert_allclose(usefulness_in(space, norms, [belief]).ravel(), expected, rtol=1e-12)


def test_equal_splits_of_a_space_tie_to_the_last_digit():
    says_yes = np.random.default_rng(0).permuted([np.arange(70) < 23] * 50, axis=1).T
    says_yes[:, ::2] ^= True
    assert not np.ptp(usefulness_in(Space.from_yes_no(says_yes), NELSON)[0, 2:], axis=1).any()


def test_the_diagnosticities_take_a_space_of_any_size():
    space = Space.from_yes_no(np.arange(6000)[:, None] < [1, 6000])
    assert vuma.score(space).diagnosticity.tolist() == [np.inf, 1]
    assert vuma.score(space.model()).equals(vuma.score(space))


@pytest.mark.parametrize("shape", [(2, 2, 30), (6, 3, 30), (40, 2, 8)])
def test_many_beliefs_about_noisy_answers_score_as_the_formulas_say(monkeypatch, shape):
    monkeypatch.setattr(one_model, "GATHERED", 500)
    monkeypatch.setattr(one_model, "BLOCK", 500)
    random = np.random.default_rng(shape)
    prior, likelihood = (each[0] for each in models(1, *shape, awkward=0.3, choices=(0, 1)))
    likelihood[0], likelihood[1, 1:] = likelihood[0, 0], likelihood[1, 1]
    likelihood[2] = likelihood[0] + 1e-5 * (likelihood[2] - likelihood[0])
    names = (tuple(map(str, range(size))) for size in shape)
    hypotheses, answers, questions = names
    model = BeliefModel(hypotheses, questions, (answers,) * shape[2], prior, likelihood)
    beliefs, norms = beliefs_about(shape[0], random), resolve(CATALOGUE, [model])
    expected = by_formula(model, norms, beliefs)
    as_arrays = vuma.usefulness_by_norm(beliefs, likelihood, norms).swapaxes(0, 1)
    for values in (usefulness_in(model, norms, beliefs), as_arrays):
        assert_allclose(values, expected, rtol=1e-9, atol=1e-27)
        assert not values[:, 1:4, 0].any()


def test_a_spaces_ones_are_yes_and_its_repeated_names_are_numbered():
    space = Space.from_yes_no([[1], [0], [0], [0]], ["frog", "frog", "frog (2)", "toad"])
    model = space.model()
    assert model.hypotheses == ("frog", "frog (3)", "frog (2)", "toad")
    assert model.answers == (("yes", "no"),)
    assert model.update("q1", "yes").prior.tolist() == [1, 0, 0, 0]
    assert vuma.score(space, "positive_test").positive_test.tolist() == [0.25]
    assert vuma.score_answers(space).probability.tolist() == [0.25, 0.75]
