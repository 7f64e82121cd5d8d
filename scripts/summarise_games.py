from pathlib import Path
from typing import Any, TypedDict

from vuma.files.arrays import read_arrays
from vuma.files.results import write_table
from vuma.files.spaces import read_space
from vuma.pipeline.job import run_job
from vuma.studies.sparse.summaries import inseparable, study_tables
from vuma.studies.sparse.variants import variants


class Settings(TypedDict):
    tallies: list[Path]
    space: Path | None
    ignore: list[str]
    variants: list[dict[str, Any]]
    shuffle_seed: int | None


with run_job(Settings) as job:
    study = job.settings
    space = read_space(study["space"], study["ignore"]) if study["space"] else None
    played = variants(study["variants"], space, study["shuffle_seed"])
    curves, summary = study_tables(played, map(read_arrays, study["tallies"]))
    write_table(curves, job.output.curves)
    write_table(summary, job.output.summary)
    write_table(inseparable(played[0].space), job.output.inseparable)
