from functools import partial

import numpy as np
import pytest

import vuma
from vuma.figures.style import colours
from vuma.norms.catalogue import get_norm, resolve
from vuma.norms.names import CATALOGUE
from vuma.studies.planning.compare import plan_model
from vuma.studies.tasks import covariation, selection_task

CARDS = selection_task(0.22, 0.27, 0.1)


def spread(prior, likelihood, power=1):
    return np.ptp(likelihood[..., 0], axis=-1) ** np.sum(power)


def names(*arguments):
    return [norm.name for norm in resolve(*arguments)]


@pytest.mark.parametrize("norm", ["impact", get_norm("impact"), iter(["impact"])])
def test_one_norm_needs_no_list(norm):
    assert names(norm) == ["impact"]


def test_each_norm_is_kept_once_in_order():
    family = "sharma_mittal(2, 3)"
    twice = [spread, family, spread, get_norm(family), *(partial(spread, power=2) for _ in "ab")]
    assert names(twice) == ["spread", family, "spread(power=2)"]


def test_partial_norms_are_told_apart_by_their_arguments():
    norms = [partial(spread, power=power) for power in np.array([0.5, -1])]
    expected = ["spread(power=0.5)", "spread(power=-1.0)"]
    assert list(vuma.score(CARDS, norms)) == expected
    assert plan_model(CARDS, norms, budget=1).summary.planner.tolist()[-2:] == expected


@pytest.mark.parametrize(
    "norms",
    [
        [lambda p, x: spread(p, x), lambda p, x: -spread(p, x)],
        [partial(spread, power=np.r_[np.zeros(50), last]) for last in (1, 2)],
    ],
)
def test_different_norms_with_one_name_are_refused(norms):
    with pytest.raises(vuma.InputError, match="same name"):
        resolve(norms)


def test_norms_that_cannot_score_every_shape_are_left_out_with_a_note(caplog):
    norms = ["take_the_difference", "positive_test", "impact"]
    assert names(norms, [CARDS]) == norms
    assert names(norms, [CARDS, covariation(0.1, 0.1, 0.5), (3, 2), (4, 2)]) == ["impact"]
    assert caplog.messages == [
        "Left out: take_the_difference needs two hypotheses, not 3.",
        "Left out: positive_test needs yes/no questions, not 4 answers.",
    ]


def test_every_norm_of_the_catalogue_has_its_own_colour():
    assert names(CATALOGUE) == list(CATALOGUE)
    assert len(set(colours([*CATALOGUE, *"abcdefg"]).values())) == len(CATALOGUE) + 7
