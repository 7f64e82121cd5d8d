from functools import reduce
from operator import add
from pathlib import Path
from typing import Any, TypedDict

from vuma.files.arrays import read_arrays
from vuma.files.results import write_table
from vuma.norms.names import norm_name
from vuma.pipeline.job import run_job
from vuma.studies.environments.tables import agreement_tables


class Settings(TypedDict):
    tallies: list[Path]
    trials: int
    kinds: list[dict[str, Any]]
    norms: list[str]


with run_job(Settings) as job:
    counts = reduce(add, (tally for file in job.settings["tallies"] for tally in read_arrays(file)))
    norms = list(map(norm_name, job.settings["norms"]))
    pairs, any_pair = agreement_tables(counts, job.settings["trials"], job.settings["kinds"], norms)
    write_table(pairs, job.output.agreement)
    write_table(any_pair, job.output.any_disagreement)
