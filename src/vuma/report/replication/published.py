"""The published values and their known exceptions, as `resources/published` lists them.

The Snakefile reads them too, so nothing here imports NumPy.
"""

import csv
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

PAPERS = ("nelson2005.csv", "perfors_navarro2009.csv")


@dataclass(frozen=True)
class Published:
    """A printed number or claim, and how to get the run's value for it.

    `study` names the parts of the config that it rests on, of which the first is measured.
    `measure` names a function in this package, and `of` holds its arguments. There, "a + b"
    means that the value is printed once for both.
    """

    source: str
    item: str
    kind: str  # result, claim, input, or assumed: an input that the paper does not print
    published: str
    study: str
    measure: str
    of: str

    @property
    def is_input(self) -> bool:
        return self.kind in ("input", "assumed")


@dataclass(frozen=True)
class Explanation:
    """Why the rows that match these patterns do not reproduce.

    It excuses no other value than `expected`: a misprint's correction, or a difference's most.
    """

    source: str
    item: str
    status: str
    expected: str
    reason: str

    def covers(self, row: Published) -> bool:
        return fnmatchcase(row.source, self.source) and fnmatchcase(row.item, self.item)


def read_published(folder: Path) -> list[Published]:
    return [Published(**row) for paper in PAPERS for row in _rows(folder / paper)]


def read_explanations(folder: Path) -> list[Explanation]:
    return [Explanation(**row) for row in _rows(folder / "exceptions.csv")]


def _rows(file: Path) -> list[dict[str, str]]:
    with file.open(encoding="utf-8", newline="") as lines:
        return list(csv.DictReader(lines))
