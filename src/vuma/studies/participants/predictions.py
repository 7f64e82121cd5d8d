"""The questions of each model that people were asked."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from vuma.behaviour.trials import Offer, Responses
from vuma.beliefs import BeliefModel
from vuma.errors import InputError

MAX_QUESTIONS = 1_000  # every pair of them is compared in every response


def asked_models(responses: Responses, models: Mapping[str, BeliefModel]) -> list[BeliefModel]:
    """For each of `responses.offers`, its model with just the questions asked, in their order."""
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


def _asked(offer: Offer, models: Mapping[str, BeliefModel]) -> BeliefModel:
    if offer.model not in models:
        raise InputError(f"There are responses to the model {offer.model}, which was not given.")
    model = models[offer.model]
    asked = _positions(offer.model, model, offer.questions)
    answers = tuple(model.answers[q] for q in asked)
    likelihood = model.likelihood[asked, :, : max(map(len, answers))]
    return replace(model, questions=offer.questions, answers=answers, likelihood=likelihood)
