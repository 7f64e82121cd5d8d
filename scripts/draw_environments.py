from pathlib import Path
from typing import TypedDict

from vuma.figures.environments import draw_pairs, draw_sweep
from vuma.figures.style import save_figures
from vuma.files.results import read_result
from vuma.pipeline.job import Drawing, run_job


class Study(TypedDict):
    sweeps: list[str]
    agreement: Path
    any: Path


class Settings(Drawing):
    studies: dict[str, Study]


with (
    run_job(Settings) as job,
    save_figures(job.results / "figures", **job.settings["figures"]) as save,
):
    for name, study in job.settings["studies"].items():
        save(f"environments_{name}_pairs", draw_pairs(read_result(study["agreement"]), name))
        if study["sweeps"]:
            save(
                f"environments_{name}_sweep", draw_sweep(read_result(study["any"]), study["sweeps"])
            )
