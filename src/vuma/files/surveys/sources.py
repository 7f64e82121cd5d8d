"""A study's files as tables. They go by their numbers, since a file's name may be a person's."""

import json
import logging
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from tempfile import mkdtemp
from typing import Any
from zipfile import ZipFile

import numpy as np
import pandas as pd

from vuma.errors import InputError
from vuma.files.ids import ID_NAMES
from vuma.files.sheets import MAX_TEXT_BYTES, WORKBOOKS, Sheet, all_rows, reading
from vuma.files.surveys.exports import Export
from vuma.files.surveys.online import SESSION, is_online, responses_only
from vuma.files.surveys.study import Study
from vuma.files.surveys.tools import HEADER_NAMES, adapt, header_rows, log_tool
from vuma.files.tables import Table, as_table, read_table

log = logging.getLogger(__name__)

MAX_JSON_BYTES = 60_000_000
_CELLS_AT_ONCE, _CHARACTERS_AT_ONCE = 3_000_000, 20_000_000
_TABLES, _TEXTS = (".csv", ".tsv", *WORKBOOKS), (".json", ".jsonl", ".txt")
_JATOS = "study_result_*/comp-result_*/data.txt"
_OF_TRIALS = re.compile(f"trial_type|{SESSION}")
_OBJECT = re.compile(r"[^\s,\[\]]")

Records = Iterator[dict[str, Any]]


def sources(paths: Iterable[Path], scratch: str) -> Iterator[Path]:
    """Each file named, and the data in each folder or zip, which is unpacked in `scratch`."""
    for path in dict.fromkeys(paths):
        if path.is_dir():
            yield from sources(_data([*path.iterdir(), *path.glob(_JATOS)]), scratch)
        elif path.suffix.lower() != ".zip":
            yield path.resolve()
        else:
            with reading(path, "A zip of responses", MAX_TEXT_BYTES), ZipFile(path) as archive:
                members = archive.infolist()
                if sum(m.file_size for m in members) > MAX_TEXT_BYTES or any(
                    m.flag_bits & 1 for m in members
                ):
                    raise InputError("A zip of responses is too large or has a password. Unzip it.")
                archive.extractall(folder := mkdtemp(dir=scratch))
            yield from _data(
                path for path in Path(folder).rglob("*") if path.is_file() and path.suffix != ".zip"
            )


def _data(entries: Iterable[Path]) -> list[Path]:
    """Tables, zips, and such other files as hold a session's trials and are no table's twin."""
    # Editors' lock and backup files start so.
    paths = sorted((path for path in entries if not path.name.startswith((".", "~$"))), key=str)
    stems = {path.stem for path in paths if path.suffix.lower() in _TABLES}

    def is_data(path: Path) -> bool:
        suffix = path.suffix.lower()
        if suffix in _TABLES or not path.is_file() or stems & {path.stem, Path(path.stem).stem}:
            return suffix in _TABLES
        return suffix == ".zip" or (suffix in _TEXTS and bool(_OF_TRIALS.search(_head(path))))

    data = list(filter(is_data, paths)) or [p for p in paths if p.suffix.lower() == ".txt"]
    if others := len(paths) - len(data):
        log.warning("%d entries beside the response files are not read.", others)
    return data


def _head(path: Path) -> str:
    """Enough of any file to tell what it is."""
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return file.read(100_000).lstrip()


def exports(files: Sequence[Path], study: Study) -> Iterator[Export | int]:
    """Files that are alike as one table, to be judged on all their evidence; or an empty file."""
    waiting: dict[object, dict[int, Table]] = {}
    load, named = 0.0, [study.columns.get(role, "id") for role in ("id", "model", "count")]
    for number, file in enumerate(files, 1):
        name = f"Response file {number}" if len(files) > 1 else "The response file"
        if (table := _load(file, name, [*ID_NAMES, *HEADER_NAMES, *named])) is None:
            yield number
        else:
            # A session's log has only the columns of the screens that it reached.
            alike = log_tool(table) or (table.header, *header_rows(table))
            if is_online(table):
                alike, table = SESSION, responses_only(table)
            waiting.setdefault(alike, {})[number] = table
            load += table.codes.size / _CELLS_AT_ONCE
            load += sum(map(len, table.texts)) / _CHARACTERS_AT_ONCE
            del table
        while waiting and (load > 1 or number == len(files)):
            yield adapt(_stacked(waiting.pop(next(iter(waiting))), study))
        load *= bool(waiting)


