from pathlib import Path
from typing import TypedDict

from vuma.figures.number_rules import draw_rules
from vuma.figures.style import save_figures
from vuma.files.results import read_result
from vuma.pipeline.job import Drawing, run_job


class Listing(TypedDict):
    rules: Path
    range: list[int]
    threshold: float


class Settings(Drawing):
    listings: dict[str, Listing]


with (
    run_job(Settings) as job,
    save_figures(job.results / "figures", **job.settings["figures"]) as save,
):
    for name, listing in job.settings["listings"].items():
        rules = read_result(listing["rules"])
        first, last = listing["range"]
        save(f"number_rules_{name}", draw_rules(rules, first, last, listing["threshold"]))
