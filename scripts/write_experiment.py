from pathlib import Path
from typing import Any, TypedDict

from vuma.files.model_sets import read_named
from vuma.files.online.page import write_jatos_study, write_page
from vuma.pipeline.job import run_job


class Settings(TypedDict):
    model: Path
    page: dict[str, Any]


with run_job(Settings) as job:
    name = job.wildcards.name
    models = read_named({name: job.settings["model"]})
    write_page(name, models, job.output.page, **job.settings["page"])
    write_jatos_study(name, job.output.page, job.output.jatos)
