from pathlib import Path
from typing import TypedDict

from vuma.figures.studies import draw_study
from vuma.figures.style import save_figures
from vuma.files.results import read_result
from vuma.pipeline.job import Drawing, run_job


class Study(TypedDict):
    simulated: bool
    figures: list[str]
    tables: dict[str, Path]


class Settings(Drawing):
    studies: dict[str, Study]


with (
    run_job(Settings) as job,
    save_figures(job.results / "figures", **job.settings["figures"]) as save,
):
    for name, study in job.settings["studies"].items():
        tables = {table: read_result(file) for table, file in study["tables"].items()}
        for figure in study["figures"]:
            save(
                f"participants_{name}_{figure}",
                draw_study(tables, figure, name, study["simulated"]),
            )
