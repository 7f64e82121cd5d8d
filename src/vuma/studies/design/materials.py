"""What participants see: counterbalanced sheets, their key, and training trials."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from vuma.beliefs import BeliefModel, Floats
from vuma.errors import InputError
from vuma.seeds import generator
from vuma.studies.design.model_code import CODE, model_code


@dataclass(frozen=True)
class Handout:
    """One version of the stimuli: the model as its reader sees it, and what each name hides."""

    number: int
    shown: BeliefModel
    questions: tuple[str, ...]  # the model's own name for each of `shown.questions`
    hypotheses: tuple[str, ...]  # the same for `shown.hypotheses`
    code: str  # of the model that the sheet was made from
    model: str = ""  # its name, if it is one of a set
    booklet: int | None = None  # the participant who gets this sheet, with others of that set


def counterbalance(model: BeliefModel, sheets: int | None = None) -> list[Handout]:
    """Sheets that rotate the order of the Q questions, their names, and the H hypotheses' names.

    Each run of Q sheets shows every question once in each position and once under each name, and
    Q * Q * H sheets cross all three. The default is that many, or fewer whole rounds of Q * H if
    it is above 64. The first sheet uses the model's own names.

    With payoffs, the hypotheses change places but keep their names: to eat the poisonous kind must
    not come to pay.
    """
    count, kinds, _ = model.likelihood.shape
    if len(set(model.answers)) > 1:
        raise InputError("Questions can only swap names if they all have the same answers.")
    if sheets is None:
        sheets = count * kinds * int(np.clip(64 // (count * kinds), 1, count))
    if sheets < 1:
        raise InputError(f"There must be at least one sheet, not {sheets}.")
    # 0, 1, -1, 2, ...: with an even Q, each question then follows each other equally often.
    zigzag = np.array([(p + 1) // 2 * (1 if p % 2 else -1) for p in range(count)])
    code, paid, result = model_code(model), model.payoffs, []
    for s in range(sheets):
        run = s // count
        order = (zigzag + s) % count
        kind = (np.arange(kinds) + run + run // math.lcm(count, kinds)) % kinds
        labels = tuple(model.questions[q] for q in (order + s + run) % count)
        questions = tuple(model.questions[q] for q in order)
        hypotheses = tuple(model.hypotheses[h] for h in kind)
        shown = BeliefModel(
            hypotheses if paid else model.hypotheses,
            labels,
            model.answers,
            model.prior[kind],
            model.likelihood[order][:, kind],
            paid and replace(paid, values=paid.values[:, kind]),
        )
        result.append(Handout(s + 1, shown, questions, hypotheses, code))
    return result


def booklets(models: Mapping[str, BeliefModel], participants: int | None = None) -> list[Handout]:
    """Each participant's sheet of each of the models, whose order rotates too."""
    versions = [counterbalance(model, participants) for model in models.values()]
    if len(versions) == 1:
        return versions[0]
    names, sheets = list(models), list[Handout]()
    # An extra turn now and then keeps the order from moving in step with the questions'.
    period = math.lcm(len(names), len(versions[0][0].questions))
    for person, own in enumerate(zip(*versions, strict=True)):
        for e in np.roll(range(len(names)), -person - person // period).tolist():
            number = len(sheets) + 1
            sheets.append(replace(own[e], number=number, model=names[e], booklet=person + 1))
    return sheets


def key(sheets: list[Handout]) -> pd.DataFrame:
    """Which question each sheet shows under each label, and what it calls each hypothesis."""
    return pd.DataFrame(
        {"sheet": sheet.number, "position": position + 1, "label": label, "question": question}
        | {
            f"label for {hypothesis}": name
            for hypothesis, name in zip(sheet.hypotheses, sheet.shown.hypotheses, strict=True)
        }
        | ({"model": sheet.model} if sheet.model else {})
        | {CODE: sheet.code}
        for sheet in sheets
        for position, (label, question) in enumerate(
            zip(sheet.shown.questions, sheet.questions, strict=True)
        )
    )


def response_sheet(model: BeliefModel, sheets: list[Handout]) -> pd.DataFrame:
    """A row for each sheet, with its reader and an empty column for each of the model's labels."""
    return pd.DataFrame(
        {"id": sheet.booklet or sheet.number, "sheet": sheet.number}
        | ({"model": sheet.model} if sheet.model else {})
        | dict.fromkeys(model.questions)
        | {CODE: sheet.code}
        for sheet in sheets
    )


def population(model: BeliefModel) -> int:
    """How many creatures make every natural frequency whole: 100, 1,000 or 10,000 if they do."""

    def denominator(probabilities: Floats) -> int:
        exact = (Fraction(p).limit_denominator(10**6) for p in np.unique(probabilities))
        return math.lcm(*(fraction.denominator for fraction in exact))

    size = denominator(model.prior) * denominator(model.likelihood)
    return next((whole for whole in (100, 1_000, 10_000) if whole % size == 0), math.lcm(size, 10))


def training_trials(model: BeliefModel, trials: int, seed: int) -> pd.DataFrame:
    """Creatures in random order, with every count within one of what the model expects.

    Answers are dealt evenly over the combinations of the earlier questions' answers, so that the
    questions are also as good as independent given the hypothesis.
    """
    if trials < 1:
        raise InputError(f"There must be at least one training trial, not {trials}.")
    kinds = _whole_counts(model.prior, trials)
    columns = [np.repeat(np.arange(len(kinds)), kinds)]
    for table in model.likelihood:
        answers = np.empty(trials, dtype=int)
        dealt = [_dealt(_whole_counts(row, count)) for row, count in zip(table, kinds, strict=True)]
        answers[np.lexsort(columns[::-1])] = np.concatenate(dealt)
        columns.append(answers)
    order = generator(seed, "training trials").permutation(trials)
    headers, names = ("hypothesis", *model.questions), (model.hypotheses, *model.answers)
    return pd.DataFrame(
        {"trial": np.arange(1, trials + 1)}
        | {
            header: np.array(choices, dtype=object)[column[order]]
            for header, choices, column in zip(headers, names, columns, strict=True)
        }
        | {CODE: model_code(model)}
    )


def training_list(models: Mapping[str, BeliefModel], trials: int, seed: int) -> pd.DataFrame:
    """The training trials of each model, which a first column names if there are several."""
    # Or environments with like priors would show their kinds in the same order.
    tables = [training_trials(m, trials, seed + e) for e, m in enumerate(models.values())]
    if len(tables) == 1:
        return tables[0]
    return pd.concat(tables, keys=list(models), names=["model"]).droplevel(1).reset_index()


def _whole_counts(probabilities: Floats, total: int) -> NDArray[np.int64]:
    """Counts that sum to `total`, by largest remainder."""
    expected = probabilities / probabilities.sum() * total
    counts: NDArray[np.int64] = np.floor(expected + 1e-9).astype(np.int64)
    # A rare outcome is rounded up first: never to see it would teach that it is impossible.
    claim = expected - counts + ((counts == 0) & (expected > 0))
    counts[np.argsort(-claim, kind="stable")[: total - counts.sum()]] += 1
    return counts


def _dealt(counts: NDArray[np.int64]) -> NDArray[np.int64]:
    """Each outcome as often as its count, spread evenly along one sequence."""
    places = np.concatenate([(np.arange(count) + 0.5) / max(count, 1) for count in counts])
    return np.repeat(np.arange(len(counts)), counts)[np.argsort(places, kind="stable")]
