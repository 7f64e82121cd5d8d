from typing import Any

from vuma.pipeline.job import run_job
from vuma.report.manuscript import write_tables
from vuma.report.run import Run
from vuma.report.sections.stages import sections

with run_job(dict[str, Any]) as job:
    write_tables(sections(Run(**job.settings)), job.output.tables)
