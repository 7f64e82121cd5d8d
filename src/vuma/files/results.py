"""The CSV files under results/: the same bytes every time, and safe to open in a spreadsheet.

Text that looks like a number is quoted and numbers never are, so a file carries its own types.
"""

import io
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from vuma.files.cells import text_field, unescape

if TYPE_CHECKING:
    import pandas as pd

Columns = Mapping[str, Iterable[object]]

_QUOTED = re.compile(r'"([^"]*(?:""[^"]*)*")')
_TEXT_MARK = "\x01"


def rows_as_csv(header: Iterable[object], rows: Iterable[Iterable[object]]) -> str:
    """CSV of text, numbers and truth values, with None and NaN left empty."""
    as_text = cache(text_field)

    def field(value: object) -> str:
        if isinstance(value, float | np.floating):
            return repr(float(value)) if value == value else ""
        if isinstance(value, int | np.integer | np.bool_):
            return str(value)
        return "" if value is None else as_text(str(value))

    lines = [",".join(text_field(str(name)) for name in header)]
    lines.extend(",".join(map(field, row)) for row in rows)
    return "\n".join(lines) + "\n"


def as_csv(table: "pd.DataFrame | Columns") -> str:
    """What `write_table` writes, for a frame or for a mapping of columns, which needs no pandas.

    A frame's index is dropped, unless it has a name.
    """
    if isinstance(table, Mapping):
        header, columns = list(table), list(table.values())
    else:
        frame = table.reset_index() if any(table.index.names) else table
        header = list(frame.columns)
        columns = [column.to_numpy(dtype=object, na_value=None) for _, column in frame.items()]
    return rows_as_csv(header, zip(*columns, strict=True))


def write_table(table: "pd.DataFrame | Columns", path: str | PathLike[str]) -> None:
    """Write `table` as UTF-8 CSV, with every float in full and no text live as a formula."""
    Path(path).write_bytes(as_csv(table).encode())


def read_result(path: str | PathLike[str]) -> "pd.DataFrame":
    """The frame that `write_table` wrote. Names such as NA, 007 and 1e3 stay text."""
    import pandas as pd  # here, so that `vuma score --csv` starts without it

    # Parsers forget which fields were quoted, so each gets a mark that makes it no number.
    marked = _QUOTED.sub(rf'"{_TEXT_MARK}\1', Path(path).read_bytes().decode())
    source = io.StringIO(marked, newline="")
    fields = pd.read_csv(source, dtype=object, na_filter=False, skip_blank_lines=False)
    if fields.empty:
        return fields.rename(columns=_text)
    return pd.DataFrame({_text(name): _typed(fields[name].tolist()) for name in fields.columns})


def _text(field: str) -> str:
    return unescape(field.removeprefix(_TEXT_MARK))


def _typed(fields: list[str]) -> Iterable[object]:
    with suppress(ValueError, OverflowError):
        return np.array(list(map(int, fields)), np.int64)
    with suppress(ValueError):
        return np.array([float(field or "nan") for field in fields])
    special: dict[str, object] = {"": np.nan, "True": True, "False": False}
    values = {field: special.get(field, _text(field)) for field in set(fields)}
    return [values[field] for field in fields]
