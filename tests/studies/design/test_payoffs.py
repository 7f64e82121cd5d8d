import pytest

import vuma
from vuma import Payoffs
from vuma.files.stimuli import write_sheets
from vuma.studies.design.constraints import Constraints
from vuma.studies.design.materials import counterbalance
from vuma.studies.design.optimise import optimise
from vuma.studies.design.separation import separations
from vuma.studies.design.story import Story

NORMS = ["utility_gain", "probability_gain"]
PAYOFFS = Payoffs(("say Glom", "say fizo"), [[1, -9], [0, 1]])
QUICK = {"seed": 1, "searches": 1, "sweeps": 15, "reference_trials": 2000}


@pytest.fixture(scope="module")
def design():
    return optimise(NORMS, Constraints(questions=2), payoffs=PAYOFFS, **QUICK)


def test_a_design_sets_the_payoffs_against_probability_gain(design):
    assert design.score > 60
    assert vuma.score(design.model, NORMS).idxmax().nunique() == 2
    assert separations({"m": design.model}, NORMS, 1, 2000).separation.tolist() == [design.score]


def test_a_design_without_payoffs_cannot_compare_utility_gain():
    with pytest.raises(vuma.InputError, match="needs a model with payoffs"):
        optimise(NORMS, Constraints(), **QUICK)


def test_on_every_sheet_a_decision_pays_the_same_for_a_kind_of_the_same_name(design):
    original = vuma.score(design.model).utility_gain
    sheets = counterbalance(design.model)
    assert {sheet.shown.hypotheses[0] for sheet in sheets} == {"glom", "fizo"}
    for sheet in sheets:
        shown = sheet.shown.payoffs
        assert shown.decisions == PAYOFFS.decisions
        by_name = dict(zip(sheet.shown.hypotheses, shown.values.T.tolist(), strict=True))
        assert by_name == {"glom": [1, 0], "fizo": [-9, 1]}
        expected = original[list(sheet.questions)].tolist()
        assert vuma.score(sheet.shown).utility_gain.tolist() == pytest.approx(expected)


def test_the_sheets_state_the_payoffs(design, tmp_path):
    write_sheets(counterbalance(design.model, 1), Story(), tmp_path / "sheets.html")
    assert "say Glom</th><td>1</td><td>\u22129</td>" in (tmp_path / "sheets.html").read_text(
        "utf-8"
    )


def test_a_design_knows_which_of_the_storys_answers_is_yes():
    norms, story = ["positive_test", "impact"], Story(answers=["no", "yes"])
    design = optimise(norms, Constraints(questions=2), story=story, **QUICK)
    assert design.score > 80
    assert vuma.score(design.model, norms).idxmax().nunique() == 2
