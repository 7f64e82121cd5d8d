"""Measures of a scored belief model: Tables 3 to 6, 8 to 10, 12 and A1 of Nelson (2005)."""

import math
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from vuma.report.replication.measure import PaperStudy, Unavailable, entry, missing
from vuma.ties import compare, ranks


def shape(study: PaperStudy) -> str:
    model = study.run.model(study.name)
    sizes = len(model.hypotheses), len(model.questions), sum(map(len, model.answers))
    return "{} hypotheses, {} questions, {} answers".format(*sizes)


def prior(study: PaperStudy, hypothesis: str) -> float:
    model = study.run.model(study.name)
    return float(model.prior[_place(model.hypotheses, hypothesis)])


def likelihood(study: PaperStudy, question: str, answer: str, hypothesis: str) -> float:
    model = study.run.model(study.name)
    q, h = _place(model.questions, question), _place(model.hypotheses, hypothesis)
    return float(model.likelihood[q, h, _place(model.answers[q], answer)])


def posterior(study: PaperStudy, question: str, heard: str, hypothesis: str) -> float:
    joint = prior(study, hypothesis) * likelihood(study, question, heard, hypothesis)
    total = answer(study, question, heard, "probability")
    return joint / total if total else math.nan


def question(study: PaperStudy, name: str, norm: str) -> float:
    return float(entry(_questions(study, norm), name))


def answer(study: PaperStudy, question: str, name: str, column: str) -> float:
    return float(entry(_answers(study, question, column), name))


def log2_diagnosticity(study: PaperStudy, question: str, name: str) -> float:
    return answer(study, question, name, "log_diagnosticity") * math.log2(10)


def right_guess(study: PaperStudy, name: str) -> float:
    before = float(study.run.model(study.name).prior.max())
    return before + question(study, name, "probability_gain")


def beats(study: PaperStudy, norm: str, better: str, worse: str) -> bool:
    values = _questions(study, norm)
    return bool(compare(entry(values, better), entry(values, worse)) > 0)


def order(study: PaperStudy, norm: str) -> str:
    return _in_order(_questions(study, norm))


def answer_order(study: PaperStudy, question: str, norm: str) -> str:
    return _in_order(_answers(study, question, norm))


def best(study: PaperStudy, norm: str, count: str) -> str:
    """The questions ranked `count` or better."""
    return _names(q for q, rank in _ranks(_questions(study, norm)).items() if rank <= int(count))


def infinite(study: PaperStudy, norm: str) -> str:
    return _names(q for q, value in _questions(study, norm).items() if value == math.inf)


def useful_without_gain(study: PaperStudy, norm: str) -> str:
    gain = _questions(study, "probability_gain")
    return _names(q for q, value in _questions(study, norm).items() if value and not gain[q])


def infinite_if_telling(study: PaperStudy, norm: str) -> bool:
    """Whether `norm` is infinite for just those questions that give any information."""
    information = _questions(study, "information_gain")
    values = _questions(study, norm)
    return all((values[q] == math.inf) == (information[q] > 0) for q in values)


def _names(questions: Iterable[str]) -> str:
    return ", ".join(sorted(questions))


def _questions(study: PaperStudy, norm: str) -> dict[str, float]:
    return study.column("questions", "question", norm)


def _answers(study: PaperStudy, question: str, column: str) -> dict[str, float]:
    table = study.table("answers")
    if column not in table:
        raise missing(column)
    rows = zip(table["question"], table["answer"], table[column], strict=True)
    return {name: value for asked, name, value in rows if asked == question}


def _ranks(values: Mapping[str, float]) -> dict[str, float]:
    if not values:
        raise Unavailable("The model has no such question.")
    return dict(zip(values, ranks(np.array(list(values.values()))), strict=True))


def _in_order(values: Mapping[str, float]) -> str:
    """Such as "A > B = C", with ties in alphabetical order."""
    ranked = _ranks(values)
    tiers: dict[float, list[str]] = {rank: [] for rank in sorted(ranked.values())}
    for name in sorted(ranked):
        tiers[ranked[name]].append(name)
    return " > ".join(" = ".join(tier) for tier in tiers.values())


def _place(names: Sequence[str], name: str) -> int:
    if name not in names:
        raise Unavailable(f"The model has no {name!r}.")
    return names.index(name)
