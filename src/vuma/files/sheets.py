"""A user's CSV, TSV or xlsx file as a header and a stream of rows of text."""

import csv
import io
import logging
import math
import re
import zipfile
import zlib
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from os import PathLike
from os.path import expanduser
from pathlib import Path
from typing import TextIO

from vuma.cells import fold, number, tidy
from vuma.errors import InputError

log = logging.getLogger(__name__)

MAX_TEXT_BYTES = 500_000_000
MAX_WORKBOOK_BYTES = 10_000_000  # compressed, and read whole
MAX_WORKBOOK_CELLS = 6_000_000  # from A1 to the last value, since empty cells take memory too
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
NAME_COLUMNS = 200  # an expected name is sought among these, not among a million
_TOP_ROWS = 50  # the header and the separator are sought in this much of the file
_TOP_CHARACTERS = 100_000
_CELL_CHARACTERS = 20_000_000
_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s[^>]*?\br=["']([A-Z]+)(\d+)[^>]*(?<!/)>(?!</)""")

Row = list[str]


@dataclass(frozen=True, eq=False)
class Sheet:
    """A file's header, and the messages that point into the file."""

    name: str  # the file, as messages call it
    header: tuple[str, ...]  # tidied; "" for a column without a name
    header_row: int  # counted from 1, as a spreadsheet shows it

    def find(self, *names: str) -> int | None:
        """The column headed by the first of `names` that is present, in any case or spacing."""
        for name in map(fold, names):
            if self._folded.count(name) > 1:
                raise self.error_at(f"two columns are called {name!r}.", self.header_row)
            if name in self._folded:
                return self._folded.index(name)
        return None

    @cached_property
    def _folded(self) -> list[str]:
        return list(map(fold, self.header))

    def require(self, *names: str) -> int:
        """As `find`, but a missing column is an error."""
        column = self.find(*names)
        if column is None:
            raise self.error_at(f"the header has no column {names[0]!r}.", self.header_row)
        return column

    def place(self, row: int | None = None, column: int | None = None) -> str:
        """The file, with a row as the spreadsheet numbers it and a column by its name."""
        parts = [self.name] + ([] if row is None else [f"row {row}"])
        if column is not None:
            name = self.header[column][:60]
            parts.append(f"column {name!r}" if name else f"column {column + 1}")
        return ", ".join(parts)

    def error_at(self, cause: str, row: int | None = None, column: int | None = None) -> InputError:
        """The error to raise for `cause` at `place(row, column)`."""
        return InputError(f"{self.place(row, column)}: {cause}")


def as_path(path: object) -> Path:
    """The path that a caller gave, with ~ for the home folder as in the config."""
    if not isinstance(path, str | PathLike):
        raise InputError(f"That is a {type(path).__name__}, not a path. Save it as a file first.")
    return Path(expanduser(path))  # noqa: PTH111, since Path's own fails on a name such as ~a.csv


def create_csv(path: object) -> TextIO:
    """A new file of text, which never takes the place of a workbook."""
    if (found := as_path(path)).suffix.lower() in WORKBOOKS:
        raise InputError(f"vuma writes CSV, not workbooks: save it as {found.stem}.csv.")
    return found.open("w", encoding="utf-8", newline="")


def open_sheet(
    path: str | PathLike[str], expect: Collection[str] = (), name: str = ""
) -> tuple[Sheet, Iterator[Row]]:
    """The header, and every row below it as it stands, padded or cut to the header's width.

    Rows above the header are a title. `expect` has names by which to know the header, if any.
    Messages call the file by its path, or by `name`.
    """
    path, expect = as_path(path), set(map(fold, expect))
    name = name or str(path)
    rows = all_rows(path, name, expect)
    top, characters = [], 0
    for row in islice(rows, _TOP_ROWS):
        top.append(row)
        characters += sum(map(len, row))
        if characters > _TOP_CHARACTERS:
            break
    if not any(map(_filled, top)):
        raise InputError(f"{name}: the file is empty, or its first {_TOP_ROWS} rows are.")
    start, _ = _find_header(top, expect)
    if any(map(_filled, top[:start])):
        log.info("%s: the header is in row %d; the text above it is a title.", name, start + 1)
    sheet = Sheet(name, tuple(map(tidy, top[start])), start + 1)
    return sheet, _fitted(sheet, chain(top[start + 1 :], rows))


