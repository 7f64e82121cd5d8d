"""The CSV files under results/: the same bytes every time, and safe to open in a spreadsheet.

Text that looks like a number is quoted and numbers never are, so a file carries its own types.
"""

import io
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from itertools import chain, islice
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from vuma.cells import text_field, unescape

if TYPE_CHECKING:
    import pandas as pd

Columns = Mapping[str, Iterable[object]]

_QUOTED = re.compile(r'"([^"]*(?:""[^"]*)*")')
_REAL, _WHOLE = (float, np.floating), (int, np.integer, np.bool_)
_SLICE_ROWS = 30_000  # so that a long frame is never all Python objects at once
_TEXT_MARK = "\x01"

_text_field = lru_cache(100_000)(text_field)


def rows_as_csv(header: Iterable[object], rows: Iterable[Iterable[object]]) -> str:
    """CSV of text, numbers and truth values, with None and NaN left empty."""
    return "".join(_lines(header, (map(_field, row) for row in rows)))


def as_csv(table: "pd.DataFrame | Columns") -> str:
    """What `write_table` writes."""
    return "".join(_table_lines(table))


def write_table(table: "pd.DataFrame | Columns", path: str | PathLike[str]) -> None:
    """Write `table` as UTF-8 CSV, with every float in full and no text live as a formula.

    A mapping of columns needs no pandas. A frame's index is dropped, unless it has a name.
    """
    with Path(path).open("w", encoding="utf-8", newline="") as file:
        file.writelines(_table_lines(table))


def _table_lines(table: "pd.DataFrame | Columns") -> Iterator[str]:
    if isinstance(table, Mapping):
        return _lines(table, zip(*(map(_field, each) for each in table.values()), strict=True))
    frame = table.reset_index() if any(table.index.names) else table
    slices = (frame.iloc[row : row + _SLICE_ROWS] for row in range(0, len(frame), _SLICE_ROWS))
    rows = (zip(*(_fields(column) for _, column in part.items()), strict=True) for part in slices)
    return _lines(frame.columns, chain.from_iterable(rows))


def _lines(header: Iterable[object], rows: Iterable[Iterable[str]]) -> Iterator[str]:
    yield ",".join(text_field(str(name)) for name in header) + "\n"
    fields = iter(rows)
    while lines := list(map(",".join, islice(fields, _SLICE_ROWS))):
        yield "\n".join(lines) + "\n"


def _fields(column: "pd.Series[Any]") -> Iterable[str]:
    """A column's fields. In one of a single type, each different value is put in words once."""
    if column.dtype == object:
        return map(_field, column.to_numpy(na_value=np.nan).tolist())
    which, values = column.factorize()
    fields: list[str] = np.array([*map(_field, values.tolist()), ""], dtype=object)[which].tolist()
    return fields


def _field(value: object) -> str:
    if isinstance(value, _REAL):
        return repr(float(value) + 0.0) if value == value else ""
    if isinstance(value, _WHOLE):
        return str(value)
    return "" if value is None else _text_field(str(value))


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
