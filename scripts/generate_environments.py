from typing import Any, TypedDict

from vuma.files.arrays import write_arrays
from vuma.pipeline.job import run_job
from vuma.studies.environments.generate import random_environments


class Settings(TypedDict):
    seed: int
    start: int
    stop: int
    kinds: list[dict[str, Any]]


with run_job(Settings) as job:
    write_arrays(random_environments(**job.settings), job.output.environments)
