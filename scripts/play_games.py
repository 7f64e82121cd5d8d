from vuma.files.arrays import write_arrays
from vuma.files.spaces import read_space
from vuma.pipeline.job import run_job
from vuma.studies.sparse.games import play
from vuma.studies.sparse.variants import variants

with run_job(snakemake) as job:
    study, start, stop = job.settings, int(job.wildcards.start), int(job.wildcards.stop)
    space = study["space"] and read_space(study["space"], study["ignore"])
    played = variants(study["variants"], space, study["shuffle_seed"])
    tallies = (play(*variant, stop - start, study["seed"], start) for variant in played)
    write_arrays(tallies, job.output.tallies)