def _fitted(sheet: Sheet, rows: Iterable[Row]) -> Iterator[Row]:
    width = len(sheet.header)
    for row_number, row in enumerate(rows, sheet.header_row + 1):
        if len(row) != width:
            if _filled(row[width:]):
                raise sheet.error_at(
                    f"it has {len(row)} cells, but the header in row {sheet.header_row} has "
                    f'{width}. Put quotes around a cell that holds the separator, as in "0,5".',
                    row_number,
                )
            row = row[:width] + [""] * (width - len(row))
        yield row


def _filled(row: Row) -> int:
    return sum(map(bool, map(str.strip, row)))


def _find_header(top: list[Row], expect: Collection[str]) -> tuple[int, bool]:
    """Where the header is, and whether an expected name showed it. A title fills fewer cells."""
    filled = [_filled(row) for row in top]
    most = max(filled, default=0)
    wide = [index for index, count in enumerate(filled) if 2 * count > most]
    if len(wide) > 2 and _is_caption(*(top[index] for index in wide[:3])):
        del wide[0]
    # Wide rows go first, since a title may be an expected word too.
    for index in chain(wide[:3], range(len(top))):
        if expect and any(fold(tidy(cell)) in expect for cell in top[index][:NAME_COLUMNS]):
            # A row of data may hold one as well, and so may a label such as "Participant, p01".
            is_data = _has_number(top[index]) and max(filled[:index], default=0) >= filled[index]
            is_label = index < wide[0] and not _has_number(top[wide[0]])
            if not (is_data or is_label):
                return index, True
    return min(wide, default=0), False


def _is_caption(first: Row, second: Row, third: Row) -> bool:
    """Whether `first` stops short, as "Exported, 3 May" does, of a full row of distinct words."""
    ends = [max(c for c, cell in enumerate(row) if cell.strip()) for row in (first, second, third)]
    names = [cell for cell in second if cell.strip()]
    return (
        ends[0] < ends[1] >= ends[2]
        and _filled(first) < len(set(names)) == len(names)
        and not _has_number(names)
    )


def _has_number(row: Row) -> bool:
    return not all(math.isnan(number(cell)) for cell in row[:NAME_COLUMNS])


def all_rows(path: Path, name: str, expect: Collection[str] = ()) -> Iterator[Row]:
    """Every row of a file as it stands. `expect` has folded names by which to know a header."""
    workbook = path.suffix.lower() in WORKBOOKS
    with reading(path, name, MAX_WORKBOOK_BYTES if workbook else MAX_TEXT_BYTES):
        yield from (_workbook_rows if workbook else _text_rows)(path, name, expect)


@contextmanager
def reading(path: Path, name: str, limit: int) -> Iterator[None]:
    """Gives a message for a file that is over `limit` bytes, unreadable, or not UTF-8."""
    try:
        if path.stat().st_size > limit:
            raise InputError(
                f"{name}: the file is over the limit of {limit // 10**6} MB."
                + (" Save it as CSV, which may be larger." if limit < MAX_TEXT_BYTES else "")
            )
        yield
    except (zipfile.BadZipFile, zlib.error):
        raise InputError(f"{name}: cannot read the file, which is damaged.") from None
    except NotImplementedError:  # as for Windows' way to pack large files
        raise InputError(f"{name}: vuma cannot unpack it. Unzip it first.") from None
    except OSError as error:
        raise InputError(f"{name}: cannot read the file: {error.strerror or error}.") from None
    except UnicodeDecodeError:
        raise InputError(
            f"{name}: the file is not UTF-8 text. Save it as 'CSV UTF-8' or as an .xlsx workbook."
        ) from None


