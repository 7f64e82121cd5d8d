"""The files of a study, which some tools write one per participant."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from vuma.errors import InputError
from vuma.files.sheets import WORKBOOKS

File = str | PathLike[str]


def data_files(file: File | Iterable[File], key: File | None = None) -> list[Path]:
    """Each file named, and each table directly in a folder named, once. The key is no data."""
    found: dict[Path, Path] = {}
    for path in map(Path, [file] if isinstance(file, str | PathLike) else file):
        paths = [path]
        if path.is_dir():
            paths = sorted(
                child
                for child in path.iterdir()
                if child.suffix.lower() in (".csv", ".tsv", *WORKBOOKS)
                and not child.name.startswith((".", "~$"))  # editors' lock and backup files
            )
        for each in paths:
            found.setdefault(each.resolve(), each)
    if key is not None:
        found.pop(Path(key).resolve(), None)
    if not found:
        raise InputError(f"{file}: there is no CSV, TSV or xlsx file of responses here.")
    return list(found.values())
