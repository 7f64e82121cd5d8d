import numpy as np
import pytest
from numpy.testing import assert_allclose

import vuma
from vuma.norms.names import NELSON
from vuma.pipeline.home import HOME
from vuma.studies.tasks import covariation, selection_task

MODELS = HOME / "resources" / "nelson2005"


def test_score_has_a_row_per_question_and_a_column_per_norm():
    table = vuma.score(vuma.read_model(MODELS / "vuma_experiment.csv"))
    assert list(table.columns) == list(NELSON)
    assert_allclose(table.loc["Drink"], [451.36, 0.65, 0.17, 0.17, 0.15, 0.15], atol=0.005)


def test_questions_may_differ_in_their_number_of_answers():
    answers = vuma.score_answers(vuma.read_model(MODELS / "natural_environment.csv"))
    by_question = answers.groupby("question", sort=False).probability
    assert by_question.size().tolist() == [2, 3, 2, 2, 2]
    assert_allclose(by_question.sum(), 1)


def test_diagnosticity_has_no_value_for_an_answer_beyond_two_hypotheses():
    answers = vuma.score_answers(vuma.read_model(MODELS / "baron_experiment_4.csv"))
    assert answers.columns[answers.isna().any()].tolist() == ["diagnosticity", "log_diagnosticity"]


def test_the_selection_task_gives_table_8():
    table = vuma.score(selection_task(0.22, 0.27, 0.1))
    assert_allclose(table.information_gain, [0.324, 0.200, 0.066, 0.040], atol=5e-4)
    assert_allclose(table.diagnosticity, [4.980, 3.120, 2.001, 1.548], atol=5.1e-4)


def test_without_errors_only_the_falsifying_cards_are_infinitely_diagnostic():
    table = vuma.score(selection_task(0.22, 0.27, 0), "diagnosticity")
    assert table.index[np.isinf(table.diagnosticity)].tolist() == ["A", "3"]


@pytest.mark.parametrize(
    ("file", "model"),
    [
        ("selection_task", selection_task(0.22, 0.27, 0.1)),
        ("covariation", covariation(0.1, 0.1, 0.5)),
    ],
)
def test_the_shipped_files_follow_from_the_parameters(file, model):
    assert_allclose(vuma.read_model(MODELS / f"{file}.csv").likelihood, model.likelihood)


@pytest.mark.parametrize("parameters", [(0.5, 0.1, 0), (0, 0.3, 0.1)])
def test_impossible_parameters_are_refused(parameters):
    with pytest.raises(vuma.InputError, match="base rate"):
        selection_task(*parameters)
