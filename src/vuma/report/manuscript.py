"""Tables for a manuscript, as CSV and as LaTeX."""

import logging
import re
from collections.abc import Iterable
from pathlib import Path

from vuma.files.results import rows_as_csv
from vuma.report.sections.section import StageReport
from vuma.report.tables import Cell, Column, ReportTable

MAX_ROWS = 10_000

_ONE_PAGE = 40  # rows
_WRAP = 32  # characters in a column of text

_ESCAPES = str.maketrans(
    {
        **{sign: f"\\{sign}" for sign in "&%$#_{}"},
        # In braces, these join no ligature, and are no argument of the \\ before them.
        **{sign: f"{{{sign}}}" for sign in "[]*`"},
        **dict.fromkeys([*map(chr, range(32)), "\x7f"], " "),
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': "''",
    }
)

log = logging.getLogger(__name__)


def write_tables(sections: Iterable[StageReport], folder: Path) -> None:
    """Write each table as STAGE_STUDY_TABLE.csv and .tex."""
    folder.mkdir(parents=True, exist_ok=True)
    for section in sections:
        for study in section.studies:
            for table in study.tables:
                stem = "_".join(filter(None, (section.stage, study.label.name, table.name)))
                if len(table) > MAX_ROWS:
                    log.warning("Left out: %s has too many rows for a manuscript.", stem)
                    continue
                caption = ": ".join(filter(None, (str(study.label), table.title)))
                (folder / f"{stem}.csv").write_bytes(as_csv(table, study.label.simulated).encode())
                (folder / f"{stem}.tex").write_bytes(as_latex(table, caption).encode())


def as_csv(table: ReportTable, simulated: bool = False) -> str:
    """The table with its numbers rounded, and no text live as a formula.

    It has no caption, so a last column says if its participants are `simulated`.
    """
    header = [column.header for column in table.columns] + ["Data"] * simulated
    rows = ([*map(_csv_value, row), *["simulated"] * simulated] for row in table.rows())
    return rows_as_csv(header, rows)


def as_latex(table: ReportTable, caption: str) -> str:
    """A float that shrinks to the width of the text, or for many rows a longtable."""
    layout = "".join(map(_alignment, table.columns))
    title = rf"\caption{{{escape(caption)}}}"
    head = [r"\toprule", _line(map(_header, table.columns)), r"\midrule"]
    body = [*(_line(map(_latex_value, row)) for row in table.rows()), r"\bottomrule"]
    if len(table) > _ONE_PAGE:
        start = [r"{\small\tabcolsep=3pt", rf"\begin{{longtable}}{{{layout}}}", rf"{title} \\"]
        lines = [*start, *head, r"\endfirsthead", *head, r"\endhead", *body, r"\end{longtable}}"]
    else:
        fit = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
        start = [
            r"\begin{table}",
            r"\centering\small",
            title,
            fit,
            rf"\begin{{tabular}}{{{layout}}}",
        ]
        lines = [*start, *head, *body, r"\end{tabular}}", r"\end{table}"]
    return "\n".join(["% Needs the packages booktabs, graphicx and longtable.", *lines, ""])


def escape(text: str) -> str:
    """`text` as LaTeX that prints it."""
    return re.sub("-(?=-)", "-{}", text.translate(_ESCAPES))


def _csv_value(cell: Cell) -> object:
    if not cell.text:
        return None
    if not cell.number:
        return cell.text
    return int(cell.text) if cell.text.lstrip("-").isdecimal() else float(cell.text)


def _latex_value(cell: Cell) -> str:
    if not (cell.number and cell.text):
        return escape(cell.text)
    digits, _, power = cell.text.replace("inf", r"\infty").partition("e")
    number = rf"{digits} \times 10^{{{int(power)}}}" if power else digits
    return rf"{{\boldmath${number}$}}" if cell.bold else f"${number}$"


def _alignment(column: Column) -> str:
    if column.decimals is not None:
        return "r"
    return r"p{0.3\linewidth}" if any(len(c.text) > _WRAP for c in column.cells()) else "l"


def _header(column: Column) -> str:
    """Stacked over numbers, which are narrower than their headers."""
    parts = [escape(part) for part in column.header.split()]
    if column.decimals is None or len(parts) < 2:
        return " ".join(parts)
    return r"\shortstack[r]{" + r"\\".join(parts) + "}"


def _line(cells: Iterable[str]) -> str:
    return " & ".join(cells) + r" \\"
