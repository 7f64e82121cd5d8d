from pathlib import Path
from typing import TypedDict

from vuma.files.models import read_model
from vuma.files.results import write_table
from vuma.norms.catalogue import resolve
from vuma.pipeline.job import run_job
from vuma.studies.models import answer_columns, question_columns


class Settings(TypedDict):
    model: Path
    norms: list[str]


with run_job(Settings) as job:
    model = read_model(job.settings["model"])
    norms = resolve(job.settings["norms"], [model])
    if model.payoffs and all(norm.name != "utility_gain" for norm in norms):
        norms += resolve("utility_gain")
    write_table(question_columns(model, norms), job.output.questions)
    write_table(answer_columns(model, norms), job.output.answers)
