"""The files that only plans read: the cost of each question, and a joint distribution."""

from collections.abc import Sequence
from functools import partial
from os import PathLike

import numpy as np

from vuma.beliefs import BeliefModel
from vuma.cells import answer_positions, fold, may_be_thousands, number
from vuma.errors import InputError
from vuma.files.tables import Table, read_table
from vuma.studies.planning.joint import Joint


def read_costs(
    path: str | PathLike[str], questions: Sequence[str], ignore: Sequence[str] = ()
) -> dict[str, float]:
    """The cost of each of `questions`, from the columns `question` and `cost`.

    Rows for the questions in `ignore` are passed over.
    """
    table = read_table(path, expect=("question", "cost"))
    names, costs = table.require("question"), table.require("cost")
    ignored = set(map(fold, ignore))
    table = table.take(np.array([fold(name) not in ignored for name in table.column(names)], bool))
    find = partial(_position, _positions(questions), "question of the space")
    asked = table.parsed(names, find).astype(np.intp)
    _refuse_repeats(table, asked[:, None], "question")
    if missing := [questions[q] for q in np.setdiff1d(range(len(questions)), asked)]:
        raise table.error(f"every question needs a cost. Add {', '.join(missing[:20])}.")
    values = table.parsed(costs, _cost).tolist()
    return {questions[q]: cost for q, cost in zip(asked, values, strict=True)}


def read_joint(path: str | PathLike[str], model: BeliefModel) -> Joint:
    """The joint distribution of some of the model's questions.

    The file has a row per combination of answers, a column per question, and a column per
    hypothesis that holds P(combination | hypothesis).
    """
    table = read_table(path, expect=(*model.hypotheses, *model.questions))
    hypotheses = [table.require(name) for name in model.hypotheses]
    columns = sorted(set(range(len(table.header))) - set(hypotheses))
    if not (columns and len(table)):
        raise table.error("it needs a column per question, and a row per combination of answers.")
    known = _positions(model.questions)
    questions, codes = [], []
    for column in columns:
        try:
            q = _position(known, "hypothesis or question of the model", table.header[column])
        except ValueError as cause:
            raise table.error_at(str(cause), table.header_row, column) from None
        table.find(model.questions[q])  # refuses a second column of this name
        questions.append(model.questions[q])
        codes.append(table.parsed(column, partial(_answer, model.answers[q])))
    combinations = np.array(codes, dtype=np.intp).T
    _refuse_repeats(table, combinations, "combination of answers")
    likelihood = np.column_stack([table.distribution(column) for column in hypotheses])
    joint = Joint(tuple(questions), combinations, likelihood)
    try:
        joint.check(model)
    except InputError as cause:
        raise table.error(str(cause)) from None
    return joint


def _positions(names: Sequence[str]) -> dict[str, int]:
    return {fold(name): position for position, name in enumerate(names)}


def _position(known: dict[str, int], what: str, name: str) -> int:
    if fold(name) not in known:
        raise ValueError(f"{name[:60]!r} is no {what}, which has: {', '.join(list(known)[:20])}.")
    return known[fold(name)]


def _answer(answers: Sequence[str], cell: str) -> int:
    known = answer_positions(answers)
    known = known if fold(cell) in known else _positions(answers)
    return _position(known, "answer to this question in the model", cell)


def _cost(cell: str) -> float:
    if may_be_thousands(cell):
        raise ValueError(f"is {cell} in thousands or a decimal? Write digits alone, or {cell}0.")
    if not (cost := number(cell)) > 0:
        raise ValueError(f"a cost is a number above 0, without a unit, not {cell[:40]!r}.")
    return cost


def _refuse_repeats(table: Table, keys: np.ndarray, what: str) -> None:
    """Refuse a second row with the same (R, C) keys."""
    repeats = np.setdiff1d(range(len(keys)), np.unique(keys, axis=0, return_index=True)[1])
    if repeats.size:
        raise table.error(f"an earlier row has the same {what}.", repeats[0])
