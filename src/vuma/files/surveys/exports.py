"""The one form to which every tool's files are brought."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
import yaml
from numpy.typing import NDArray

from vuma.cells import fold
from vuma.errors import InputError
from vuma.files.tables import Table

Indices = NDArray[Any]


@dataclass(frozen=True, eq=False)
class Export(Table):
    """The rows of files that are alike, and what their tool says about them."""

    # (R,) each: `file`, from 1; a `reason` to exclude the row, or ""; and in a log, its `session`.
    rows: pd.DataFrame
    titles: tuple[str, ...]  # (C,) the text in which to look for a question; "" for none
    tool: str = ""
    settings: frozenset[int] = frozenset()  # columns that may name what was only shown
    shared: frozenset[int] = frozenset()  # columns in which other screens answer too

    @property
    def is_log(self) -> bool:
        """Whether there is a row per screen, so that most rows are no trial."""
        return "session" in self.rows

    def take(self, rows: slice | Indices) -> Self:
        taken = self.rows.iloc[rows].reset_index(drop=True)
        return replace(self, codes=self.codes[rows], row_numbers=self.row_numbers[rows], rows=taken)

    def error(self, cause: str, row: int | None = None, column: int | None = None) -> InputError:
        if row is None or not self.name[-1].isdecimal():
            return super().error(cause, row, column)
        own = replace(self, name=f"Response file {self.rows['file'].iloc[row]}")
        return Table.error(own, cause, row, column)

    def ask(self, cause: str, options: Iterable[tuple[str, Mapping[str, Any]]]) -> InputError:
        """An error that gives, for each option, the lines of the study's config that choose it."""
        for about, config in list(options)[:12]:
            cause += f"\n  # {about}"
            for line in ({key: value} for key, value in config.items()):
                text = yaml.safe_dump(line, allow_unicode=True, default_flow_style=True, width=1e9)
                cause += f"\n  {text.strip()[1:-1]}"
        return self.error(cause)

    def named(self, name: str, key: str) -> int:
        """The column that the config's `key` calls `name`: by its header, or else by its title."""
        titled = [c for c, title in enumerate(self.titles) if fold(title) == fold(name)]
        if (column := self.find(name)) is None and len(titled) != 1:
            has = ", ".join(repr(header[:30]) for header in self.header[:40])
            raise self.error(f"there is no column {name!r}, which `{key}` names. It has: {has}.")
        return titled[0] if column is None else column


def groups(*keys: Any) -> Indices:
    """(N,) a number from 0 for each combination of the `keys` (N,), in order of appearance."""
    group = np.zeros(len(keys[0]), np.intp)
    for key in keys:
        codes, distinct = pd.factorize(key)
        group = pd.factorize(group * len(distinct) + codes)[0] if len(distinct) > 1 else group
    return group.astype(np.int32)


def firsts(group: Indices) -> Indices:
    """Where each of the `groups` first appears."""
    return np.flatnonzero(np.diff(np.maximum.accumulate(group), prepend=-1))


def count(*keys: Any) -> int:
    """How many combinations of the `keys` there are."""
    return int(groups(*keys).max(initial=-1)) + 1
