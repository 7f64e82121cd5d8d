"""Space files: a row per hypothesis, its name first, a column per question and perhaps a prior."""

import logging
import math
import re
from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from vuma.cells import fold, heads_notes, is_missing, number
from vuma.files.results import rows_as_csv
from vuma.files.tables import Table, read_table
from vuma.spaces import YES_NO, Space

log = logging.getLogger(__name__)

_TRUTH = {"no": 0, "n": 0, "false": 0, "yes": 1, "y": 1, "true": 1}
_INDEX_HEADER = re.compile(r"|unnamed: 0|\.\.\.1|index|x")  # the others come from saving it again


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
    columns: dict[str, Sequence[object]] = {}
    if space.prior is not None:
        columns["prior"] = space.prior.tolist()
    for name, answers, codes in zip(space.questions, space.answers, space.codes.T, strict=True):
        columns[name] = codes.tolist() if answers == YES_NO else [answers[c] for c in codes]
    rows = zip(space.hypotheses, *columns.values(), strict=True)
    Path(path).write_bytes(rows_as_csv(["name", *columns], rows).encode())


def _without_index(table: Table) -> Table:
    """`table` without the row numbers that pandas and R write before the names."""
    if len(table.header) < 2 or not _INDEX_HEADER.fullmatch(fold(table.header[0])):
        return table
    if not all(map(str.isdecimal, table.column(0))):
        return table
    names = table.distinct(1)[0]
    headed = fold(table.header[1]) in ("name", "names", "hypothesis")
    worded = any(fold(name) not in _TRUTH and math.isnan(number(name)) for name in names)
    if not (headed or (worded and len(names) == len(table))):
        return table  # the next column is a question, so the numbers are all the names there are
    log.info("%s: the first column numbers the rows, and is not read.", table.name)
    return replace(table, header=table.header[1:], codes=table.codes[:, 1:])


def _note_columns(table: Table) -> set[int]:
    """The columns with a name such as `notes` and any text that is no number, yes or no."""
    notes = set()
    for column, name in enumerate(table.header[1:], 1):
        texts = table.distinct(column)[0] if heads_notes(name) else []
        if any(fold(text) not in _TRUTH and math.isnan(number(text)) for text in texts):
            log.info("%s: this column holds notes, and is not read.", table.place(None, column))
            notes.add(column)
    return notes


def _check_names(table: Table, columns: list[int]) -> None:
    if not table.codes[:, 0].all():
        raise table.error("the hypothesis has no name.", int(table.codes[:, 0].argmin()), 0)
    seen = set()
    for column in columns:
        name = fold(table.header[column])
        if not name or name in seen:
            cause = "another question has this name." if name else "the question has no name."
            raise table.error_at(cause, table.header_row, column)
        seen.add(name)


def _answers(table: Table, column: int) -> tuple[tuple[str, ...], NDArray[np.intp]]:
    """A question's answers, and (H,) the one that each hypothesis gives."""
    texts, which = table.distinct(column)
    folded = [fold(text) for text in texts]
    values = [_TRUTH.get(name, number(text)) for name, text in zip(folded, texts, strict=True)]
    words = [index for index, value in enumerate(values) if math.isnan(value)]

    def refuse(index: int, cause: str) -> Exception:
        return table.error(cause, int(np.argmax(which == index)), column)

    advice = "Every hypothesis needs an answer: fill it in, or list the column under `ignore`."
    if "" in texts:
        raise refuse(texts.index(""), f"the cell is empty. {advice}")
    if words and all(is_missing(folded[index]) for index in words):
        raise refuse(words[0], f"{texts[words[0]]!r} marks a missing answer. {advice}")
    if set(values) <= {0, 1}:
        return YES_NO, np.array(values, dtype=np.intp)[which]
    if not words and not _TRUTH.keys() & folded:
        _, first, code = np.unique(values, return_index=True, return_inverse=True)
        return tuple(texts[index] for index in first), code[which]

    spellings: dict[str, str] = {}
    for index, (name, text) in enumerate(zip(folded, texts, strict=True)):
        if (other := spellings.setdefault(name, text)) != text:
            raise refuse(
                index,
                f"are {other[:40]!r} and {text[:40]!r} one answer? Spell them alike if so, "
                "and otherwise make them differ in more than letter case and spacing.",
            )
    return tuple(texts), which
