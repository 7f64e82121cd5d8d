from pathlib import Path
from typing import Any, TypedDict

from vuma.files.results import write_table
from vuma.pipeline.job import run_job
from vuma.report.replication.published import read_explanations, read_published
from vuma.report.replication.table import replicate
from vuma.report.run import Run


class Settings(TypedDict):
    published: Path
    run: dict[str, Any]


with run_job(Settings) as job:
    folder = job.settings["published"]
    rows = replicate(Run(**job.settings["run"]), read_published(folder), read_explanations(folder))
    write_table(rows, job.output.table)
