from vuma.files.arrays import read_arrays
from vuma.files.results import write_table
from vuma.norms.names import norm_name
from vuma.pipeline.job import run_job
from vuma.studies.environments.tables import agreement_tables

with run_job(snakemake) as job:
    counts = sum(tally for file in job.settings["tallies"] for tally in read_arrays(file))
    norms = list(map(norm_name, job.settings["norms"]))
    pairs, any_pair = agreement_tables(counts, job.settings["trials"], job.settings["kinds"], norms)
    write_table(pairs, job.output.agreement)
    write_table(any_pair, job.output.any_disagreement)
