"""The one form to which every tool's files are brought."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
import yaml
from numpy.typing import NDArray

from vuma.cells import fold, words
from vuma.errors import InputError
from vuma.files.surveys.study import Study
from vuma.files.tables import Table

Array = NDArray[Any]


@dataclass(frozen=True, eq=False)
class Export(Table):
    """The rows of a study's files that are alike, and what their tool says about them."""

    study: Study
    # (R,) each: `file`, from 1; a `reason` to exclude the row, or ""; and the `unit` that is a
    # person if there is no id, which is the row or, in a log, its session.
    rows: pd.DataFrame
    titles: tuple[str, ...]  # (C,) the text in which to look for a question; "" for none
    tool: str = ""
    is_log: bool = False  # whether there is a row per screen, so that most rows are no trial
    settings: frozenset[int] = frozenset()  # columns that may name what was only shown
    shared: frozenset[int] = frozenset()  # columns in which other screens answer too

    @cached_property
    def names(self) -> list[str]:
        """The header, folded and without punctuation."""
        return list(map(words, self.header))

    def headed(self, pattern: str) -> list[int]:
        """The columns with one of those names that `pattern` matches."""
        return [c for c, name in enumerate(self.names) if re.fullmatch(pattern, name)]

    def named(self, name: str, key: str) -> int:
        """The column that the config's `key` calls `name`: by its header, or else by its title."""
        titled = [c for c, title in enumerate(self.titles) if fold(title) == fold(name)]
        if (column := self.find(name)) is None and len(titled) != 1:
            has = ", ".join(repr(header[:30]) for header in self.header[:40])
            raise self.error(f"there is no column {name!r}, which `{key}` names. It has: {has}.")
        return titled[0] if column is None else column

    def each(self, cells: Array, function: Callable[[str], Any], dtype: type = bool) -> Array:
        """`function` of the text behind each of the codes in `cells`, called once for a text."""
        found: Array = np.zeros(len(self.texts), dtype)
        codes = pd.unique(cells.ravel())
        found[codes] = [function(self.texts[code]) for code in codes.tolist()]
        return np.asarray(found[cells])

    def exclude(self, rows: Array, reason: str) -> None:
        """Give a reason to those of the `rows` (R,) that have none yet."""
        if rows.any():
            self.rows.loc[rows & (self.rows["reason"] == ""), "reason"] = reason

    def take(self, rows: slice | Array) -> Self:
        return replace(super().take(rows), rows=self.rows.iloc[rows].reset_index(drop=True))

    def error(self, cause: str, row: int | None = None, column: int | None = None) -> InputError:
        file = "" if row is None else str(self.rows["file"].iloc[row])
        own = replace(self, name=re.sub(r"\d+$", file, self.name)) if file else self
        return Table.error(own, cause, row, column)

    def ask(self, cause: str, options: Iterable[tuple[str, Mapping[str, Any]]]) -> InputError:
        """An error that gives, for each option, the lines of the study's config that choose it."""
        for about, config in list(options)[:12]:
            cause += f"\n  # {about}"
            for line in ({key: value} for key, value in config.items()):
                text = yaml.safe_dump(line, allow_unicode=True, default_flow_style=True, width=1e9)
                cause += f"\n  {text.strip()[1:-1]}"
        return self.error(cause)


def check_size(size: int | np.integer, limit: int, what: str) -> None:
    if size > limit:
        raise InputError(f"The study is over the limit of {limit:,} {what}.")


def groups(*keys: Any) -> Array:
    """(N,) a number from 0 for each combination of the `keys` (N,), in order of appearance."""
    group, size = np.zeros(len(keys[0]), np.intp), 1
    for key in map(np.asarray, keys):
        # Most keys are small numbers already.
        codes = key if np.can_cast(key.dtype, np.int32) else pd.factorize(key)[0]
        span = int(codes.max(initial=0)) - int(codes.min(initial=0)) + 1
        if size * span > 2**62:
            group, size = pd.factorize(group)[0], len(group)
        group, size = group * span + codes, size * span
    return pd.factorize(group)[0].astype(np.int32)


def count(*keys: Any) -> int:
    """How many combinations of the `keys` there are."""
    return int(groups(*keys).max(initial=-1)) + 1
