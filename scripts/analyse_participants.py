from pathlib import Path
from typing import Any, TypedDict

from vuma.files.participant_study import analyse_files
from vuma.files.results import write_table
from vuma.pipeline.job import run_job


class Settings(TypedDict):
    models: dict[str, Path]
    own_models: dict[str, Any] | None
    questions: list[str] | None
    reading: dict[str, Any]
    predictions: Path | None
    unreported: dict[str, Any] | None
    heat_map: dict[str, list[float]]
    analysis: dict[str, Any]
    base_rates: dict[str, float] | None
    norms: list[str]
    seed: int


with run_job(Settings) as job:
    for name, table in analyse_files(**job.settings).items():
        write_table(table, getattr(job.output, name))
