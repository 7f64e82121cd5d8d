from typing import TypedDict

from vuma.files.arrays import read_arrays, write_arrays
from vuma.pipeline.job import run_job
from vuma.studies.limiting_cases import limiting_cases
from vuma.studies.preference import scales_of


class Settings(TypedDict):
    norms: list[str]
    priors: list[float]
    margin: float


with run_job(Settings) as job:
    scales = scales_of(job.settings["norms"], *read_arrays(job.input.sample))
    priors, margin = job.settings["priors"], job.settings["margin"]
    found = [limiting_cases(scales, priors, margin)] if len(scales) == 2 else []
    write_arrays(found, job.output.features)
