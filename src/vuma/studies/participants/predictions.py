"""The questions that people were asked, and what norms and outside rules say of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from vuma.behaviour.trials import Offer, Responses
from vuma.beliefs import BeliefModel, Floats
from vuma.cells import fold
from vuma.errors import InputError, check_type
from vuma.norms.catalogue import get_norm
from vuma.norms.names import CATALOGUE
from vuma.norms.questions import Norm
from vuma.scoring import usefulness_in
from vuma.spaces import Space

MAX_QUESTIONS = 1_000  # every pair of them is compared in every response
INFORMATIVE = replace(get_norm("any_informative"), name=" informative")  # beside any listed norm

Models = Mapping[str, BeliefModel | Space] | BeliefModel | Space


@dataclass(frozen=True, eq=False)
class Outside:
    """A rule that is known only by its number for each question, whatever the belief."""

    name: str
    values: Mapping[str, Floats]  # (Q,) by model


Rule = Norm | Outside


def score_rules(
    name: str, model: BeliefModel, rules: Sequence[Rule], beliefs: Floats | None = None
) -> Floats:
    """The usefulness (S, K, Q) of the questions of the model called `name`."""
    norms = [rule for rule in rules if isinstance(rule, Norm)]
    if len(norms) == len(rules):
        return usefulness_in(model, norms, beliefs)
    values = np.empty((1 if beliefs is None else len(beliefs), len(rules), len(model.questions)))
    if norms:
        values[:, [isinstance(rule, Norm) for rule in rules]] = usefulness_in(model, norms, beliefs)
    for k, rule in enumerate(rules):
        if isinstance(rule, Outside):
            values[:, k] = rule.values[name]
    return values


def outside_rules(table: pd.DataFrame, responses: Responses) -> list[Outside]:
    """A rule for each column of `table` besides `model` and `question`.

    A study of one model needs no column for it. Rows for what nobody was asked are passed over.
    """
    offers, names = responses.offers, [c for c in table if c not in ("model", "question")]
    if not names or "question" not in table or ("model" not in table and len(offers) > 1):
        raise InputError("Predictions need the columns model and question, and one for each rule.")
    if taken := [name for name in names if name in (*CATALOGUE, "random")]:
        raise InputError(
            f"vuma uses the name {taken[0]} itself: rename that column of predictions."
        )
    models = table.get("model", [offers[0].model] * len(table))
    rows: dict[tuple[str, str], int] = {}
    for row, (model, question) in enumerate(zip(models, table["question"], strict=True)):
        if rows.setdefault((fold(str(model)), fold(str(question))), row) != row:
            raise InputError(f"The predictions have two rows for {question} in {model}.")
    numbers, values = table[names].apply(pd.to_numeric, errors="coerce").to_numpy(float), {}
    numbers = np.vstack([numbers, np.full(len(names), np.nan)])
    for offer in offers:
        own = numbers[[rows.get((fold(offer.model), fold(q)), -1) for q in offer.questions]]
        for question, rule in np.argwhere(np.isnan(own)):
            raise InputError(
                f"The predictions of {names[rule]} lack a number for {offer.questions[question]} "
                f"in {offer.model}."
            )
        values[offer.model] = own
    return [
        Outside(str(name), {model: own[:, k] for model, own in values.items()})
        for k, name in enumerate(names)
    ]


def asked_models(responses: Responses, models: Models) -> list[BeliefModel]:
    """For each of `responses.offers`, its model with just the questions asked, in their order."""
    if not isinstance(models, Mapping):
        models = {offer.model: models for offer in responses.offers[:1]}
    return [_asked(offer, models) for offer in responses.offers]


def asked_questions(
    models: Mapping[str, BeliefModel], only: Sequence[str] | None = None
) -> dict[str, tuple[str, ...]]:
    """The questions of each model that people were asked: all, or `only` these."""
    if only is None:
        return {name: model.questions for name, model in models.items()}
    for name, model in models.items():
        _positions(name, model, only)
    return dict.fromkeys(models, tuple(only))


def _positions(name: str, model: BeliefModel, questions: Sequence[str]) -> list[int]:
    """Where in the model called `name` each of `questions` is."""
    position = {question: q for q, question in enumerate(model.questions)}
    for question in questions:
        if question not in position:
            raise InputError(
                f"The model {name} has no question {question!r}. "
                f"It has: {', '.join(model.questions[:20])}."
            )
    if not 2 <= len(set(questions)) == len(questions) <= MAX_QUESTIONS:
        raise InputError(
            f"Responses to the model {name} must compare 2 to {MAX_QUESTIONS:,} different "
            f"questions, each once, but there are {len(questions):,}."
        )
    return [position[question] for question in questions]


def _asked(offer: Offer, models: Mapping[str, BeliefModel | Space]) -> BeliefModel:
    if offer.model not in models:
        raise InputError(f"There are responses to the model {offer.model}, which was not given.")
    given = models[offer.model]
    check_type("models", given, BeliefModel | Space, "what read_model or read_space gives")
    model = given.model() if isinstance(given, Space) else given
    if offer.questions == model.questions and 2 <= len(model.questions) <= MAX_QUESTIONS:
        return model
    asked = _positions(offer.model, model, offer.questions)
    answers = tuple(model.answers[q] for q in asked)
    likelihood = model.likelihood[asked, :, : max(map(len, answers))]
    return replace(model, questions=offer.questions, answers=answers, likelihood=likelihood)
