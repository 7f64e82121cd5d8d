import logging
from pathlib import Path
from typing import Any, TypedDict, final

import pandas as pd

from vuma.files.models import read_model
from vuma.files.plans import read_costs, read_joint
from vuma.files.results import write_table
from vuma.files.spaces import read_space
from vuma.pipeline.job import run_job
from vuma.studies.planning.compare import plan_model, plan_space
from vuma.studies.planning.progress import Progress, log
from vuma.studies.planning.shortfall import plan_random_spaces


@final
class OfSpace(TypedDict):
    space: Path
    ignore: list[str]
    costs: Path | None


@final
class OfModel(TypedDict):
    model: Path
    joint: Path | None
    goals: list[dict[str, Any]]


@final
class OfRandomSpaces(TypedDict):
    random: list[dict[str, Any]]


class Search(TypedDict):
    norms: list[str]
    max_nodes: int


class Settings(TypedDict):
    study: OfSpace | OfModel | OfRandomSpaces
    search: Search


with run_job(Settings) as job:
    log.addHandler(logging.StreamHandler())  # on the terminal too
    study, search = job.settings["study"], job.settings["search"]
    if "space" in study:
        space = read_space(study["space"], study["ignore"])
        costs = (
            read_costs(study["costs"], space.questions, study["ignore"]) if study["costs"] else None
        )
        plans = [plan_space(space, costs=costs, **search)]
    elif "model" in study:
        model = read_model(study["model"])
        joint = read_joint(study["joint"], model) if study["joint"] else None
        goals = Progress("Goals").over(study["goals"])
        plans = [plan_model(model, joint=joint, **goal, **search) for goal in goals]
    else:
        shapes = Progress("Settings").over(study["random"])
        plans = [plan_random_spaces(**shape, **search) for shape in shapes]
    write_table(pd.concat(plan.summary for plan in plans), job.output.summary)
    write_table(pd.concat(plan.trees for plan in plans), job.output.trees)
