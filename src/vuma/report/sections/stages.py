"""The sections of a run, in the order of the report."""

from vuma.report.run import Run
from vuma.report.sections import (
    designs,
    environments,
    limiting_cases,
    models,
    number_rules,
    participants,
    plans,
    power,
    sparse,
)
from vuma.report.sections.section import StageReport

STAGES = {
    "models": models.section,
    "environments": environments.section,
    "limiting_cases": limiting_cases.section,
    "sparse": sparse.section,
    "number_rules": number_rules.section,
    "participants": participants.section,
    "designs": designs.section,
    "power": power.section,
    "plans": plans.section,
}


def sections(run: Run) -> list[StageReport]:
    """A section for each stage in `run.config`, which maps a stage to its studies' names."""
    return [section(run) for stage, section in STAGES.items() if stage in run.config]
