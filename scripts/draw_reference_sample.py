from typing import TypedDict

from vuma.files.arrays import write_arrays
from vuma.pipeline.job import run_job
from vuma.studies.preference import reference_sample


class Settings(TypedDict):
    seed: int
    trials: int


with run_job(Settings) as job:
    write_arrays(reference_sample(**job.settings), job.output.sample)
