from typing import Any, TypedDict

from vuma.files.arrays import write_arrays
from vuma.norms.catalogue import resolve
from vuma.pipeline.job import run_job
from vuma.studies.environments.generate import random_environments
from vuma.studies.environments.score import score_environments
from vuma.studies.environments.tally import tally_environments


class Trials(TypedDict):
    seed: int
    start: int
    stop: int
    kinds: list[dict[str, Any]]


class Counting(TypedDict):
    kinds: int
    extreme: float


class Settings(TypedDict):
    trials: Trials
    norms: list[str]
    counting: Counting


with run_job(Settings) as job:
    norms = resolve(job.settings["norms"])
    blocks = random_environments(**job.settings["trials"])
    scored = ((block, score_environments(block, norms)) for block in blocks)
    write_arrays([tally_environments(scored, **job.settings["counting"])], job.output.tally)
