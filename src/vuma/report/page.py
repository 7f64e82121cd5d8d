"""The report: one page that holds its figures and its style, and runs no script."""

import base64
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
import yaml
from jinja2 import Environment, PackageLoader, StrictUndefined

from vuma.report.replication.summary import summarise
from vuma.report.sections.section import Section

SHOWN_ROWS = 40


def page(
    sections: Sequence[Section],
    replication: pd.DataFrame,
    figures: Mapping[str, Mapping[str, Path]],
    config: Mapping[str, Any],
    versions: Mapping[str, str],
    dpi: int,
) -> str:
    """The report's HTML. `figures` has the `image` and the `caption` file of each, by name."""
    environment = Environment(
        loader=PackageLoader("vuma.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template("report.html").render(
        sections=sections,
        replication=summarise(replication),
        figures={name: _figure(**files, dpi=dpi) for name, files in figures.items()},
        shown_rows=SHOWN_ROWS,
        seed=config["seed"],
        config=yaml.safe_dump(
            dict(config), default_flow_style=None, sort_keys=False, allow_unicode=True, width=96
        ),
        versions=versions,
    )


def _figure(image: Path, caption: Path, dpi: int) -> dict[str, object]:
    png = image.read_bytes()
    return {
        "data": base64.b64encode(png).decode(),
        "inches": round(int.from_bytes(png[16:20]) / dpi, 2),  # a PNG states its width here
        "caption": caption.read_text(encoding="utf-8").strip(),
    }