def _text_rows(path: Path, name: str, expect: Collection[str]) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), _CELL_CHARACTERS))  # exports embed images
    with path.open(encoding="utf-8-sig", newline="") as file:
        top = file.read(_TOP_CHARACTERS)
        separator = max("\t;,", key=lambda separator: _fit(top, separator, expect))
        file.seek(0)
        done = 0
        try:
            for row in csv.reader(file, delimiter=separator, skipinitialspace=True, strict=True):
                yield row
                done += 1
        except csv.Error:
            raise InputError(
                f"{name}, row {done + 1}: a cell opens with a quotation mark but does not end "
                "with one. Close it, and double any quotation mark inside the cell."
            ) from None


def _fit(text: str, separator: str, expect: Collection[str]) -> tuple[bool, int, int]:
    """How well `separator` splits `text`: a known header, then rows of its width, then width."""
    if separator not in text:
        return False, 0, 1
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    top = list(islice(reader, _TOP_ROWS)) or [[]]
    start, named = _find_header(top, expect)
    width = len(top[start])
    return named, sum(len(row) == width > 1 for row in top[start:]), width


def _workbook_rows(path: Path, name: str, expect: Collection[str]) -> Iterator[Row]:
    """The first visible sheet with an expected header, or else the first that holds a table."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    _check_extent(path, name)
    # Sheets go by their numbers, since their names may be people's.
    headers: dict[int, set[str]] = {}
    chosen, plainest, cells = None, False, None
    try:
        with CalamineWorkbook.from_path(path) as book:
            for sheet, about in enumerate(book.sheets_metadata):
                if about.visible != SheetVisibleEnum.Visible:
                    continue
                own = book.get_sheet_by_index(sheet, load_merged_cells=False)
                top = own.to_python(skip_empty_area=False, nrows=_TOP_ROWS)
                if texts := [list(map(_as_text, row)) for row in top]:
                    start, named = _find_header(texts, expect)
                    headers[sheet] = set(map(fold, texts[start])) - {""}
                    is_plain = named if expect else len(headers[sheet]) > 1
                    if chosen is None or is_plain > plainest:
                        chosen, plainest, cells = sheet, is_plain, own
            rows = [] if cells is None else cells.to_python(skip_empty_area=False)
    except CalamineError as error:
        raise InputError(f"{name}: cannot read the file as a workbook ({error}).") from None
    if chosen is not None and len(headers) > 1:
        if alike := [s for s in headers if s != chosen and headers[s] == headers[chosen]]:
            raise InputError(
                f"{name}: sheets {chosen + 1} and {alike[0] + 1} have the same header, but only "
                "one sheet is read. Put their rows on one sheet, or save each as a file."
            )
        log.warning("%s: only sheet %d is read.", name, chosen + 1)
    return (list(map(_as_text, row)) for row in rows)


def _check_extent(path: Path, name: str) -> None:
    """Refuse a value far from the others, before the reader lays out every cell in between."""
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as book:
        for part in (part for part in book.namelist() if "worksheets/" in part):
            last_column, last_row, tail = b"A", 1, b""
            with book.open(part) as xml:
                while chunk := xml.read(1_000_000):
                    if cells := _FILLED_CELL.findall(tail + chunk):
                        letters = {last_column, *(cell[0] for cell in cells)}
                        last_column = max(sorted(letters, reverse=True), key=len)
                        last_row = max(last_row, *map(int, {cell[1] for cell in cells}))
                    tail = chunk[-200:]
            width = sum((letter - 64) * 26**i for i, letter in enumerate(reversed(last_column)))
            if width * last_row > MAX_WORKBOOK_CELLS:
                raise InputError(
                    f"{name}: a sheet has values as far as column {last_column.decode()} and row "
                    f"{last_row}, which is over the limit of {MAX_WORKBOOK_CELLS:,} cells. Delete "
                    "any stray cell out there, or save the table as CSV."
                )


def _as_text(value: object) -> str:
    return repr(value).removesuffix(".0") if isinstance(value, float) else str(value)
