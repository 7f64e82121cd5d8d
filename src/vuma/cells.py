"""One cell: the name or number that a person typed, and text that a spreadsheet leaves alone."""

import math
import re
import unicodedata
from collections.abc import Sequence
from decimal import Decimal
from numbers import Real

# A spreadsheet runs a cell that starts so. Apostrophes are counted in, to keep `escape` invertible.
_FORMULA = re.compile(r"'*\s*[-=+@\uff0d\uff1d\uff0b\uff20]|'*[\t\r]")
_PLAIN = re.compile(r"(?!(?:inf|infinity|nan|true|false)\s*\Z)[^\W\d][^,;\t\r\n\"]*", re.IGNORECASE)
_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,3})?")
_DECIMAL = re.compile(r"-?\d{1,99}(?:\.\d+)?")  # most cells, and the quick way
_SIGNS = str.maketrans(",\u066b\u2212\u2013\u066a", "..--%")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_INVISIBLE = "\0\ufeff\u200b\u200e\u200f"

TRUTH = {"yes": 1, "y": 1, "true": 1, "1": 1, "no": 0, "n": 0, "false": 0, "0": 0}


def escape(text: str) -> str:
    """`text`, behind an apostrophe if a spreadsheet would take it for a formula."""
    return "'" + text if _FORMULA.match(text) else text


def unescape(text: str) -> str:
    """The inverse of `escape`."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def text_field(text: str) -> str:
    """`text` as a CSV field: escaped, and quoted unless it is plainly a word and no number."""
    return text if _PLAIN.fullmatch(text) else '"' + escape(text).replace('"', '""') + '"'


def tidy(cell: str) -> str:
    """The text in a cell, without stray spaces, invisible marks or the apostrophe of `escape`."""
    if not cell.isascii():
        cell = cell.encode(errors="replace").decode()  # JSON may hold half of an emoji
        cell = unicodedata.normalize("NFC", cell).replace("\u00a0", " ")
    return unescape(cell.strip().strip(_INVISIBLE).strip())


def fold(name: str) -> str:
    """The form in which names are matched: letter case, spacing and Unicode form do not count."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().replace("_", " ").split())


def answer_positions(answers: Sequence[str]) -> dict[str, int]:
    """Which of a question's answers each folded cell names.

    A question of one row in a model, such as "worn", may also be answered with yes or no.
    """
    known = {fold(name): position for position, name in enumerate(answers)}
    if list(known) == ["no", "yes"]:
        return dict(TRUTH)
    if list(known)[1:] in (["no"], [f"not {fold(answers[0])}"]):
        return {cell: 1 - is_yes for cell, is_yes in TRUTH.items()} | known
    return known


def is_scale(steps: object) -> bool:
    """Whether `steps` are the lowest and the highest rating, or distinct labels."""
    if not isinstance(steps, list | tuple) or any(isinstance(step, bool) for step in steps):
        return False
    if all(isinstance(step, str) for step in steps):
        return 1 < len(steps) == len(set(steps))
    return len(steps) == 2 and all(isinstance(s, Real) for s in steps) and steps[0] < steps[1]


def is_missing(cell: str) -> bool:
    """Whether a cell is empty, or has what programs write for an empty one."""
    return fold(cell) in ("", "?", "na", "n/a", "#n/a", "nan", "null")


def words(text: str) -> str:
    """`text` folded, without punctuation."""
    return " ".join(re.findall(r"\w+", fold(text)))


def heads_notes(header: str, *others: str) -> bool:
    """Whether a header is one of the usual names for a column of remarks, or of `others`."""
    return fold(header).removesuffix("s") in ("note", "comment", "remark", "description", *others)


def number(cell: str) -> float:
    """The finite number in a cell such as 0.25, 0,25, 25 % or 1/4, and otherwise NaN."""
    if _DECIMAL.fullmatch(cell):
        return float(cell)
    text = unicodedata.normalize("NFKC", tidy(cell)).translate(_SIGNS)
    top, slash, bottom = text.replace("\u2044", "/").partition("/")
    digits = text.strip("%").strip()
    value = math.nan
    if slash and top.strip().isdecimal() and bottom.strip().isdecimal() and float(bottom):
        value = float(top) / float(bottom)
    elif _NUMBER.fullmatch(digits) and text.count("%") < 2:
        # Through Decimal, so that 6.7% is the very same float as 0.067.
        value = float(Decimal(digits).scaleb(-2) if "%" in text else digits)
    return value if math.isfinite(value) else math.nan


def may_be_thousands(cell: str) -> bool:
    """Whether a cell such as 1,000 or 1.000 reads as a thousand in some countries."""
    return _THOUSANDS.fullmatch(cell) is not None


def doubtful_thousand(cells: Sequence[str], marks: str) -> str | None:
    """A cell such as 1,200, if no other shows that its mark, among `marks`, is a decimal one."""
    for mark in marks:
        marked = [cell for cell in cells if re.search(rf"\d[{mark}]\d", cell)]
        if marked and all(map(may_be_thousands, marked)):
            return marked[0]
    return None


def probability(cell: str) -> float:
    """The probability in a cell. A ValueError gives the cause where it holds none."""
    value, text = number(cell), tidy(cell)[:40]
    if 0 <= value <= 1:
        return value
    if not text:
        raise ValueError("the cell is empty. Write a probability, such as 0, 0.3 or 30%.")
    if 1 < value <= 100 and not {"%", "/"} & set(text):
        raise ValueError(
            f"{text} is above 1. Is it a percentage? Then write {text}% or {value / 100:.10g}."
        )
    raise ValueError(f"{text!r} is not a probability, from 0 to 1 or from 0% to 100%.")
