"""A value as a paper prints it, and whether a computed one agrees with it."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Self

import numpy as np

from vuma.report.replication.measure import Value, margin

_ROUNDING = 1e-9  # so that 0.005 may be printed as 0.01


@dataclass(frozen=True)
class Printed:
    """Text, or a number such as 0.200, 32%, 1/24, inf or <0.01."""

    text: str
    number: float | None = None
    decimals: int | None = None  # None where the number is exact
    percent: bool = False
    bound: str = ""

    @classmethod
    def parse(cls, text: str) -> Self:
        digits = text.lstrip("<>").removesuffix("%")
        try:
            number = float(Fraction(digits)) if digits != "inf" else math.inf
        except ValueError:
            return cls(text)
        # A bare 0 stands for no usefulness at all, among values that have decimals.
        exact = digits in ("0", "inf") or "/" in digits
        decimals = None if exact else len(digits.partition(".")[2])
        return cls(text, number, decimals, text.endswith("%"), text[0] * (text[0] in "<>"))

    @property
    def cell(self) -> float | str:
        """What the table shows: a number as a number."""
        return self.text.removesuffix("%") if self.number is None or self.bound else self.number

    def in_units(self, value: Value) -> float | str:
        """A computed value in the paper's terms."""
        if isinstance(value, bool | np.bool_):
            return "yes" if value else "no"
        return value if isinstance(value, str) else float(value) * (100 if self.percent else 1)

    def tolerance(self, error: float) -> float:
        """Half the last printed digit, plus the sampling error of the paper's run and of ours."""
        rounding = 0.0 if self.decimals is None or self.bound else 0.5 * 10.0**-self.decimals
        return rounding + margin(error) * (100 if self.percent else 1)

    def gap(self, value: Value) -> float:
        """How far a computed value lies from this one, or beyond this bound."""
        computed = self.in_units(value)
        if self.number is None or isinstance(computed, str):
            return 0.0 if computed == self.text else math.inf
        if computed == self.number:
            return 0.0
        signed = computed - self.number
        gap = {"<": signed, ">": -signed, "": abs(signed)}[self.bound]
        return math.inf if math.isnan(gap) else max(gap - _ROUNDING, 0.0)

    def agrees(self, value: Value, error: float = 0.0) -> bool:
        return self.gap(value) <= self.tolerance(error)
