from vuma.files.model_sets import read_named
from vuma.files.online.page import write_jatos_study, write_page
from vuma.pipeline.job import run_job

with run_job(snakemake) as job:
    name = job.wildcards.name
    models = read_named({name: job.settings.pop("model")})
    write_page(name, models, job.output.page, **job.settings)
    write_jatos_study(name, job.output.page, job.output.jatos)
