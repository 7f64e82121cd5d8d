from pathlib import Path
from typing import Any, TypedDict

from vuma.files.model_sets import read_named
from vuma.files.results import write_table
from vuma.pipeline.job import run_job
from vuma.studies.design.comparison import assess


class Settings(TypedDict):
    models: dict[str, Path]
    plan: dict[str, Any]


with run_job(Settings) as job:
    models = read_named(job.settings["models"])
    for name, table in assess(job.wildcards.model, models, **job.settings["plan"]).items():
        write_table(table, getattr(job.output, name))
