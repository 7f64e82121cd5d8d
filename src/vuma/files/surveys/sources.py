"""A study's files as tables. They go by their numbers, since a file's name may be a person's."""

import json
import logging
import re
import zipfile
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

from vuma.errors import InputError
from vuma.files.sheets import MAX_TEXT_BYTES, WORKBOOKS, Sheet, all_rows, reading
from vuma.files.surveys.exports import Export
from vuma.files.surveys.tools import header_rows, log_tool
from vuma.files.tables import Table, as_table, read_table

log = logging.getLogger(__name__)

MAX_JSON_BYTES = 60_000_000
_CELLS_AT_ONCE, _CHARACTERS_AT_ONCE = 3_000_000, 20_000_000
_TABLES, _TEXTS = (".csv", ".tsv", *WORKBOOKS), (".json", ".jsonl", ".txt")
_JATOS = "study_result_*/comp-result_*/data.txt"
_EMPTY_BYTES = 5  # a byte-order mark and a line end: all that an aborted session may leave
_OBJECT = re.compile(r"[^\s,\[\]]")

File = str | PathLike[str]
Source = Path | zipfile.Path
Records = Iterator[tuple[int, dict[str, Any]]]  # each with its row in the file


def sources(file: File | Iterable[File], key: File | None = None) -> list[Source]:
    """Each file named, and the data in each folder or zip named, once. The key is no data."""
    found: dict[object, Source] = {}
    for named in map(Path, [file] if isinstance(file, str | PathLike) else file):
        for path in _data([*named.iterdir(), *named.glob(_JATOS)]) if named.is_dir() else [named]:
            if path.suffix.lower() != ".zip":
                found.setdefault(path.resolve(), path)
                continue
            with reading(path, "A zip of responses", MAX_TEXT_BYTES):
                archive = zipfile.ZipFile(path)
                members = _data(zipfile.Path(archive, name) for name in archive.namelist())
            found |= {(path.resolve(), member.at): member for member in members}
    found.pop(key and Path(key).resolve(), None)
    if not found:
        raise InputError("`file` holds no CSV, TSV, xlsx or JSON file of responses.")
    return list(found.values())


def _data(entries: Iterable[Any]) -> list[Any]:
    """The tables, and such other files as hold jsPsych's trials and are no table's twin."""
    # Editors' lock and backup files start so.
    paths = sorted((path for path in entries if not path.name.startswith((".", "~$"))), key=str)
    stems = {path.stem for path in paths if path.suffix.lower() in _TABLES}

    def is_data(path: Source) -> bool:
        suffix = path.suffix.lower()
        if suffix in _TABLES or not path.is_file() or stems & {path.stem, Path(path.stem).stem}:
            return suffix in _TABLES
        return suffix == ".zip" or (suffix in _TEXTS and b"trial_type" in _head(path))

    data = list(filter(is_data, paths)) or [p for p in paths if p.suffix.lower() == ".txt"]
    if others := len(paths) - len(data):
        log.warning("%d entries beside the response files are not read.", others)
    return data


def _head(path: Source) -> bytes:
    with path.open("rb") as file:
        return file.read(100_000).removeprefix(b"\xef\xbb\xbf").lstrip()


def stacks(files: Sequence[Source], expect: Collection[str]) -> Iterator[Export | int]:
    """Files that are alike as one table, to be judged on all their evidence; or an empty file."""
    waiting: dict[object, dict[int, Table]] = {}
    load = 0.0
    for number, file in enumerate(files, 1):
        name = f"Response file {number}" if len(files) > 1 else "The response file"
        if (table := _load(file, name, expect)) is None:
            yield number
            continue
        # A session's log has only the columns of the screens that it reached.
        alike = log_tool(table) or (table.header, *header_rows(table))
        waiting.setdefault(alike, {})[number] = table
        load += table.codes.size / _CELLS_AT_ONCE + sum(map(len, table.texts)) / _CHARACTERS_AT_ONCE
        del table
        while waiting and (load > 1 or number == len(files)):
            yield _stacked(waiting.pop(next(iter(waiting))))
        load *= bool(waiting)
    yield from map(_stacked, waiting.values())


def _stacked(by_number: dict[int, Table]) -> Export:
    first, *others = tables = list(by_number.values())
    header, texts, codes = first.header, first.texts, first.codes
    if others:
        places = {name: 0 for table in tables for name in table.header}
        alike = all(table.header == header for table in others)
        header, code_of = header if alike else tuple(places), {"": 0}
        places, start = {name: column for column, name in enumerate(header)}, 0
        codes = np.zeros((sum(map(len, tables)), len(header)), np.int32)
        for table in tables:
            new = np.array([code_of.setdefault(text, len(code_of)) for text in table.texts])
            columns = slice(None) if alike else [places[name] for name in table.header]
            codes[start : (start := start + len(table)), columns] = new[table.codes]
        texts = list(code_of)
    file = np.repeat(np.array(list(by_number), np.int32), list(map(len, tables)))
    rows = pd.DataFrame({"file": file, "reason": pd.Series("", range(len(file)), object)})
    numbers = np.concatenate([table.row_numbers for table in tables])
    # pandas and R number a repeated header.
    titles = tuple(h[:-2] if re.search(r"\.\d$", h) and h[:-2] in header else h for h in header)
    return Export(first.name, header, first.header_row, texts, codes, numbers, rows, titles)


def _load(source: Source, name: str, expect: Collection[str]) -> Table | None:
    if isinstance(source, zipfile.Path):
        with TemporaryDirectory() as folder, reading(Path(folder), name, MAX_TEXT_BYTES):
            member = source.root.getinfo(source.at)
            if member.file_size > MAX_TEXT_BYTES or member.flag_bits & 1:
                raise InputError(f"{name}: the file is too large or has a password. Unzip it.")
            return _load(Path(source.root.extract(member, folder)), name, expect)
    with reading(source, name, MAX_TEXT_BYTES):
        head = _head(source)
    if len(head) < _EMPTY_BYTES and source.stat().st_size <= _EMPTY_BYTES:
        return None
    if re.match(rb'[\[\s]*\{\s*"', head):
        with reading(source, name, MAX_JSON_BYTES):
            text = source.read_text("utf-8-sig")
        return _tabled(name, lambda: enumerate(_objects(text, name), 1))
    if b"trial_type" in head.partition(b"\n")[0] and source.suffix.lower() not in WORKBOOKS:
        return _tabled(name, lambda: _under_headers(source, name))
    return read_table(source, expect, name)


def _objects(text: str, name: str) -> Iterator[dict[str, Any]]:
    """The trials in JSON arrays, which JATOS writes one after another. One is held at a time."""
    decoder, end = json.JSONDecoder(), 0
    while start := _OBJECT.search(text, end):
        try:
            found, end = decoder.raw_decode(text, start.start())
            inside = [] if "trial_type" in found.keys() else found.values()  # noqa: SIM118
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
            header = [cell.strip('\ufeff" ') for cell in row]
        elif any(row[len(header) :]):
            raise InputError(f"{name}, row {number}: it has more cells than its header.")
        else:
            yield number, dict(zip(header, row, strict=False))


def _tabled(name: str, records: Callable[[], Records]) -> Table:
    header: dict[str, Any] = {}
    for _, record in records():
        header |= record

    def rows() -> Iterator[list[str]]:
        done = 0
        for number, record in records():
            yield from [[""] * len(header)] * (number - done - 1)
            cells, done = (record.get(key, "") for key in header), number
            yield [c if isinstance(c, str) else json.dumps(c, ensure_ascii=False) for c in cells]

    return as_table(Sheet(name, tuple(header) or ("",), 0), rows())
