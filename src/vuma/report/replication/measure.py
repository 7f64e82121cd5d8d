"""What a measure is: a function from a study, and arguments in text, to the run's value."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from vuma.figures.names import words
from vuma.report.run import Run

Value = float | bool | str

STANDARD_ERRORS = 3  # of their difference, within which two sampled values agree


class Unavailable(Exception):
    """The run has no value for a row. The message says why, as the row's note."""


@dataclass(frozen=True)
class Measured:
    """A value with its standard error, if it is sampled, and the evidence for it."""

    value: Value
    error: float = 0.0
    note: str = ""


@dataclass(frozen=True)
class PaperStudy:
    """The part of a run under one key of its config, such as `models.covariation`."""

    run: Run
    key: str

    @property
    def name(self) -> str:
        return self.key.rpartition(".")[2]

    @property
    def settings(self) -> Any:
        """Its settings, or None if it is switched off."""
        return _under(self.run.config, self.key)

    def table(self, name: str) -> pd.DataFrame:
        return self.run.table(f"{self.key.replace('.', '/')}/{name}")

    def column(self, table: str, by: str, column: str) -> dict[Any, Any]:
        """One column of a result, keyed by another."""
        frame = self.table(table)
        if column not in frame:
            raise missing(column.removeprefix("spearman_"))
        rows = frame[by].tolist(), frame[column].tolist()
        values = dict(zip(*rows, strict=True))
        if len(values) < len(frame) and frame.groupby(by)[column].nunique().max() > 1:
            raise swept()
        return values


def margin(error: float) -> float:
    """How far two runs may differ, if each has this standard error."""
    return STANDARD_ERRORS * math.sqrt(2) * error


def missing(name: object) -> Unavailable:
    return Unavailable(f"The config leaves out {words(str(name))}.")


def swept() -> Unavailable:
    return Unavailable("The study has several values for this, where the paper has one.")


def entry(values: Mapping[Any, Any], name: object) -> Any:
    if name not in values:
        raise missing(name)
    return values[name]


def numbers(text: str) -> list[float]:
    return [float(part) for part in text.split()]


def setting(study: PaperStudy, key: str = "") -> Value:
    """A setting under a dotted key. A sweep or a range reads as "1, 1000"."""
    value = _under(study.settings, key) if key else study.settings
    while isinstance(value, list | tuple) and len(value) == 1:
        value = value[0]
    return value if isinstance(value, int | float) else _text(value)


def _text(value: Any) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(_text, value))
    if isinstance(value, float):
        return f"{value:.12g}"
    return "none" if value is None else str(value) if isinstance(value, int | str) else "given"


def _under(settings: Any, key: str) -> Any:
    for part in key.split("."):
        settings = settings.get(part) if isinstance(settings, Mapping) else None
    return settings
