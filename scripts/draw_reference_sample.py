from vuma.files.arrays import write_arrays
from vuma.pipeline.job import run_job
from vuma.studies.preference import reference_sample

with run_job(snakemake) as job:
    write_arrays(reference_sample(**job.settings), job.output.sample)
