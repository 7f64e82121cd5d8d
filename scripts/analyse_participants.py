from vuma.files.participant_study import analyse_files
from vuma.files.results import write_table
from vuma.pipeline.job import run_job

with run_job(snakemake) as job:
    for name, table in analyse_files(**job.settings).items():
        write_table(table, getattr(job.output, name))
