from dataclasses import replace
from pathlib import Path
from typing import TypedDict

from vuma.files.models import read_model, write_model
from vuma.files.payoffs import read_payoffs
from vuma.files.spaces import read_space
from vuma.pipeline.job import run_job
from vuma.studies.tasks import covariation, selection_task


class Settings(TypedDict):
    file: Path | None
    selection_task: dict[str, float] | None
    covariation: dict[str, float] | None
    space: Path | None
    ignore: list[str]
    payoffs: Path | None


with run_job(Settings) as job:
    source = job.settings
    if source["file"]:
        model = read_model(source["file"], source["payoffs"])
    else:
        if source["space"]:
            model = read_space(source["space"], source["ignore"]).model()
        elif source["selection_task"]:
            model = selection_task(**source["selection_task"])
        elif source["covariation"]:
            model = covariation(**source["covariation"])
        if source["payoffs"]:
            model = replace(model, payoffs=read_payoffs(source["payoffs"], model.hypotheses))
    write_model(model, job.output.model)
