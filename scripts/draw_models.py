from pathlib import Path

from vuma.figures.models import draw_ranks
from vuma.figures.style import save_figures
from vuma.files.results import read_result
from vuma.pipeline.job import Drawing, run_job


class Settings(Drawing):
    scores: dict[str, Path]


with (
    run_job(Settings) as job,
    save_figures(job.results / "figures", **job.settings["figures"]) as save,
):
    save("models", draw_ranks({name: read_result(f) for name, f in job.settings["scores"].items()}))
