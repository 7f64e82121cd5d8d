"""Selections in Wason's task, and the base rates fitted to them."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import expit
from scipy.stats import binom, chi2
from simulated_people import respond, responses_of

from vuma.errors import InputError
from vuma.scoring import usefulness_of
from vuma.studies.participants.analysis import analyse
from vuma.studies.participants.base_rates import fit_base_rates
from vuma.studies.tasks import CARDS, selection_task

MODEL = selection_task(0.22, 0.27, 0.1)


def rates(p, q, norm="information_gain"):
    (values,) = usefulness_of(selection_task(p, q, 0.1), norm)
    return expit(9.06 * values / values.sum() - 2.37)


def selections(marks, cards=CARDS, **columns):
    responses = responses_of("selection", {"cards": (cards, np.arange(len(marks)), marks)})
    return replace(responses, trials=responses.trials.assign(**columns))


def test_each_conditions_base_rates_are_recovered_whatever_the_order_of_the_cards():
    truth = [(0.2, 0.3), (0.6, 0.8)]
    chances = np.repeat([rates(*each) for each in truth], 20_000, axis=0)
    marks = np.random.default_rng(0).random(chances.shape) < chances
    responses = selections(
        marks[:, ::-1], CARDS[::-1], condition=np.repeat(["rare", "common"], 20_000)
    )
    fits = fit_base_rates(responses, ["information_gain", "diagnosticity"]).parameters
    assert fits.condition.tolist() == ["rare", "common"] * 2
    np.testing.assert_allclose(fits[["p", "q"]][:2], truth, atol=0.02)
    assert (fits.p_value > 0.01).tolist() == [True, True, False, False]


@pytest.mark.parametrize("fixed", [{}, {"p": 0.3}])
def test_g2_is_the_least_that_a_plain_search_finds(fixed):
    turned = np.array([41, 25, 9, 4])
    found = fit_base_rates(selections(np.arange(50)[:, None] < turned), "impact", **fixed)
    row = found.parameters.iloc[0]

    def g2(point):
        p, q = fixed.get("p", point[0]), point[1]
        if not (0 < p < 1 and 0.9 * p < q < 1 - 0.1 * p):
            return 1e9
        fits = binom.logpmf(turned, 50, [turned / 50, rates(p, q, "impact")]).sum(1)
        return 2 * (fits[0] - fits[1])

    assert row.g2 == pytest.approx(g2([row.p, row.q]))
    assert row.g2 <= minimize(g2, [0.3, 0.4], method="Nelder-Mead").fun + 1e-3
    assert row.p_value == pytest.approx(chi2.sf(row.g2, 2 + len(fixed)))
    np.testing.assert_allclose(found.rates.predicted, rates(row.p, row.q, "impact"))


def test_other_cards_are_refused():
    with pytest.raises(InputError, match="with the cards A, 2, 3, K"):
        fit_base_rates(selections([[1, 0]], ("A", "2")))


def test_people_who_take_a_norms_best_cards_follow_it_however_many_they_take():
    rng, norms = np.random.default_rng(1), ["information_gain", "positive_test"]
    ranked = respond(rng, usefulness_of(MODEL, norms), [0] * 150, 0.15)
    found = analyse(selections(ranked <= rng.integers(5, size=(150, 1))), MODEL, norms)
    assert found.summary.winner[0] == "information_gain"
    assert {"none", "A", "A + 2", "A + 2 + 3 + K"} < set(found.patterns.pattern)


def test_the_logicians_cards_are_a_misfit():
    marks = np.repeat([[1, 0, 1, 0], [1, 0, 0, 0], [1, 1, 0, 0]], [120, 40, 20], axis=0)
    summary = analyse(selections(marks), MODEL, ["information_gain", "impact"]).summary.iloc[0]
    assert (summary.verdict, summary.unexplained_pattern) == ("misfit", "A + 3")
