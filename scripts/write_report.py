from typing import Any, TypedDict

from vuma.files.results import read_result
from vuma.pipeline.job import run_job
from vuma.report.page import page
from vuma.report.run import Run
from vuma.report.sections.stages import sections


class Settings(TypedDict):
    run: dict[str, Any]
    page: dict[str, Any]


with run_job(Settings) as job:
    stages = sections(Run(**job.settings["run"]))
    html = page(stages, read_result(job.input.replication), **job.settings["page"])
    job.output.page.write_bytes(html.encode())
