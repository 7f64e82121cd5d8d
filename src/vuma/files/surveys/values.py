"""The number that one response stands for: NaN if it is missing, and inf if it is unreadable."""

import math
import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from vuma.cells import fold, number

MISSING = {"", "-", "--", ".", "[]", "na", "n/a", "#n/a", "nan", "none", "null", "undefined"}
_UNANSWERED = -99  # Qualtrics' code for a question that was seen and skipped
_CODES = (-9999, -999, -98, -97, -88, -77, -66, -9, -8, -7, -1, 77, 88, 98, 99, 888, 999, 9999)
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()  # noqa: SIM905
_MARKS = dict.fromkeys(("x", "yes", "y", "true", "chosen", "selected", "\u2713"), 1.0)
_MARKS |= dict.fromkeys(("no", "n", "false", "not selected"), 0.0)
_DIGITS = r"([-+\u2212\u2013]?\d+(?:[.,]\d+)?)"
# A letter must stand beside it, since (1) and 1- may be negative and #DIV/0! is no rating.
_NUMBER_IN_WORDS = re.compile(
    rf"#?{_DIGITS}(?:\.|[-.:=(\u2013\s]*[^\W\d]\D*)?|[^\W\d]\D*?{_DIGITS}[^\d!]?"
)
_PLACE = re.compile(r"\d(?:st|nd|rd|th)\b", re.IGNORECASE)  # as a rating, it would run backwards
_DATE = re.compile(  # such as 03-Apr, which a spreadsheet makes of 3-4, in several languages
    r"[\d\W]*(jan|gen|ene|fe[bv]|fév|mar|mär|mrz|a[pbv]r|ma[yig]|mei|ju[nli]|giu|lug|aug|ago|aoû|"
    r"se[pt]|o[cktu]t|nov|d[eéi][cz])(\w?|ch|il|ust|[a-z]*(ary|ber))[\d\W]*|\d+\.\d+\."
)

Scale = Sequence[float] | Sequence[str] | None


def is_missing(cell: str) -> bool:
    """Whether a cell is empty, or holds one of the usual codes for no response."""
    return fold(cell) in MISSING or ("99" in cell and number(cell) == _UNANSWERED)


def is_time(cell: str) -> bool:
    """Whether a cell holds a date with a time of day."""
    return re.search(r"\d+[-/.] ?\d+[-/.] ?\d+.*\d:\d\d", cell) is not None


def _numbered(cell: str) -> float:
    """The number in "3", "2nd choice" or "7 - very useful"."""
    if _DATE.fullmatch(fold(cell)) or re.search(r"\d\s*/\s*\d", cell):
        return math.inf
    value = number(cell)
    if math.isnan(value):
        match = _NUMBER_IN_WORDS.fullmatch(fold(cell))
        value = number(match[1] or match[2]) if match else math.nan
    return math.inf if math.isnan(value) else value


def missing_code(ratings: NDArray[np.float64]) -> float | None:
    """One of the distinct `ratings` that is a usual code for none, and far from the others."""
    is_code = np.isin(ratings, _CODES) | ((ratings > 40_000) & (ratings < 60_000))  # or a date
    others = ratings[~is_code & np.isfinite(ratings)]
    low, high = others.min(initial=0), others.max(initial=0)
    far = (ratings > 4 * high) | ((ratings < 1.5 * low) & ((ratings != -1) | (high > 3)))
    return next(iter(ratings[is_code & far]), None) if others.size else None


def rank(cell: str) -> float:
    """The place in "2", "2nd choice" or "second"."""
    if is_missing(cell) or number(cell) < 0:  # no rank is negative, so that is a code for none
        return math.nan
    spelt = [word for word in re.findall(r"\w+", fold(cell)) if word in _ORDINALS]
    if len(spelt) != 1:
        return _numbered(cell)
    place = _ORDINALS.index(spelt[0]) + 1
    return place if {*re.findall(r"\d+", cell)} <= {str(place)} else math.inf


def mark(cell: str) -> float:
    """1 for a question that is marked as chosen, and 0 for one that is not."""
    value = _MARKS.get(fold(cell), number(cell))
    return math.nan if is_missing(cell) else value if value in (0, 1) else math.inf


def rating(cell: str, scale: Scale) -> float:
    """A rating, on a `scale` of [lowest, highest] or of labels from the worst to the best."""
    if scale and isinstance(scale[0], str):
        steps = [fold(str(step)) for step in scale]
        if fold(cell) in steps:
            return steps.index(fold(cell)) + 1
        return math.nan if is_missing(cell) else math.inf
    value = math.inf if _PLACE.search(cell) else _numbered(cell)
    if scale and float(scale[0]) <= value <= float(scale[-1]):
        return value
    if value == _UNANSWERED or (math.isinf(value) and is_missing(cell)):
        return math.nan
    return math.inf if scale else value
