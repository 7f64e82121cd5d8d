from typing import Any, TypedDict

from vuma.files.results import read_result
from vuma.pipeline.job import run_job
from vuma.report.page import page
from vuma.report.run import Run


class Settings(TypedDict):
    run: dict[str, Any]
    page: dict[str, Any]


with run_job(Settings) as job:
    run, replication = Run(**job.settings["run"]), read_result(job.input.replication)
    html = page(run, replication, **job.settings["page"])
    job.output.page.write_bytes(html.encode())
