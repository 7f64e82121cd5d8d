"""The files of a study, which some tools write one per participant."""

import logging
from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from vuma.errors import InputError
from vuma.files.sheets import WORKBOOKS

log = logging.getLogger(__name__)

File = str | PathLike[str]


class DataFile(NamedTuple):
    """A file of responses. One in a folder goes by its number, since its name may be a person's."""

    path: Path
    name: str  # in messages
    number: str  # in ids and reasons: "file 3", or "" for a study's only file


def data_files(file: File | Iterable[File], key: File | None = None) -> list[DataFile]:
    """Each file named, and each table directly in a folder named, once. The key is no data."""
    found: dict[Path, tuple[Path, Path]] = {}
    for named in map(Path, [file] if isinstance(file, str | PathLike) else file):
        for path in _tables(named) if named.is_dir() else [named]:
            found.setdefault(path.resolve(), (path, named))
    if key is not None:
        found.pop(Path(key).resolve(), None)
    if not found:
        raise InputError(f"{file}: there is no CSV, TSV or xlsx file of responses here.")
    return [
        DataFile(
            path,
            str(path) if path == named else f"{named}, file {number} in order of name",
            f"file {number}" if len(found) > 1 else "",
        )
        for number, (path, named) in enumerate(found.values(), 1)
    ]


def _tables(folder: Path) -> list[Path]:
    # Editors' lock and backup files start so.
    paths = sorted(path for path in folder.iterdir() if not path.name.startswith((".", "~$")))
    tables = [path for path in paths if path.suffix.lower() in (".csv", ".tsv", *WORKBOOKS)]
    if others := len(paths) - len(tables):
        log.warning("%s: %d entries are not read, being no CSV, TSV or xlsx.", folder, others)
    return tables
