import numpy as np
import pytest
from definitions import sharma_mittal
from numpy.testing import assert_allclose

import vuma
from vuma.beliefs import BeliefModel, yes_or_no
from vuma.scoring import usefulness_in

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
