from pathlib import Path
from typing import TypedDict

from vuma.files.arrays import read_arrays
from vuma.files.results import write_table
from vuma.pipeline.job import run_job
from vuma.studies.limiting_cases import case_columns, scale_columns
from vuma.studies.preference import scales_of


class Settings(TypedDict):
    norms: list[str]
    priors: list[float]
    parts: list[Path]


with run_job(Settings) as job:
    scales = scales_of(job.settings["norms"], *read_arrays(job.input.sample))
    found = [features for part in job.settings["parts"] for features in read_arrays(part)]
    write_table(case_columns(scales, job.settings["priors"], found), job.output.cases)
    write_table(scale_columns(scales), job.output.scales)
