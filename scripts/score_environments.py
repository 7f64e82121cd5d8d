from typing import TypedDict

from vuma.files.arrays import read_arrays, write_arrays
from vuma.norms.catalogue import resolve
from vuma.pipeline.job import run_job
from vuma.studies.environments.score import score_environments


class Settings(TypedDict):
    norms: list[str]


with run_job(Settings) as job:
    norms = resolve(job.settings["norms"])
    blocks = read_arrays(job.input.environments)
    write_arrays((score_environments(block, norms) for block in blocks), job.output.merits)
