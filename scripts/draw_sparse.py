from pathlib import Path
from typing import TypedDict

from vuma.figures.sparse import draw_curves
from vuma.figures.sparse_sweep import draw_sweep
from vuma.figures.style import save_figures
from vuma.files.results import read_result
from vuma.pipeline.job import Drawing, run_job


class Study(TypedDict):
    figure: str
    tables: list[Path]


class Settings(Drawing):
    studies: dict[str, Study]


with (
    run_job(Settings) as job,
    save_figures(job.results / "figures", **job.settings["figures"]) as save,
):
    for name, study in job.settings["studies"].items():
        draw = draw_sweep if study["figure"] == "sweep" else draw_curves
        save(f"sparse_{name}_{study['figure']}", draw(*map(read_result, study["tables"])))
