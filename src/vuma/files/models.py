"""Belief model files: a column per hypothesis, a row per answer, and a row for the prior."""

import logging
import math
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import chain, compress
from os import PathLike

import numpy as np

from vuma.beliefs import MAX_HYPOTHESES, BeliefModel, Floats, Payoffs
from vuma.cells import (
    fold,
    heads_notes,
    may_be_thousands,
    number,
    probability,
    text_field,
    tidy,
)
from vuma.errors import InputError
from vuma.files.payoffs import payoff, read_payoffs
from vuma.files.rounding import as_distributions
from vuma.files.sheets import NAME_COLUMNS, Row, Sheet, create_csv, open_sheet

log = logging.getLogger(__name__)

MAX_PROBABILITIES = 20_000_000  # questions x hypotheses x most answers
MAX_OF_A_QUESTION = 4_000_000  # hypotheses x answers, which are checked and scored together
MAX_ROWS = 100_000
_QUESTION, _ANSWER = ("question", "questions"), ("answer", "answers")
PRIOR = ("prior", "priors", "prior probability", "prior probabilities", "base rate", "base rates")
_LIKE_PRIOR = re.compile(r"\bprior|base.?rate|^p ?\([^|]*\)$")
_PREVALENCE = re.compile(r"(prevalence|base.?rate)s?( ?\(.*\))?")
_PAYOFFS = "payoff for decision"  # in the question column, beside the decision
_LIKE_PAYOFFS = re.compile(r"(pay.?offs?|utility|utilities)( ?\(.*\))?")


@dataclass
class _Question:
    name: str
    row_numbers: list[int] = field(default_factory=list)
    answers: list[str] = field(default_factory=list)
    rows: list[Floats] = field(default_factory=list)  # each (H,)


def read_model(
    path: str | PathLike[str], payoffs: str | PathLike[str] | None = None
) -> BeliefModel:
    """The belief model in a CSV, TSV or xlsx file.

    Parameters
    ----------
    path
        A file with the columns `question` and `answer`, and one per hypothesis. Without a row
        called `prior`, hypotheses are equally likely. A question with one row is a yes/no question,
        whose other answer is the complement.
    payoffs
        A file with a column `decision` and one per hypothesis, for a model that holds none itself.

    Examples
    --------
    >>> model = vuma.read_model("resources/nelson2005/worked_example.csv")
    >>> model.questions
    ('Hula', 'Drink')
    """
    sheet, rows = open_sheet(path, _QUESTION)
    if len(sheet.header) - sheet.header.count("") > MAX_HYPOTHESES + 2:
        raise sheet.error_at(f"the model is over the limit of {MAX_HYPOTHESES:,} hypotheses.")
    start = replace(sheet, header=sheet.header[:NAME_COLUMNS])
    question, answer = start.require(*_QUESTION), start.find(*_ANSWER)
    columns = np.flatnonzero([bool(name) for name in sheet.header])
    notes, rows = _note_columns(sheet, rows)
    columns = columns[(columns != question) & (columns != answer) & ~np.isin(columns, notes)]
    hypotheses = tuple(sheet.header[column] for column in columns.tolist())
    if not hypotheses:
        raise sheet.error_at("the header needs a column per hypothesis.", sheet.header_row)
    if len(set(hypotheses)) < len(hypotheses):
        [(name, _)] = Counter(hypotheses).most_common(1)
        raise sheet.error_at(f"two hypotheses are called {name!r}.", sheet.header_row)

    by_name = _gather(sheet, rows, question, answer, columns)
    paid = _payoffs(sheet, by_name.pop(_PAYOFFS, None), answer)
    if payoffs is not None:
        if paid:
            raise sheet.error_at(f"it has payoffs, and so has {payoffs}. Keep one of the two.")
        paid = read_payoffs(payoffs, hypotheses)
    prior = _prior(sheet, by_name.pop("prior", None), list(by_name.values()), len(hypotheses))
    questions = list(by_name.values())
    if not questions:
        raise sheet.error_at("the model has no questions. Add a row for each answer.")
    answers = tuple(_answers(sheet, each, answer) for each in questions)
    likelihood = np.zeros((len(questions), len(hypotheses), max(map(len, answers))))
    for each in questions:
        if len(each.rows) > 1:
            _check_sums(sheet, each, columns)
    # Rows are freed, the newest first, as they are copied: a large model is never held twice.
    for table, each in zip(likelihood[::-1], questions[::-1], strict=True):
        if len(each.rows) == 1:
            np.subtract(1, each.rows[0], out=table[:, 1])
        while each.rows:
            last = each.rows.pop()
            table[:, len(each.rows)] = last
    del sheet, start, columns
    return BeliefModel(
        hypotheses, tuple(each.name for each in questions), answers, prior, likelihood, paid
    )


