"""Stimulus sheets, as one page of HTML that prints a sheet to a side."""

from os import PathLike, fspath

import jinja2

from vuma.studies.design.materials import Handout, population
from vuma.studies.design.story import Story


def write_sheets(
    sheets: list[Handout],
    story: Story,
    path: str | PathLike[str],
    *,
    frequencies: bool = False,
    choice: bool = False,
) -> None:
    """Write `sheets` with percentages or natural frequencies, for a ranking or a choice."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("vuma.files"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "percent": _percent,
        "payoff": _payoff,
        "whole": lambda count: f"{round(count):,}",
    }
    template = environment.get_template("sheets.html")
    one_of_each = {sheet.model: sheet.shown for sheet in sheets}
    totals = {name: population(m) if frequencies else None for name, m in one_of_each.items()}
    page = template.stream(sheets=sheets, story=story, totals=totals, choice=choice)
    page.enable_buffering(1_000)
    page.dump(fspath(path))


def _payoff(value: float) -> str:
    return f"{value + 0.0:,.12g}".replace("-", "\N{MINUS SIGN}")


def _percent(probability: float) -> str:
    """Every digit, or two decimals of a fraction such as a third."""
    percent = 100 * probability
    digits = 6 if abs(percent - round(percent, 6)) < 1e-10 else 2
    return f"{percent:.{digits}f}".rstrip("0").rstrip(".") + "%"
