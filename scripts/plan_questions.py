import logging

import pandas as pd

from vuma.files.models import read_model
from vuma.files.plans import read_costs, read_joint
from vuma.files.results import write_table
from vuma.files.spaces import read_space
from vuma.pipeline.job import run_job
from vuma.studies.planning.compare import plan_model, plan_space
from vuma.studies.planning.progress import Progress, log
from vuma.studies.planning.shortfall import plan_random_spaces

with run_job(snakemake) as job:
    log.addHandler(logging.StreamHandler())  # on the terminal too
    study, search = job.settings["study"], job.settings["search"]
    if "space" in study:
        space = read_space(study["space"], study["ignore"])
        costs = study["costs"] and read_costs(study["costs"], space.questions, study["ignore"])
        plans = [plan_space(space, costs=costs, **search)]
    elif "model" in study:
        model = read_model(study["model"])
        joint = study["joint"] and read_joint(study["joint"], model)
        goals = Progress("Goals").over(study["goals"])
        plans = [plan_model(model, joint=joint, **goal, **search) for goal in goals]
    else:
        shapes = Progress("Settings").over(study["random"])
        plans = [plan_random_spaces(**shape, **search) for shape in shapes]
    write_table(pd.concat(plan.summary for plan in plans), job.output.summary)
    write_table(pd.concat(plan.trees for plan in plans), job.output.trees)