def _note_columns(sheet: Sheet, rows: Iterator[Row]) -> tuple[list[int], Iterator[Row]]:
    """The columns with a name such as `notes` that start with no number, and `rows` again."""
    top = []
    for row in rows:
        top.append(row)
        if any(map(tidy, row)):
            break
    notes = [
        column
        for column, cell in enumerate(top[-1][:NAME_COLUMNS] if top else [])
        if heads_notes(sheet.header[column], "source") and math.isnan(number(cell))
    ]
    for column in notes:
        log.info("%s: this column holds notes, and is not read.", sheet.place(None, column))
    return notes, chain(top, rows)


def _gather(
    sheet: Sheet, rows: Iterator[Row], question: int, answer: int | None, columns: np.ndarray
) -> dict[str, _Question]:
    """The rows of each question and of the prior, by folded name."""
    wanted = np.bincount(columns, minlength=len(sheet.header)).astype(bool).tolist()
    unnamed = [column for column, name in enumerate(sheet.header) if not name]
    by_name: dict[str, _Question] = {}
    name, most_answers = "", 2
    for row_number, row in enumerate(rows, sheet.header_row + 1):
        if not any(map(tidy, row)):
            continue
        for column in unnamed:
            if tidy(row[column]):
                raise sheet.error_at("this column has no name in the header.", row_number, column)
        label = "" if answer is None else tidy(row[answer])
        # A merged cell names its question in the first row only.
        name = tidy(row[question]) or (name if label and fold(name) not in PRIOR else "")
        if not name:
            raise sheet.error_at("the question has no name.", row_number, question)
        key = "prior" if fold(name) in PRIOR else fold(name)
        each = by_name.setdefault(key, _Question(name))
        most_answers = max(most_answers, 0 if key == _PAYOFFS else len(each.rows) + 1)
        size = (len(by_name) - ("prior" in by_name)) * len(columns) * most_answers
        widest = len(columns) * max(most_answers, len(each.rows) + 1)
        if size > MAX_PROBABILITIES or widest > MAX_OF_A_QUESTION or row_number > MAX_ROWS:
            raise sheet.error_at(
                f"the model is over the limit of {MAX_ROWS:,} rows, {MAX_PROBABILITIES:,} "
                "probabilities (questions x hypotheses x answers), or "
                f"{MAX_OF_A_QUESTION:,} for one question.",
                row_number,
            )
        each.row_numbers.append(row_number)
        each.answers.append(label)
        cells = list(compress(row, wanted))
        if key == _PAYOFFS:
            each.rows.append(_parsed(sheet, cells, payoff, row_number, columns))
        else:
            if _LIKE_PAYOFFS.fullmatch(key):
                _check_not_payoffs(sheet, each, list(map(number, cells)))
            each.rows.append(_probabilities(sheet, cells, row_number, columns))
        row.clear()  # or its text stays in memory while the next row is read
    return by_name


def _probabilities(sheet: Sheet, row: Row, row_number: int, columns: np.ndarray) -> Floats:
    with suppress(ValueError):  # plain decimals, the form of large files, need no closer look
        values = np.fromiter(map(float, row), float, len(row))
        if values.min() >= 0 and values.max() <= 1 and "_" not in "".join(row):
            return values
    return _parsed(sheet, row, probability, row_number, columns)


def _parsed(
    sheet: Sheet, row: Row, parse: Callable[[str], float], row_number: int, columns: np.ndarray
) -> Floats:
    parse, parsed = cache(parse), []
    try:
        for cell in row:
            parsed.append(parse(cell))
    except ValueError as cause:
        raise sheet.error_at(str(cause), row_number, columns[len(parsed)]) from None
    return np.array(parsed)


def _check_not_payoffs(sheet: Sheet, question: _Question, values: list[float]) -> None:
    """Refuse the latest row of a question that is called `payoff`, unless it is plainly one."""
    answer = fold(question.answers[-1])
    chances = all(0 <= value <= 1 for value in values)
    if not (chances and (answer in ("yes", "no") or (answer and not set(values) <= {0, 1}))):
        raise sheet.error_at(
            f"is {question.name!r} a question? Then give it another name. Payoffs go in a file "
            "of their own, with a column 'decision' and one per hypothesis, which is named as "
            "`payoffs` beside the model.",
            question.row_numbers[-1],
        )
    if len(question.answers) == 1:
        place = sheet.place(question.row_numbers[0])
        log.warning("%s: %r is read as a question, not as payoffs.", place, question.name)


def _payoffs(sheet: Sheet, rows: _Question | None, column: int | None) -> Payoffs | None:
    if rows is None:
        return None
    seen = {""}
    for row_number, decision in zip(rows.row_numbers, map(fold, rows.answers), strict=True):
        if decision in seen:
            cause = "each decision needs a name of its own, in the column 'answer'."
            raise sheet.error_at(cause, row_number, column)
        seen.add(decision)
    return Payoffs(tuple(rows.answers), np.array(rows.rows))


