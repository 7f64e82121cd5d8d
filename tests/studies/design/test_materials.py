from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

from vuma.beliefs import BeliefModel, yes_or_no
from vuma.errors import InputError
from vuma.studies.design.materials import counterbalance, key, population, training_trials
from vuma.studies.design.story import Story

SHAPES = [(4, 2, 2), (3, 3, 3), (2, 4, 2), (5, 2, 4), (4, 3, 2)]


def random_model(questions, hypotheses, answers, steps=100):
    random = np.random.default_rng(questions)
    prior = random.multinomial(steps, np.full(hypotheses, 1 / hypotheses)) / steps
    chances = random.dirichlet(np.full(answers, 0.4), (questions, hypotheses))
    names = Story().names(questions, hypotheses, answers)
    return BeliefModel(*names, prior, random.multinomial(steps, chances) / steps)


@pytest.mark.parametrize("shape", SHAPES)
def test_sheets_cross_order_with_both_kinds_of_label(shape):
    questions, hypotheses, _ = shape
    model = random_model(*shape)
    table = key(counterbalance(model, questions**2 * hypotheses))
    cells = ["question", "position", "label", "label for glom"]
    assert len(table.drop_duplicates(cells)) == len(table) == questions**3 * hypotheses
    for _, run in table.groupby((table.sheet - 1) // questions):
        assert not run.duplicated(["question", "position"]).any()
        assert not run.duplicated(["question", "label"]).any()


@pytest.mark.parametrize("shape", [*SHAPES, (12, 2, 2), (9, 8, 2)])
def test_the_default_sheets_give_each_hypothesis_each_name_equally_often(shape):
    counts = key(counterbalance(random_model(*shape)))["label for glom"].value_counts()
    assert (len(counts), counts.nunique()) == (shape[1], 1)


def test_each_of_four_questions_follows_each_other_equally_often():
    sheets = counterbalance(random_model(4, 2, 2), 4)
    follows = Counter(pair for sheet in sheets for pair in pairwise(sheet.questions))
    assert list(follows.values()) == [1] * 12


def test_the_first_sheet_uses_the_models_own_names():
    first = counterbalance(random_model(5, 3, 2))[0]
    assert (first.shown.questions, first.shown.hypotheses) == (first.questions, first.hypotheses)


def test_questions_with_different_answers_cannot_swap_names():
    answers = ("yes", "no"), ("worn", "bare")
    model = BeliefModel(("g", "f"), ("a", "b"), answers, [0.5, 0.5], yes_or_no(np.eye(2)))
    with pytest.raises(InputError, match="same answers"):
        counterbalance(model)


@pytest.mark.parametrize("steps", [10, 12, 20, 100, 10_000])
def test_natural_frequencies_are_whole(steps):
    model = random_model(3, 3, 2, steps)
    counts = population(model) * model.prior[:, None] * model.likelihood
    assert counts == pytest.approx(counts.round(), abs=1e-6, rel=0)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("trials", [1, 37, 1_000, 10_000])
def test_training_counts_are_within_one_of_the_model(shape, trials):
    model = random_model(*shape)
    table = training_trials(model, trials, 1)
    assert len(table) == trials
    for h, name in enumerate(model.hypotheses):
        rows = table[table.hypothesis == name]
        assert abs(len(rows) - trials * model.prior[h]) < 1 - 1e-9
        for question, chances in zip(model.questions, model.likelihood[:, h], strict=True):
            counts = [(rows[question] == answer).sum() for answer in model.answers[0]]
            assert np.abs(counts - len(rows) * chances).max() < 1 - 1e-9


def test_training_features_are_independent_given_the_hypothesis():
    yes = [[0.5, 0.2], [0.4, 0.5], [0.25, 0.5]]
    model = BeliefModel(*Story().names(3, 2, 2), [0.6, 0.4], yes_or_no(yes))
    counts = training_trials(model, 1_000, 1).drop(columns="trial").value_counts()
    expected = 1_000 * np.einsum("h,ha,hb,hc->habc", model.prior, *model.likelihood)
    assert sorted(counts) == pytest.approx(sorted(expected.ravel()))


def test_a_rare_answer_is_seen_in_training():
    model = BeliefModel(*Story().names(1, 2, 2), [0.5, 0.5], yes_or_no([[0.01, 0]]))
    table = training_trials(model, 40, 1)
    assert table.hypothesis[table.horns == "yes"].tolist() == ["glom"]


def test_the_seed_decides_the_order_of_training():
    first, again, other = (training_trials(random_model(4, 2, 2), 100, seed) for seed in (1, 1, 2))
    assert first.equals(again)
    assert not first.equals(other)
