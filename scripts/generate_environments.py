from vuma.files.arrays import write_arrays
from vuma.pipeline.job import run_job
from vuma.studies.environments.generate import random_environments

with run_job(snakemake) as job:
    write_arrays(random_environments(**job.settings), job.output.environments)