def _prior(sheet: Sheet, prior: _Question | None, questions: list[_Question], size: int) -> Floats:
    if prior is None:
        bare = [each for each in questions if each.answers == [""]]
        alone = len(bare) == 1 < len(questions)
        for each in bare:
            name, sums_to_one = fold(each.name), abs(each.rows[0].sum() - 1) < 0.02
            if _PREVALENCE.fullmatch(name) or (sums_to_one and (alone or _LIKE_PRIOR.search(name))):
                raise sheet.error_at(
                    f"is {each.name!r} the prior? Then call it 'prior'. If not, name its answer.",
                    each.row_numbers[0],
                )
        log.info("%s: no row is called 'prior', so the hypotheses are equally likely.", sheet.name)
        return np.full(size, 1 / size)
    if len(prior.rows) > 1:
        raise sheet.error_at("the model has a second prior.", prior.row_numbers[1])
    if "prior" not in fold(prior.name):
        log.warning("%s: %r is read as the prior.", sheet.place(prior.row_numbers[0]), prior.name)
    place = f"{sheet.place(prior.row_numbers[0])} (the prior)"
    return as_distributions(prior.rows[0][:, None], lambda _: place)[:, 0]


def _answers(sheet: Sheet, question: _Question, column: int | None) -> tuple[str, ...]:
    if len(question.answers) == 1:
        return _with_complement(question.answers[0] or "yes")
    seen = {""}
    for row_number, answer in zip(question.row_numbers, question.answers, strict=True):
        if answer in seen:
            raise sheet.error_at(
                f"{question.name!r} has several rows, so each needs an answer of its own.",
                row_number,
                column,
            )
        seen.add(answer)
    return tuple(question.answers)


def _with_complement(answer: str) -> tuple[str, str]:
    return answer, {"yes": "no", "no": "yes"}.get(fold(answer), f"not {answer}")


def _check_sums(sheet: Sheet, question: _Question, columns: np.ndarray) -> None:
    """Make the rows of `question` sum to 1 under each hypothesis, if they were only rounded."""

    def place(hypothesis: int) -> str:
        start = sheet.place(question.row_numbers[0], columns[hypothesis])
        return f"{start} (the answers to {question.name!r})"

    rescaled = as_distributions(np.array(question.rows), place)
    for row, values in zip(question.rows, rescaled, strict=True):
        row[:] = values


def _unambiguous(value: float) -> str:
    """1.125 as 1.1250, which no one takes for a thousand."""
    return repr(value) + "0" * may_be_thousands(repr(value))


def write_model(model: BeliefModel, path: str | PathLike[str]) -> None:
    """Write a model as CSV in decimals, which `read_model` reads back exactly.

    Parameters
    ----------
    model
        Its questions need distinct names, none of them 'prior'.
    path
        A file of this name is replaced.

    Examples
    --------
    >>> model = vuma.read_model("resources/nelson2005/worked_example.csv")
    >>> vuma.write_model(model.update("Hula", "worn"), "after.csv")
    """
    if not isinstance(model, BeliefModel):
        raise InputError(f"That is a {type(model).__name__}, not a belief model.")
    questions = [fold(question) for question in model.questions]
    if set(questions) & {*PRIOR, _PAYOFFS} or len(set(questions)) < len(questions):
        raise InputError("In a file, questions need distinct names, and none can be 'prior'.")
    if not set(_QUESTION[:1] + _ANSWER[:1]).isdisjoint(map(fold, model.hypotheses)):
        raise InputError("In a file, no hypothesis can be called 'question' or 'answer'.")

    yes_no = [answers == _with_complement(answers[0]) for answers in model.answers]
    # They get one row each, unless that would change the last digit of any other answer.
    one_row = all(np.array_equal(t[:, 1], 1 - t[:, 0]) for t in compress(model.likelihood, yes_no))

    def line(
        question: str, answer: str, values: Floats, show: Callable[[float], str] = repr
    ) -> str:
        names = text_field(question), answer and text_field(answer)
        return ",".join([*names, *map(show, values.tolist())]) + "\n"

    with create_csv(path) as file:
        file.write(",".join(["question", "answer", *map(text_field, model.hypotheses)]) + "\n")
        file.write(line("prior", "", model.prior))
        if paid := model.payoffs:
            for decision, values in zip(paid.decisions, paid.values, strict=True):
                file.write(line(_PAYOFFS, decision, values, _unambiguous))
        for question, answers, table, short in zip(
            model.questions, model.answers, model.likelihood, yes_no, strict=True
        ):
            for index, answer in enumerate(answers[:1] if one_row and short else answers):
                file.write(line(question, answer, table[:, index]))
