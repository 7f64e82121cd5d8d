from vuma.figures.sparse import draw_curves
from vuma.figures.sparse_sweep import draw_sweep
from vuma.figures.style import save_figures
from vuma.files.results import read_result
from vuma.pipeline.job import run_job

with (
    run_job(snakemake) as job,
    save_figures(job.results / "figures", **job.settings["figures"]) as save,
):
    for name, study in job.settings["studies"].items():
        draw = draw_sweep if study["figure"] == "sweep" else draw_curves
        save(f"sparse_{name}_{study['figure']}", draw(*map(read_result, study["tables"])))
