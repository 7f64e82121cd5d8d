from vuma.figures.participants import draw_entropy_map, draw_fit, draw_means, draw_norms
from vuma.figures.style import save_figures
from vuma.files.results import read_result
from vuma.pipeline.job import run_job

with (
    run_job(snakemake) as job,
    save_figures(job.results / "figures", **job.settings["figures"]) as save,
):
    for name, files in job.settings["studies"].items():
        tables = {table: read_result(file) for table, file in files.items()}
        summary = tables["summary"].iloc[0]
        if summary.averaged:
            figure = draw_means(tables["questions"], tables["norms"], summary.response, name)
        else:
            figure = draw_norms(tables["norms"], tables["groups"], summary, name)
            save(f"participants_{name}_fit", draw_fit(tables["fit"], summary, name))
        save(f"participants_{name}_norms", figure)
        save(f"participants_{name}_sharma_mittal", draw_entropy_map(tables["sharma_mittal"], name))
