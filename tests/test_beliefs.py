import numpy as np
import pytest
from numpy.testing import assert_allclose

from vuma import BeliefModel, InputError
from vuma.beliefs import yes_or_no


@pytest.fixture
def model():
    likelihood = yes_or_no([[0.1, 0.9], [0, 0.5], [0.5, 0]])
    questions = ("hula", "wings", "tail")
    return BeliefModel(("glom", "fizo"), questions, (("yes", "no"),) * 3, [0.7, 0.3], likelihood)


def test_an_update_follows_bayes_rule(model):
    assert_allclose(model.update("hula", "yes").prior, [0.07 / 0.34, 0.27 / 0.34])
    assert model.prior.tolist() == [0.7, 0.3]


def test_a_belief_recovers_from_thousands_of_answers_against_it(model):
    for answer in ["yes"] * 2000 + ["no"] * 2000:
        model = model.update("hula", answer)
    assert_allclose(model.prior, [0.7, 0.3], rtol=1e-6)


def test_an_answer_that_no_hypothesis_allows_is_refused(model):
    with pytest.raises(InputError, match="No hypothesis"):
        model.update("wings", "yes").update("tail", "yes")


def test_an_unknown_question_lists_the_known_ones(model):
    with pytest.raises(InputError, match="hula, wings, tail"):
        model.update("horns", "yes")


def test_an_answer_without_a_name_has_no_probability():
    likelihood = [[[0.5, 0.5, 0.2]], [[0.2, 0.3, 0.5]]]
    with pytest.raises(InputError, match="Past the answers to 'q'"):
        BeliefModel(("h",), ("q", "r"), (("a", "b"), ("a", "b", "c")), [1], likelihood)


def test_names_may_be_arrays_or_numbers():
    model = BeliefModel(np.array(["a", "b"]), [7], [[1, 0]], [0.5, 0.5], [[[1, 0], [0.5, 0.5]]])
    assert (model.hypotheses, model.questions, model.answers) == (("a", "b"), ("7",), (("1", "0"),))
