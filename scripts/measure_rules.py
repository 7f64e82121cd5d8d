from pathlib import Path
from typing import TypedDict

from vuma.files.results import write_table
from vuma.files.rule_lists import read_rule_list
from vuma.pipeline.job import run_job
from vuma.studies.number_rules.listings import rule_table, summary


class Settings(TypedDict):
    file: Path
    range: list[int]
    min_count: int
    threshold: float


with run_job(Settings) as job:
    listing = read_rule_list(job.settings["file"])
    first, last = job.settings["range"]
    rules = rule_table(listing, first, last, job.settings["min_count"])
    write_table(rules, job.output.rules)
    write_table(summary(rules, job.settings["threshold"], listing.participants), job.output.summary)
