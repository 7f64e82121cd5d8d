from vuma.files.models import write_model
from vuma.pipeline.job import run_job
from vuma.studies.tasks import covariation, selection_task

with run_job(snakemake) as job:
    if parameters := job.settings["selection_task"]:
        write_model(selection_task(**parameters), job.output.model)
    else:
        write_model(covariation(**job.settings["covariation"]), job.output.model)
