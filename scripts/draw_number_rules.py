from vuma.figures.number_rules import draw_rules
from vuma.figures.style import save_figures
from vuma.files.results import read_result
from vuma.pipeline.job import run_job

with (
    run_job(snakemake) as job,
    save_figures(job.results / "figures", **job.settings["figures"]) as save,
):
    for name, listing in job.settings["listings"].items():
        rules = read_result(listing["rules"])
        save(f"number_rules_{name}", draw_rules(rules, *listing["range"], listing["threshold"]))