def _stacked(by_number: dict[int, Table], study: Study) -> Export:
    first, *others = tables = list(by_number.values())
    header, texts, codes = first.header, first.texts, first.codes
    if others:
        # Columns go by their place in files with one header, and by name in logs.
        alike, code_of = all(table.header == header for table in others), {"": 0}
        header = header if alike else tuple({name: 0 for table in tables for name in table.header})
        codes, start = np.zeros((sum(map(len, tables)), len(header)), np.int32), 0
        for table in tables:
            new = np.array([code_of.setdefault(text, len(code_of)) for text in table.texts])
            columns = slice(None) if alike else list(map(header.index, table.header))
            codes[start : (start := start + len(table)), columns] = new[table.codes]
        texts = list(code_of)
    file = np.repeat(np.array(list(by_number), np.int32), list(map(len, tables)))
    rows = pd.DataFrame({"file": file, "unit": np.arange(len(file), dtype=np.int32)})
    rows["reason"] = pd.Series("", rows.index, object)
    numbers = np.concatenate([table.row_numbers for table in tables])
    # pandas and R number a repeated header.
    titles = tuple(h[:-2] if re.search(r"\.\d$", h) and h[:-2] in header else h for h in header)
    return Export(first.name, header, first.header_row, texts, codes, numbers, study, rows, titles)


def _load(path: Path, name: str, expect: list[str]) -> Table | None:
    with reading(path, name, MAX_TEXT_BYTES):
        head = _head(path)
    if head.rstrip() in ("", "[]", '""'):  # all that an aborted session may leave
        return None
    if re.match(r'[\[\s]*\{\s*"', head):
        with reading(path, name, MAX_JSON_BYTES):
            text = path.read_text("utf-8-sig")
        return _tabled(name, lambda: _objects(text, name))
    if "trial_type" in head.partition("\n")[0] and path.suffix.lower() not in WORKBOOKS:
        return _tabled(name, lambda: _under_headers(path, name))
    return read_table(path, expect, name)


def _objects(text: str, name: str) -> Records:
    """The trials in JSON arrays, which JATOS writes one after another. One is held at a time."""
    decoder, end = json.JSONDecoder(), 0
    while start := _OBJECT.search(text, end):
        try:
            found, end = decoder.raw_decode(text, start.start())
            inside = [] if found.get("trial_type") else found.values()
        except (ValueError, AttributeError, RecursionError):
            line = text.count("\n", 0, start.start()) + 1
            raise InputError(f"{name}, line {line}: this is no complete trial in JSON.") from None
        lists = [each for each in inside if isinstance(each, list) and "trial_type" in str(each)]
        shared = {key: value for key, value in found.items() if value not in lists}
        trials = [trial for each in lists for trial in each if isinstance(trial, dict)]
        yield from (shared | trial for trial in trials or [{}])


def _under_headers(path: Path, name: str) -> Records:
    """jsPsych's CSV files joined: each session may bring a header with columns of its own."""
    header: list[str] = []
    for number, row in enumerate(all_rows(path, name, ["trial type"]), 1):
        if any("trial_type" in cell[:13] for cell in row):
            header, row = [cell.strip('\ufeff" ') for cell in row], [""] * len(row)
        if any(row[len(header) :]):
            raise InputError(f"{name}, row {number}: it has more cells than its header.")
        yield dict(zip(header, row, strict=False))


def _tabled(name: str, records: Callable[[], Records]) -> Table:
    header = tuple({key: None for record in records() for key in record}) or ("",)
    cells = ([record.get(key, "") for key in header] for record in records())
    as_text = json.JSONEncoder(ensure_ascii=False).encode
    rows = ([cell if isinstance(cell, str) else as_text(cell) for cell in row] for row in cells)
    return as_table(Sheet(name, header, 0), rows)
