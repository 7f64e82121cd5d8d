from vuma.files.arrays import write_arrays
from vuma.norms.catalogue import resolve
from vuma.pipeline.job import run_job
from vuma.studies.environments.generate import random_environments
from vuma.studies.environments.score import score_environments
from vuma.studies.environments.tally import tally_environments

with run_job(snakemake) as job:
    norms = resolve(job.settings["norms"])
    blocks = random_environments(**job.settings["trials"])
    scored = ((block, score_environments(block, norms)) for block in blocks)
    write_arrays([tally_environments(scored, **job.settings["counting"])], job.output.tally)
