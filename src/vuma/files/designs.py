"""A design from a job's settings, which may name a file of payoffs."""

from pathlib import Path
from typing import Any, TypedDict

from vuma.files.payoffs import read_payoffs
from vuma.studies.design.constraints import Constraints
from vuma.studies.design.optimise import Design, optimise
from vuma.studies.design.story import Story


class DesignSettings(TypedDict):
    constraints: dict[str, Any]
    names: dict[str, Any]
    payoffs: Path | None
    search: dict[str, Any]


def design_from(settings: DesignSettings) -> Design:
    constraints, story = Constraints(**settings["constraints"]), Story(**settings["names"])
    kinds, _, _ = story.names(constraints.questions, constraints.hypotheses, constraints.answers)
    payoffs = read_payoffs(settings["payoffs"], kinds) if settings["payoffs"] else None
    return optimise(constraints=constraints, story=story, payoffs=payoffs, **settings["search"])
