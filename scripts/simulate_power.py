from vuma.files.model_sets import read_named
from vuma.files.results import write_table
from vuma.pipeline.job import run_job
from vuma.studies.design.comparison import assess

with run_job(snakemake) as job:
    models = read_named(job.settings["models"])
    for name, table in assess(job.wildcards.model, models, **job.settings["plan"]).items():
        write_table(table, getattr(job.output, name))
