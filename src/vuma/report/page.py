"""The report: one page that holds its figures and its style, and runs no script."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd
import yaml
from jinja2 import Environment, PackageLoader, StrictUndefined

from vuma.report.embedding import embed
from vuma.report.glossary import Glossary
from vuma.report.opening import headlines, introduction
from vuma.report.references import cited
from vuma.report.replication.summary import summarise
from vuma.report.run import Run
from vuma.report.sections.section import Picture
from vuma.report.sections.stages import sections
from vuma.report.tables import Cell, ReportTable

SHOWN_ROWS = 40
LONG_WORD = 16  # characters, beyond which a text in a table may break anywhere

_MANY = 6  # studies, beyond which each is folded under its finding


def page(
    run: Run,
    replication: pd.DataFrame,
    figures: Mapping[str, Mapping[str, Path]],
    config: Mapping[str, Any],
    versions: Mapping[str, str],
    dpi: int,
    title: str | None = None,
    note: str | None = None,
) -> str:
    """The report's HTML. `figures` has the `image`, `pdf` and `caption` file of each, by name."""
    stages, replicated = sections(run), summarise(replication)
    pictures: list[Picture] = []
    for stage in stages:
        pictures += [*stage.figures, *(p for study in stage.studies for p in study.figures)]
    embedded = embed(run, pictures, figures, dpi)
    environment = Environment(
        loader=PackageLoader("vuma.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template("report.html").render(
        title=title or "Choosing questions",
        note=note,
        introduction=introduction(stages, replicated),
        headlines=headlines(stages),
        stages=stages,
        folding=sum(len(stage.studies) for stage in stages) > _MANY,
        replication=replicated,
        figures=embedded,
        numbers={name: number for number, name in enumerate(embedded, 1)},
        glossary=Glossary(),
        cited=cited,
        narrowest=_narrowest,
        shown_rows=SHOWN_ROWS,
        long_word=LONG_WORD,
        seed=config["seed"],
        config=yaml.safe_dump(
            dict(config), default_flow_style=None, sort_keys=False, allow_unicode=True, width=96
        ),
        versions=versions,
    )


def _narrowest(table: ReportTable, rows: list[tuple[Cell, ...]]) -> int:
    """The characters across a table whose headers and long texts wrap, with two between columns."""
    headers = [max(c.header.split(), key=len, default="") for c in table.columns]
    texts = zip(headers, *([cell.text for cell in row] for row in rows), strict=True)
    return sum(2 + min(max(map(len, column)), LONG_WORD) for column in texts)
