"""What each norm predicts that people will say."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from vuma.behaviour.kinds import Kind
from vuma.behaviour.trials import Offer, Responses
from vuma.beliefs import BeliefModel, Floats
from vuma.errors import InputError
from vuma.norms.catalogue import NormLike, resolve
from vuma.norms.questions import Norm
from vuma.scoring import merit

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


def usable_norms(norms: Sequence[NormLike], models: Sequence[BeliefModel]) -> list[Norm]:
    """Those of `norms` that can score every model, each once. The others are logged."""
    usable = resolve(norms, models)
    if not usable:
        raise InputError("None of the norms can score all the models that people responded to.")
    return usable


def predicted_ranks(
    models: Sequence[BeliefModel], norms: Sequence[NormLike], kind: Kind
) -> list[Floats]:
    """For each model, the mid-ranks (K, Q) that the norms give its questions.

    For a single choice, a norm predicts only which questions are best, and ties the rest.
    """
    alike = defaultdict(list)
    for m, model in enumerate(models):
        alike[model.likelihood.shape].append(m)
    predicted: dict[int, Floats] = {}
    for batch in alike.values():
        merits = merit(
            np.stack([models[m].prior for m in batch]),
            np.stack([models[m].yes_first for m in batch]),
            norms,
        )
        ranked = kind.predict(merits)
        predicted.update(zip(batch, ranked.swapaxes(0, 1), strict=True))
    return [predicted[m] for m in range(len(models))]
