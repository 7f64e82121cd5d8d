"""What the report says under each verdict, put in place of that of Nelson's rankings."""

import pytest

from vuma.behaviour.verdict import Outcome
from vuma.report.run import Run
from vuma.report.sections.participants import section

OPENINGS = {
    Outcome.NO_PREDICTION: "No listed norm predicts anything",
    Outcome.NOT_CONVERGED: "There is no verdict",
    Outcome.MISFIT: "The listed norms do not account",
    Outcome.NOISE_MODEL: "No norm leads",
    Outcome.NO_LEADER: "No norm leads",
    Outcome.LEADER: "Among the listed norms, the largest share",
}


@pytest.mark.parametrize("outcome", Outcome)
def test_the_verdict_comes_first_and_only_a_leader_is_followed(default_run, outcome):
    results = default_run.path / "results"
    files = results.glob("participants/vuma_experiment/*.csv")
    config = {"participants": {"vuma_experiment": {"normalise": "none", "blend": None}}}
    run = Run(config, {file.relative_to(results).as_posix(): file for file in files}, {})
    summary = run.table("participants/vuma_experiment/summary")
    summary["verdict"] = outcome.value
    summary["leading_group"] = summary["closest_group"] if outcome == Outcome.LEADER else ""
    (study,) = section(run).studies
    for text in (study.finding, study.paragraphs["Results"][0]):
        assert text.startswith(OPENINGS[outcome])
        assert ("follows information gain" in text) == (outcome == Outcome.LEADER)
