"""Both noise models against their definitions, summed over every ordering."""

from itertools import combinations, permutations

import numpy as np
import pytest
from scipy.stats import chisquare, kendalltau
from simulated_people import respond

from vuma.behaviour.noise import Followers
from vuma.behaviour.noise_models import noise_models
from vuma.behaviour.order import Order
from vuma.behaviour.softmax import Softmax
from vuma.errors import InputError
from vuma.ties import ranks

MODELS = pytest.mark.parametrize("name", ["order", "softmax"])


def against(first, second):
    pairs = combinations(range(len(first)), 2)
    return sum((first[i] - first[j]) * (second[i] - second[j]) < 0 for i, j in pairs)


def enumerated(model, values, k, level, response):
    """P(response) for a follower of row k of `values`."""
    orderings = list(permutations(range(1, values.shape[1] + 1)))
    if model.name == "order":
        phi = model.dispersion(values.shape[1])[level]
        weights = np.array([phi ** against(ordering, -values[k]) for ordering in orderings])
    else:
        logits = values[k] / model.temperatures(len(values))[k, level]
        rising = np.exp(logits - logits.max())[np.argsort(orderings)[:, ::-1]]
        weights = (rising / rising.cumsum(1)).prod(1)
    fits = [not against(ordering, response) for ordering in orderings]
    return weights[fits].sum() / weights.sum()


@MODELS
@pytest.mark.parametrize("questions", [2, 3, 4, 5])
def test_the_likelihood_equals_the_sum_over_orderings_with_ties_on_both_sides(name, questions):
    rng = np.random.default_rng(questions)
    rankings = ranks(rng.integers(4, size=(8, questions)) * 1.0)
    values = rng.integers(-1, 3, size=(3, questions)) * rng.random((3, 1))
    (model,) = noise_models(name, [values[None]], [0.05, 0.2, 0.75])
    choices, chosen = ranks(np.eye(questions)), np.arange(questions)
    for fast, responses in (
        (model.log_rankings(values, rankings), rankings),
        (model.log_choices(values[None], chosen * 0, chosen), choices),
    ):
        slow = [enumerated(model, values, k, n, responses[r]) for r, k, n in np.ndindex(fast.shape)]
        np.testing.assert_allclose(np.exp(fast).ravel(), slow, rtol=2e-5)


@MODELS
@pytest.mark.parametrize("values", [[3, 0.5, 4, 2], [2, 2, 3, -1], [1] * 4])
def test_simulated_rankings_and_choices_have_the_models_probabilities(name, values):
    values, rng = np.array([values], dtype=float), np.random.default_rng(1)
    (model,) = noise_models(name, [values[None]], 0.7)
    who = Followers(*np.zeros((3, 20_000), dtype=int))
    for drawn, possible in (
        (model.order(rng, values[None], who), 24),
        (ranks(np.eye(4))[model.choose(rng, values[None], who)], 4),
    ):
        patterns, counts = np.unique(drawn, axis=0, return_counts=True)
        expected = [20_000 * enumerated(model, values, 0, 0, p) for p in patterns]
        assert len(patterns) == possible
        assert chisquare(counts, expected).pvalue > 0.01


@MODELS
@pytest.mark.parametrize("questions", [2, 4, 40])
def test_noise_is_one_minus_kendalls_correlation_for_any_number_of_questions(name, questions):
    values = np.arange(questions) ** 2.0
    drawn = respond(np.random.default_rng(2), [values], [0] * 1_000, 0.3, model=name)
    tau = kendalltau(drawn, -values, axis=1).statistic
    assert abs(tau.mean() - 0.7) < 3 * tau.std() / np.sqrt(len(tau))


@MODELS
def test_without_noise_each_person_follows_their_own_norm(name):
    drawn = respond(np.random.default_rng(3), [[3, 2, 1], [1, 3, 2]], [0, 1] * 50, 0, model=name)
    assert drawn.tolist() == [[1, 2, 3], [3, 1, 2]] * 50


@pytest.mark.parametrize("normalise", ["none", "sum", "range"])
def test_softmax_does_not_depend_on_a_norms_units(normalise):
    values = np.random.default_rng(4).normal(size=(6, 1, 5))
    values = np.hstack([values, values * 1e-200, values * 1e200])
    chosen = np.arange(6) % 5
    log_p = Softmax([values], normalise=normalise).log_choices(values, np.arange(6), chosen)
    np.testing.assert_allclose(log_p[:, 1:], log_p[:, [0, 0]], rtol=1e-5, atol=1e-6)


@pytest.mark.parametrize("normalise", ["none", "sum", "range"])
@pytest.mark.parametrize(
    "values", [[np.inf, 1, 2], [np.inf, np.inf, 0], [-np.inf, -3, -1], [0, 0, 0], [np.inf] * 3]
)
def test_softmax_survives_infinite_negative_and_equal_values(values, normalise):
    values = np.array([[values]], dtype=float)
    model = Softmax([values], normalise=normalise)
    p = np.exp(model.log_choices(values, np.zeros(3, dtype=int), np.arange(3)))[:, 0]
    np.testing.assert_allclose(p.sum(0), 1, rtol=1e-6)
    assert ranks(p[:, -1]).tolist() == ranks(values[0, 0]).tolist()
    orderings = np.array(list(permutations([1.0, 2, 3])))
    np.testing.assert_allclose(np.exp(model.log_rankings(values[0], orderings)).sum(0), 1)


@pytest.mark.parametrize("noise", [-0.1, 1.1, np.nan])
def test_noise_outside_0_to_1_is_refused(noise):
    with pytest.raises(InputError, match="noise must be from 0"):
        Order(noise)


def test_an_unknown_model_is_refused():
    with pytest.raises(InputError, match="takes both, order, softmax, not 'mallows'"):
        noise_models("mallows", [np.ones((1, 1, 2))])
