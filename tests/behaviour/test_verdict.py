"""Small, seeded versions of benchmarks/calibrate.py."""

import numpy as np
import pytest
from calibrate import Design, coverage

from vuma.behaviour.kinds import CHOICE, RANK
from vuma.behaviour.verdict import weigh_leads
from vuma.studies.intervals import estimated_shares

# Four norms, each with an order of its own, but only two best questions.
VALUES = np.array([[[9.0, 3, 5, 1], [8, 1, 2, 4], [2, 7, 1, 5], [4, 9, 6, 2]]])
MANY = list(np.random.default_rng(0).random((6, 1, 4, 4)))
DESIGNS = pytest.mark.parametrize(
    "design",
    [Design(kind, stimuli) for kind in (RANK, CHOICE) for stimuli in ([VALUES], MANY)],
    ids=["one ranking", "rankings", "one choice", "choices"],
)
MODELS = pytest.mark.parametrize("model", ["order", "softmax"])


@DESIGNS
@MODELS
def test_sixty_followers_of_one_norm_are_found(design, model):
    rng, followed = np.random.default_rng(1), np.resize(design.groups.distinct, 24)
    leaders = design.leaders(rng, design.people(rng, followed[:, None].repeat(60, 1), 0.2, model))
    right = leaders == design.groups.group[followed]
    assert right.mean() >= 0.85
    assert (leaders[~right] == -1).all()


@DESIGNS
def test_no_listed_norm_is_named_when_everyone_follows_an_unlisted_order(design):
    rng, follows = np.random.default_rng(2), np.zeros((4, 100), dtype=int)
    for model in ("order", "softmax") * 3:
        people = design.people(rng, follows, 0.3, model, design.unlisted(rng))
        assert not design.named(rng, people).any()


@DESIGNS
def test_equal_shares_seldom_and_random_responders_never_give_a_leader(design):
    rng = np.random.default_rng(3)
    follows = rng.choice(design.groups.distinct[:2], (60, 60))
    assert design.named(rng, design.people(rng, follows, 0.3, "order")).mean() <= 0.05
    assert not design.named(rng, design.people(rng, follows[:30] * 0 - 1, 0.3, "order")).any()


@pytest.mark.parametrize(
    ("leads", "weight", "outcome"),
    [
        ([1, 0.5], 0.9, "depends on the noise model"),
        ([1, 0.5], 0.995, "leader"),
        ([0.991, 0.5], 0.995, "no leader"),
        ([0.5, 1], 0.995, "no leader"),
    ],
)
def test_a_lead_depends_on_the_noise_model_only_if_neither_is_ruled_out(leads, weight, outcome):
    by_model = np.array([[[lead, 1 - lead]] for lead in leads])
    assert weigh_leads(by_model, np.array([[weight], [1 - weight]]))[1].tolist() == [outcome]


@pytest.mark.parametrize("repeats", [1, 5])
def test_intervals_cover_even_if_people_copy_their_own_ranking(repeats):
    design = Design(RANK, [VALUES], repeats)
    covered = coverage(np.random.default_rng(4), design, 100, 0.2, [0.5, 0.3, 0.1, 0.1], 12)
    assert covered.mean() > 0.85


def test_an_interval_reaches_0_if_a_few_draws_leave_the_group_empty():
    second = np.random.default_rng(5).beta(20, 60, 4_000)
    assert estimated_shares(np.column_stack([1 - second, second]), 100)[1, 1] > 0.1
    second[:6] = 0.004
    _, low, high = estimated_shares(np.column_stack([1 - second, second]), 100)
    assert (low[1], high[0]) == (0, 1)
