from pathlib import Path
from typing import TypedDict

from vuma.files.model_sets import read_named
from vuma.files.results import write_table
from vuma.files.stimuli import write_sheets
from vuma.pipeline.job import run_job
from vuma.studies.design.materials import booklets, key, response_sheet, training_list
from vuma.studies.design.story import Story


class Cover(TypedDict):
    place: str
    creatures: str


class Settings(TypedDict):
    models: dict[str, Path]
    response: str
    seed: int
    story: Cover
    format: str
    sheets: int | None
    training_trials: int


with run_job(Settings) as job:
    wanted = job.settings
    models = read_named(wanted["models"])
    sheets = booklets(models, wanted["sheets"])
    write_sheets(
        sheets,
        Story(**wanted["story"]),
        job.output.sheets,
        frequencies=wanted["format"] == "frequencies",
        choice=wanted["response"] == "choice",
    )
    write_table(key(sheets), job.output.key)
    write_table(response_sheet(next(iter(models.values())), sheets), job.output.responses)
    trials = training_list(models, wanted["training_trials"], wanted["seed"])
    write_table(trials, job.output.training)
