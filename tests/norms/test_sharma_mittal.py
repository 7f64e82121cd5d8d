import numpy as np
import pytest
from definitions import entropy, mp, normalised, sharma_mittal
from examples import models
from numpy.testing import assert_allclose

from vuma import answer_usefulness, usefulness
from vuma.beliefs import yes_or_no
from vuma.scoring import merit
from vuma.ties import compare, ranks

ORDERS = [0, 1e-12, 1e-4, 0.12, 0.13, 0.5, 1 - 1e-9, 1, 1 + 1e-15, 2, 20, 256, np.inf]
DEGREES = [0, 0.5, 1 - 1e-12, 1, 1 + 1e-7, 2, 20, 256]


def named(order, degree):
    return f"sharma_mittal({order!r}, {degree!r})"


def exact(prior, likelihood, order, degree):
    with mp.workdps(120):
        return [
            sharma_mittal(order, degree)(p, q[0]) for p, q in zip(prior, likelihood, strict=True)
        ]


@pytest.mark.parametrize("degree", DEGREES)
@pytest.mark.parametrize("order", ORDERS)
def test_gains_are_right_to_six_digits(order, degree):
    for shape, awkward in [((2, 2), 0), ((4, 3), 0), ((3, 2), 0.3)]:
        prior, likelihood = models(12, *shape, awkward=awkward, choices=(0, 1e-5, 1))
        computed = usefulness(prior, likelihood, named(order, degree))[:, 0]
        for value, expected in zip(computed, exact(prior, likelihood, order, degree), strict=True):
            # A gain of 0 leaves the definition with its own rounding, far below any real gain.
            is_zero = value == 0 and abs(expected) < 1e-100
            assert is_zero or value == pytest.approx(float(expected), rel=1e-6, abs=0)


def test_a_faint_hypothesis_and_a_weak_question_keep_their_digits():
    gain = usefulness([2**-30, 1 - 2**-30], yes_or_no([[0.5, 0.5078125]]), named(2, 2))
    assert_allclose(gain, 4.236e-22, rtol=1e-4)


@pytest.mark.parametrize("faint", [2.0**-power for power in (20, 30, 40, 60, 200)])
def test_renyis_gain_of_order_two_is_right_though_it_is_the_cube_of_a_faint_prior(faint):
    prior, likelihood = [faint, 1 - faint], yes_or_no([0.5, 0.5078125])
    with mp.workdps(300):
        expected = float(sharma_mittal(2, 1)(prior, likelihood))
    assert_allclose(usefulness(prior, [likelihood], named(2, 1)), expected, rtol=1e-6)


def test_a_gain_that_is_zero_but_for_the_rounding_of_its_inputs_is_zero():
    # With this entropy, 1 / max p - 1, the gain is 5/3 - x - 2.5 (1 - x)^2 at P(yes) = x.
    root = (4 - np.sqrt(23 / 3)) / 5
    yes = [[(root + step) / 0.6, 0] for step in (-1e-11, 0, 1e-11)]
    assert np.sign(usefulness([0.6, 0.4], yes_or_no(yes), named(np.inf, 0))).tolist() == [-1, 0, 1]


def weak_questions(count, seed):
    """Equal, nearly equal or lopsided priors, and likelihoods that differ by as little as 2^-30."""
    rng = np.random.default_rng(seed)
    for case in range(count):
        size = rng.integers(2, 5)
        near, faint = 1 + rng.random(size) / 2**20, 0.5 ** rng.integers(0, 60, size)
        prior = (np.ones(size), near, faint, faint)[case % 4]
        yes = rng.integers(1, 63) / 64 + rng.permutation(9)[:size] / 2 ** rng.integers(9, 31)
        yield prior / prior.sum(), yes_or_no(yes)


@pytest.mark.parametrize("order", ORDERS[1:])
def test_gains_that_all_but_cancel_are_right_to_six_digits(order):
    # At degree 2 - 1/order the second-order parts cancel too.
    for seed, degree in enumerate(
        [0, 1, 2, 20, *{0.5: [0], 2: [1.5], 256: [2 - 1 / 256]}.get(order, [])]
    ):
        for prior, likelihood in weak_questions(12, seed):
            question = prior, [likelihood], named(order, degree)
            with mp.workdps(200):
                gain = sharma_mittal(order, degree)(prior, likelihood)
                old = normalised(prior)
                new = normalised([p * yes for p, yes in zip(old, likelihood[:, 0], strict=True)])
                of_yes = entropy(old, order, degree) - entropy(new, order, degree)
            assert_allclose(usefulness(*question)[0], float(gain), rtol=1e-6, atol=1e-180)
            assert_allclose(answer_usefulness(*question)[0, 0], float(of_yes), rtol=1e-6)


@pytest.mark.parametrize("shape", [(2, 2), (3, 3)])
def test_the_family_holds_information_gain_and_probability_gain_with_its_zeros(shape):
    model = models(20_000, *shape)
    shannon = usefulness(*model, "information_gain") * np.log(2)
    assert_allclose(usefulness(*model, named(1, 1)), shannon, rtol=1e-8, atol=1e-15)
    assert_allclose(usefulness(*model, named(np.inf, 2)), usefulness(*model, "probability_gain"))


@pytest.mark.parametrize(
    ("prior", "order", "degree", "entropy"),
    [
        ((0.7, 0.3), 1 - 1e-16, 1, 0.881291 * np.log(2)),
        ((0.5, 0.3, 0.2), 0, 2, 2 / 3),
        ((0.5, 0.3, 0.2), 1e-9, 2, 2 / 3),
    ],
)
def test_a_decisive_question_gains_the_whole_entropy(prior, order, degree, entropy):
    gain = usefulness(prior, [np.eye(len(prior))], named(order, degree))
    assert_allclose(gain, entropy, rtol=1e-6)


def test_a_gain_can_be_negative():
    assert usefulness(*models(500), named(20, 0)).min() < -1e-3


def test_gains_that_underflow_keep_their_order():
    _, likelihood = models(1, 60, 2, questions=8)
    prior, likelihood = np.full(60, 1 / 60), 0.4 + 0.2 * likelihood[0]
    assert not usefulness(prior, likelihood, named(2, 256)).any()
    expected = [sharma_mittal(2, 256)(prior, question) for question in likelihood]
    computed = ranks(merit(prior, likelihood, [named(2, 256)])[0])
    assert computed.tolist() == [1 + sum(other > gain for other in expected) for gain in expected]


@pytest.mark.parametrize("order", [0, 0.01, 1, 3, np.inf])
@pytest.mark.parametrize("degree", [0, 1, 2, 256])
def test_awkward_probabilities_give_no_nan_and_mirrors_tie(order, degree):
    norm = named(order, degree)
    model = models(3000, 3, 3, awkward=0.5)
    assert np.isfinite(usefulness(*model, norm)).all()
    assert np.isfinite(answer_usefulness(*model, norm)).all()
    yes = np.random.default_rng(0).integers(0, 101, (3000, 2))
    mirrors = (merit([0.7, 0.3], yes_or_no(p / 100), [norm]) for p in (yes, 100 - yes))
    assert not compare(*mirrors).any()
