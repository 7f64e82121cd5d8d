from vuma.files.models import read_model
from vuma.files.results import write_table
from vuma.pipeline.job import run_job
from vuma.studies.design.comparison import compare_models

with run_job(snakemake) as job:
    models = {
        name: (read_model(model["file"]), model["norms"])
        for name, model in job.settings["models"].items()
    }
    seed, reference_trials = job.settings["seed"], job.settings["reference_trials"]
    tables = compare_models(models, seed, reference_trials, **job.settings["plan"])
    for name, table in tables.items():
        write_table(table, getattr(job.output, name))
