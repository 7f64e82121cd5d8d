"""A design from a job's settings, which may name a file of payoffs."""

from collections.abc import Mapping
from typing import Any

from vuma.files.payoffs import read_payoffs
from vuma.studies.design.constraints import Constraints
from vuma.studies.design.optimise import Design, optimise
from vuma.studies.design.story import Story


def design_from(settings: Mapping[str, Any]) -> Design:
    constraints, story = Constraints(**settings["constraints"]), Story(**settings["names"])
    kinds, _, _ = story.names(constraints.questions, constraints.hypotheses, constraints.answers)
    payoffs = settings["payoffs"] and read_payoffs(settings["payoffs"], kinds)
    return optimise(constraints=constraints, story=story, payoffs=payoffs, **settings["search"])
