from vuma.files.models import write_model
from vuma.files.payoffs import read_payoffs
from vuma.files.results import write_table
from vuma.pipeline.job import run_job
from vuma.studies.design.constraints import Constraints
from vuma.studies.design.optimise import optimise
from vuma.studies.design.story import Story

with run_job(snakemake) as job:
    constraints, story = Constraints(**job.settings["constraints"]), Story(**job.settings["names"])
    kinds, _, _ = story.names(constraints.questions, constraints.hypotheses, constraints.answers)
    payoffs = job.settings["payoffs"] and read_payoffs(job.settings["payoffs"], kinds)
    design = optimise(
        constraints=constraints, story=story, payoffs=payoffs, **job.settings["search"]
    )
    write_model(design.model, job.output.model)
    write_table(design.separation, job.output.separation)
    write_table(design.predictions, job.output.predictions)
