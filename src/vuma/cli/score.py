"""`vuma score`: a model's questions as a table for people."""

import textwrap
import unicodedata
from collections.abc import Sequence
from itertools import combinations, compress

import numpy as np

from vuma.beliefs import BeliefModel, Floats
from vuma.display import printable
from vuma.files.results import as_csv
from vuma.scoring import usefulness_in
from vuma.spaces import Space
from vuma.studies.models import chosen_norms, question_columns
from vuma.ties import best, ranks

_LISTED = 6  # questions named in a sentence


def score_text(model: BeliefModel | Space, norms: Sequence[str] | None, csv: bool) -> str:
    chosen = chosen_norms(model, norms)
    columns = question_columns(model, chosen)
    if csv:
        return as_csv(columns)
    names, questions = [norm.name for norm in chosen], list(map(printable, model.questions))
    values = [columns[name] for name in names]
    merits = [
        usefulness_in(model, norm)[0, 0] if norm.merit else value
        for norm, value in zip(chosen, values, strict=True)
    ]
    tops = [best(column).tolist() for column in merits]
    cells = [
        [f"{_number(value)}{'*' if top else ' '}" for value, top in zip(*column, strict=True)]
        for column in zip(values, tops, strict=True)
    ]
    opposed = any(_opposed(a, b) for a, b in combinations(map(ranks, merits), 2))
    verdict = _verdict(names, questions, tops, opposed) if len(names) > 1 else []
    return "\n".join([*_table(names, questions, cells), "", "* the norm's best", *verdict, ""])


def _table(names: list[str], questions: list[str], cells: list[list[str]]) -> list[str]:
    first = max(map(_width, ["question", *questions]))
    lines = [name + " " * (first - _width(name)) for name in ["question", *questions]]
    for name, column in zip(names, cells, strict=True):
        column = [f"{name} ", *column]
        width = max(map(len, column)) + 1
        lines = [line + cell.rjust(width) for line, cell in zip(lines, column, strict=True)]
    return [line.rstrip() for line in lines]


def _opposed(first: Floats, second: Floats) -> bool:
    """Whether two rankings order some two questions oppositely. A tie opposes nothing."""
    return bool((np.diff(second[np.lexsort((second, first))]) < 0).any())


def _verdict(
    names: list[str], questions: list[str], tops: list[list[bool]], opposed: bool
) -> list[str]:
    if shared := list(compress(questions, np.all(tops, axis=0))):
        rest = "but disagree on the order of the rest" if opposed else "and disagree nowhere"
        return [f"The norms agree on the best question ({_listed(shared)}), {rest}."]
    camps: dict[tuple[str, ...], list[str]] = {}
    for name, top in zip(names, tops, strict=True):
        camps.setdefault(tuple(compress(questions, top)), []).append(name)
    lines = [f"  {_listed(choice)}: {', '.join(camp)}" for choice, camp in camps.items()]
    wrapped = (textwrap.fill(line, 100, subsequent_indent="    ") for line in lines)
    return ["The norms disagree on the best question:", *wrapped]


def _listed(questions: Sequence[str]) -> str:
    more = f" and {len(questions) - _LISTED:,} more" if len(questions) > _LISTED else ""
    return " = ".join(questions[:_LISTED]) + more


def _number(value: float) -> str:
    return f"{value:.4f}" if value == 0 or 1e-3 <= abs(value) < 1e6 else f"{value:.2e}"


def _width(text: str) -> int:
    """How many columns of a terminal the text fills."""
    wide = sum(unicodedata.east_asian_width(c) in "WF" for c in text)
    return len(text) + wide - sum(map(bool, map(unicodedata.combining, text)))
