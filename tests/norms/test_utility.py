from dataclasses import replace

import numpy as np
import pytest
from definitions import utility_gain
from examples import models
from numpy.testing import assert_allclose

import vuma
from vuma import BeliefModel, Payoffs
from vuma.scoring import usefulness_in
from vuma.spaces import Space


def names(count):
    return tuple(map(str, range(count)))


def paid(model, values):
    return replace(model, payoffs=Payoffs(names(len(values)), values))


def random_model(hypotheses, answers, questions=20):
    prior, likelihood = models(1, hypotheses, answers, questions, awkward=0.2, choices=(0, 1))
    labels = names(hypotheses), names(questions), (names(answers),) * questions
    return BeliefModel(*labels, prior[0], likelihood[0])


@pytest.mark.parametrize("decisions", [1, 2, 5])
@pytest.mark.parametrize("certain", [False, True])
def test_utility_gain_equals_its_definition_with_exact_zeros(decisions, certain):
    random = np.random.default_rng(decisions)
    model = (
        Space.from_yes_no(random.random((4, 9)) < 0.5).model() if certain else random_model(4, 3)
    )
    values = random.normal(1e4, 10, (decisions, 4))
    model, beliefs = paid(model, values), random.dirichlet(np.ones(4), 6)
    norm = utility_gain(values.tolist())
    expected = np.array([[float(norm(b, table)) for table in model.likelihood] for b in beliefs])
    expected[expected < 1e-40] = 0
    assert_allclose(usefulness_in(model, "utility_gain", beliefs)[:, 0], expected, rtol=1e-9)
    alone = usefulness_in(replace(model, prior=beliefs[0]), "utility_gain")
    assert_allclose(alone[0, 0], expected[0], rtol=1e-9)


@pytest.mark.parametrize("shape", [(2, 2), (5, 3)])
def test_a_point_for_a_right_guess_makes_it_probability_gain(shape):
    model = paid(random_model(*shape, 200), np.eye(shape[0]))
    questions, answers = vuma.score(model), vuma.score_answers(model)
    assert_allclose(questions.utility_gain, questions.probability_gain, rtol=1e-9)
    assert_allclose(answers.utility_gain, answers.probability_gain, atol=1e-15)


def test_a_ruinous_decision_costs_the_others_no_digits():
    model, values = random_model(3, 2), [[1, 0, 0], [0, 2, 1]]
    plain, ruinous = (paid(model, v) for v in (values, [*values, [-1e15] * 3]))
    assert vuma.score(plain).equals(vuma.score(ruinous))


def test_payoffs_outlast_an_update():
    model = paid(random_model(3, 2), np.eye(3))
    assert model.update("0", "01"[model.likelihood[0, 0].argmax()]).payoffs is model.payoffs


def test_without_payoffs_it_is_refused():
    model = random_model(2, 2)
    assert "utility_gain" not in vuma.score(model)
    for score in (vuma.score, vuma.score_answers):
        with pytest.raises(vuma.InputError, match="needs a model with payoffs"):
            score(model, "utility_gain")


@pytest.mark.parametrize("values", [[[1, 0]], [[1, 0, np.nan]], [[1, 0, np.inf]], [1, 0, 0], []])
def test_payoffs_that_do_not_fit_are_refused(values):
    with pytest.raises(vuma.InputError, match="ayoff"):
        paid(random_model(3, 2), values)
