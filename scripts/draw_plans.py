from pathlib import Path
from typing import TypedDict

from vuma.figures.plans import draw_summary
from vuma.figures.style import save_figures
from vuma.figures.trees import draw_trees
from vuma.files.results import read_result
from vuma.pipeline.job import Drawing, run_job


class Study(TypedDict):
    summary: Path
    trees: Path | None
    pictures: list[str]
    levels: int


class Settings(Drawing):
    studies: dict[str, Study]


with (
    run_job(Settings) as job,
    save_figures(job.results / "figures", **job.settings["figures"]) as save,
):
    for name, study in job.settings["studies"].items():
        summary = read_result(study["summary"])
        save(f"plans_{name}_summary", draw_summary(summary, name))
        if study["trees"]:
            figures = draw_trees(summary, read_result(study["trees"]), name, study["levels"])
            for picture, figure in zip(study["pictures"], figures, strict=True):
                save(picture, figure)
