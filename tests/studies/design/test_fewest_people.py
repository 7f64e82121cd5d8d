from itertools import permutations

import numpy as np
import pandas as pd
import pytest

from vuma.behaviour.noise_models import noise_models
from vuma.files.responses import read_responses
from vuma.files.results import write_table
from vuma.norms.catalogue import resolve
from vuma.scoring import usefulness_in
from vuma.studies.design.constraints import Constraints
from vuma.studies.design.fewest_people import FewestPeople
from vuma.studies.design.materials import booklets, key, response_sheet, training_list
from vuma.studies.design.optimise import optimise
from vuma.studies.design.power import power
from vuma.studies.participants.analysis import analyse
from vuma.ties import ranks

FIVE = ["diagnosticity", "log_diagnosticity", "information_gain", "probability_gain", "impact"]
QUICK = {"objective": "power", "searches": 1, "sweeps": 10, "reference_trials": 2_000}


@pytest.fixture(scope="module")
def models():
    return optimise(FIVE, Constraints(environments=3), 1, name="next", **QUICK).models


def test_twenty_people_find_any_of_five_norms_under_either_noise_model(models):
    plan = {"noise": [0.3], "participants": [20], "simulations": 20}
    assert power(models, FIVE, 2, **plan).needed == 20


@pytest.mark.parametrize("choices", [False, True])
def test_the_stand_in_expects_the_responses_that_the_noise_models_give(models, choices):
    stimuli = [usefulness_in(model, FIVE) for model in models.values()]
    merits, (first, second) = np.stack(stimuli, 2)[0][..., None], np.triu_indices(4, 1)
    aim = FewestPeople(resolve(FIVE), {}, 4, choices, 0.3)
    points = aim.points(merits, aim.terms(merits[:, :, first], merits[:, :, second]))
    rankings = np.array(list(permutations([1.0, 2, 3, 4])))
    for noise, found in zip(noise_models("both", stimuli, [0.3]), points, strict=True):
        for e, usefulness in enumerate(stimuli):
            chance = np.exp(noise.log_rankings(usefulness[0], rankings))[..., 0].T
            if choices:
                expected = 2 * np.sqrt(chance @ (rankings == 1)) - 1
            else:
                expected = np.arcsin(chance @ np.sign(rankings[:, second] - rankings[:, first]))
            assert found[:, e, :, 0] == pytest.approx(expected, abs=0.03)


def test_norms_that_no_design_tells_apart_get_their_reason_and_the_rest_are_served():
    norms = ["information_gain", "kl_distance", "probability_of_certainty", "sharma_mittal(2, 9)"]
    design = optimise([*norms, "any_informative"], Constraints(environments=2), 1, **QUICK)
    assert "expected KL distance" in design.separation.reason[0]
    predicted = design.predictions.groupby("norm")["rank"].agg(tuple)
    assert predicted.nunique() == 4


def test_a_norm_without_a_scale_has_its_pairs_in_the_table_too():
    norms = ["any_informative", "impact"]
    assert optimise(norms, **QUICK).finding.endswith("that tells them apart.")
    useless = optimise(norms, Constraints(likelihood=(0.5, 0.5)), **QUICK)
    assert "any_informative tied on all the questions" in useless.finding


def test_booklets_rotate_the_environments_against_the_questions(models):
    sheets = booklets(models, 36)
    assert [sheet.number for sheet in sheets] == list(range(1, 109))
    opening = pd.Series([(sheet.model, sheet.questions[0]) for sheet in sheets[::3]])
    assert opening.value_counts().tolist() == [3] * 12
    assert set(pd.Series([(s.booklet, s.model) for s in sheets]).value_counts()) == {1}
    assert training_list(models, 10, 1).model.value_counts().to_dict() == dict.fromkeys(models, 10)


@pytest.mark.parametrize("response", ["rank", "choice"])
def test_the_norm_that_readers_of_booklets_follow_is_recovered(tmp_path, response):
    limits = Constraints(3, environments=2)
    models = optimise(FIVE[2:], limits, 1, response=response, **QUICK).models
    sheets = booklets(models, 14)
    typed = response_sheet(models["design_1"], sheets)
    for row, sheet in enumerate(sheets):
        given = ranks(usefulness_in(sheet.shown, "impact")[0, 0])
        ticks = np.where(np.arange(3) == given.argmin(), 1, None)
        typed.loc[row, list(sheet.shown.questions)] = given if response == "rank" else ticks
    typed.to_csv(tmp_path / "responses.csv", index=False)
    write_table(key(sheets), tmp_path / "key.csv")
    responses = read_responses(
        tmp_path / "responses.csv", models, response, key=tmp_path / "key.csv"
    )
    assert (len(responses.participants), len(responses.trials)) == (14, 28)
    assert analyse(responses, models, FIVE[2:]).norms.query("winner").norm.tolist() == ["impact"]
