from pathlib import Path

from vuma.figures.designs import draw_curves, draw_design, draw_recovery, draw_separations
from vuma.figures.style import save_figures
from vuma.files.results import read_result
from vuma.pipeline.job import Drawing, run_job


class Settings(Drawing):
    designs: dict[str, dict[str, Path]]
    power: dict[str, dict[str, Path]]


with (
    run_job(Settings) as job,
    save_figures(job.results / "figures", **job.settings["figures"]) as save,
):
    for name, tables in job.settings["designs"].items():
        predictions, separation = map(read_result, (tables["predictions"], tables["separation"]))
        save(f"designs_{name}", draw_design(predictions, separation))
    for name, tables in job.settings["power"].items():
        save(f"power_{name}_separation", draw_separations(read_result(tables["separation"])))
        save(f"power_{name}_curves", draw_curves(read_result(tables["curves"])))
        save(f"power_{name}_recovery", draw_recovery(read_result(tables["recovery"])))
