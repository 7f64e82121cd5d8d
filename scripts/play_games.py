from pathlib import Path
from typing import Any, TypedDict

from vuma.files.arrays import write_arrays
from vuma.files.spaces import read_space
from vuma.pipeline.job import run_job
from vuma.studies.sparse.games import tally_games
from vuma.studies.sparse.variants import variants


class Settings(TypedDict):
    seed: int
    space: Path | None
    ignore: list[str]
    variants: list[dict[str, Any]]
    shuffle_seed: int | None


with run_job(Settings) as job:
    study, start, stop = job.settings, int(job.wildcards.start), int(job.wildcards.stop)
    space = read_space(study["space"], study["ignore"]) if study["space"] else None
    played = variants(study["variants"], space, study["shuffle_seed"])
    tallies = (tally_games(*variant, stop - start, study["seed"], start) for variant in played)
    write_arrays(tallies, job.output.tallies)
