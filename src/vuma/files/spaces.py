"""Space files: a row per hypothesis, its name first, a column per question and perhaps a prior."""

import logging
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import get_close_matches
from itertools import compress
from os import PathLike

import numpy as np
from numpy.typing import NDArray

from vuma.cells import TRUTH, fold, heads_notes, is_missing, number, words
from vuma.errors import InputError
from vuma.files.results import rows_as_csv
from vuma.files.sheets import create_csv
from vuma.files.tables import Table, read_table
from vuma.spaces import YES_NO, Space

log = logging.getLogger(__name__)

_INDEX_HEADER = re.compile(r"|unnamed: 0|\.\.\.1|index|x")  # the others come from saving it again
_NAME_HEADERS = ("name", "names", "hypothesis")
_SPREADSHEET_ERROR = re.compile(r"#[\w/]+[!?]|#N/A")
# Beside 0 and 1, these are plainly counts.
_AMOUNT = re.compile(r"(a )?few|many|more.*|multiple|several|some|two.*|[>\u2265]=? ?\d+|\d+ ?\+")
_THIRD_ANSWER = (
    "The other cells say yes or no. If it is a third answer, give all three plainer words, "
    "such as always, never and sometimes."
)


def read_space(path: str | PathLike[str], ignore: Sequence[str] = ()) -> Space:
    """The hypothesis space in a CSV, TSV or xlsx file.

    Parameters
    ----------
    path
        A file with a row per hypothesis: its name, then its answer to each question, with 1 for yes
        and 0 for no. A column `prior` is optional.
    ignore
        Columns that are not questions.

    Examples
    --------
    >>> zoo = vuma.read_space("resources/zoo.csv", ignore=["type"])
    >>> len(zoo.hypotheses), len(zoo.questions)
    (101, 16)
    """
    table = _without_index(read_table(path))
    ignored = {table.require(name) for name in ([ignore] if isinstance(ignore, str) else ignore)}
    ignored |= _note_columns(table)
    prior = table.find("prior")
    if prior == 0:
        raise table.error("the first column must hold the names of the hypotheses.", column=0)
    columns = [c for c in range(1, len(table.header)) if c != prior and c not in ignored]
    if not (columns and len(table)):
        raise table.error("a space needs a row per hypothesis, and questions after the names.")
    _check_names(table, columns)
    _check_no_totals(table, columns)

    codes = np.empty((len(table), len(columns)), dtype=np.int32)
    answers = []
    for question, column in enumerate(columns):
        labels, codes[:, question] = _answers(table, column)
        answers.append(labels)
        if labels != YES_NO:
            log.info("%s: a question with %d answers.", table.place(None, column), len(labels))
    return Space(
        hypotheses=tuple(table.column(0)),
        questions=tuple(table.header[column] for column in columns),
        answers=tuple(answers),
        codes=codes,
        prior=None if prior is None or prior in ignored else table.distribution(prior),
    )


def write_space(space: Space, path: str | PathLike[str]) -> None:
    """Write a space as the CSV that `read_space` reads.

    Parameters
    ----------
    space
        Yes is written as 1, and no as 0.
    path
        A file of this name is replaced.

    Examples
    --------
    >>> vuma.write_space(vuma.Space.from_yes_no([[1, 0], [0, 1], [1, 1]]), "space.csv")
    """
    if not isinstance(space, Space):
        raise InputError(f"That is a {type(space).__name__}, not a space.")
    questions = set(map(fold, space.questions))
    if "prior" in questions or len(questions) < len(space.questions):
        raise InputError("In a file, questions need distinct names, and none can be 'prior'.")
    columns: dict[str, Sequence[object]] = {}
    if space.prior is not None:
        columns["prior"] = space.prior.tolist()
    for name, answers, codes in zip(space.questions, space.answers, space.codes.T, strict=True):
        columns[name] = codes.tolist() if answers == YES_NO else [answers[c] for c in codes]
    rows = zip(space.hypotheses, *columns.values(), strict=True)
    with create_csv(path) as file:
        file.write(rows_as_csv(["name", *columns], rows))


def _value(cell: str) -> float:
    """The number in a cell, with 1 for yes and 0 for no, or NaN for any other word."""
    return TRUTH.get(fold(cell), number(cell))


def _without_index(table: Table) -> Table:
    """`table` without the row numbers that pandas and R write before the names."""
    if len(table.header) < 2 or not _INDEX_HEADER.fullmatch(fold(table.header[0])):
        return table
    if not all(map(str.isdecimal, table.column(0))):
        return table
    names = table.distinct(1)[0]
    headed = fold(table.header[1]) in _NAME_HEADERS
    worded = any(math.isnan(_value(name)) for name in names)
    if not (headed or (worded and len(names) == len(table))):
        return table  # the next column is a question, so the numbers are all the names there are
    log.info("%s: the first column numbers the rows, and is not read.", table.name)
    return replace(table, header=table.header[1:], codes=table.codes[:, 1:])


