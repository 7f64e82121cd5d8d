from vuma.files.models import write_model
from vuma.files.results import write_table
from vuma.pipeline.job import run_job
from vuma.studies.design.constraints import Constraints
from vuma.studies.design.optimise import optimise
from vuma.studies.design.story import Story

with run_job(snakemake) as job:
    design = optimise(
        constraints=Constraints(**job.settings["constraints"]),
        story=Story(**job.settings["names"]),
        **job.settings["search"],
    )
    write_model(design.model, job.output.model)
    write_table(design.separation, job.output.separation)
    write_table(design.predictions, job.output.predictions)
