from typing import TypedDict

from vuma.files.arrays import read_arrays, write_arrays
from vuma.pipeline.job import run_job
from vuma.studies.environments.tally import tally_environments


class Settings(TypedDict):
    kinds: int
    extreme: float


with run_job(Settings) as job:
    scored = zip(read_arrays(job.input.environments), read_arrays(job.input.merits), strict=True)
    write_arrays([tally_environments(scored, **job.settings)], job.output.tally)
