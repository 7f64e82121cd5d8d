from vuma.files.models import read_model
from vuma.files.results import write_table
from vuma.pipeline.job import run_job
from vuma.studies.design.comparison import assess

with run_job(snakemake) as job:
    model = read_model(job.settings["model"])
    for name, table in assess(job.wildcards.model, model, **job.settings["plan"]).items():
        write_table(table, getattr(job.output, name))