def _note_columns(table: Table) -> set[int]:
    """The columns with a name such as `notes` and any text that is no number, yes or no."""
    notes = set()
    for column, name in enumerate(table.header[1:], 1):
        texts = table.distinct(column)[0] if heads_notes(name) else []
        if any(math.isnan(_value(text)) for text in texts):
            log.info("%s: this column holds notes, and is not read.", table.place(None, column))
            notes.add(column)
    return notes


def _check_names(table: Table, columns: list[int]) -> None:
    if not table.codes[:, 0].all():
        raise table.error("the hypothesis has no name.", int(table.codes[:, 0].argmin()), 0)
    is_question = len(table) > 2 and all(_value(name) in (0, 1) for name in table.column(0))
    if is_question and fold(table.header[0]) not in (*_NAME_HEADERS, "class", "category", "label"):
        raise table.error(
            "is this a question? The first column must hold the names of the hypotheses: add one. "
            "If these are their names, head it 'name'.",
            column=0,
        )
    seen = set()
    for column in columns:
        name = fold(table.header[column])
        if not name or name in seen:
            cause = "another question has this name." if name else "the question has no name."
            raise table.error_at(cause, table.header_row, column)
        seen.add(name)


def _check_no_totals(table: Table, columns: list[int]) -> None:
    name, *_ = last = table.row(-1)
    if len(table) > 2 and re.fullmatch(r"(grand )?totals?|sum", words(name)):
        above = table.take(slice(-1))
        sums = (math.isclose(above.parsed(c, _value).sum(), _value(last[c])) for c in columns)
        if 2 * sum(sums) > len(columns):
            raise table.error("this row adds up the others. Delete it.", len(table) - 1)


def _answers(table: Table, column: int) -> tuple[tuple[str, ...], NDArray[np.intp]]:
    """A question's answers, and (H,) the one that each hypothesis gives."""
    texts, which = table.distinct(column)
    values = list(map(_value, texts))
    if set(values) <= {0, 1}:
        return YES_NO, np.array(values, dtype=np.intp)[which]
    if not any(math.isnan(number(text)) for text in texts):
        _, first, code = np.unique(values, return_index=True, return_inverse=True)
        return tuple(texts[index] for index in first), code[which]
    for index, cause in _doubts(texts, values, np.bincount(which)):
        raise table.error(cause, int(np.argmax(which == index)), column)
    return tuple(texts), which


def _doubts(
    texts: list[str], values: list[float], times: NDArray[np.intp]
) -> Iterator[tuple[int, str]]:
    """Which of a column's distinct `texts` may be no answer of its own, and why."""
    folded, worded = list(map(fold, texts)), np.isnan(values)
    advice = "Every hypothesis needs an answer: fill it in, or list the column under `ignore`."
    if "" in texts:
        yield texts.index(""), f"the cell is empty. {advice}"
    others = np.flatnonzero(worded).tolist()
    only_missing = all(is_missing(texts[index]) for index in others)  # or NA may be North America
    for index in others:
        if only_missing or _SPREADSHEET_ERROR.fullmatch(texts[index]):
            yield index, f"{texts[index]!r} marks a missing answer. {advice}"
    usual = list(compress(folded, ~worded))
    is_yes_no = set(compress(values, ~worded)) <= {0, 1} and 2 * times[worded].sum() < times.sum()
    for index in others:
        if is_yes_no and _is_stray(folded[index], times[index], usual):
            yield index, f"is {texts[index][:40]!r} a slip? {_THIRD_ANSWER}"
    synonyms = TRUTH if is_yes_no else {}  # elsewhere, N may be north
    spellings: dict[object, str] = {}
    for index, text in enumerate(texts):
        said = synonyms.get(folded[index], folded[index].removesuffix("."))
        if (other := spellings.setdefault(said, text)) != text:
            cause = "Spell them alike if so, and otherwise make them differ plainly."
            yield index, f"are {other[:40]!r} and {text[:40]!r} one answer? {cause}"


def _is_stray(word: str, times: int, usual: list[str]) -> bool:
    """Whether a `word` among the `usual` yeses and noes is less plain than "sometimes"."""
    in_digits = not all(map(str.isalpha, usual))
    is_initial = word.isalpha() and len(word) < 3 and set(usual) <= {"y", "n"}
    if is_initial or _AMOUNT.fullmatch(word) or (word == "none" and not in_digits):
        return False
    garbled = words(word) in TRUTH or get_close_matches(word, TRUTH, 1, 0.65)
    return bool(garbled or is_missing(word) or len(words(word)) < 3 or (in_digits and times == 1))
