"""Tables of a belief model's usefulness, by question and by answer."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from vuma.beliefs import BeliefModel
from vuma.norms.catalogue import Norms, default_norms, resolve
from vuma.norms.questions import Norm
from vuma.norms.utility import with_payoffs
from vuma.scoring import answer_usefulness, usefulness_of
from vuma.spaces import Space

Columns = dict[str, Any]  # not a frame, so that `vuma score` and its jobs start without pandas


def chosen_norms(model: BeliefModel | Space, norms: Norms | None) -> list[Norm]:
    return default_norms(model.shape) if norms is None else resolve(norms)


def question_columns(model: BeliefModel | Space, norms: Sequence[Norm]) -> Columns:
    values = usefulness_of(model, norms)
    by_norm = {norm.name: column for norm, column in zip(norms, values, strict=True)}
    return {"question": model.questions, **by_norm}


def answer_columns(model: BeliefModel, norms: Sequence[Norm]) -> Columns:
    counts = np.array([len(answers) for answers in model.answers])
    real = np.arange(model.likelihood.shape[-1]) < counts[:, None]
    columns: Columns = {
        "question": [model.questions[q] for q in real.nonzero()[0]],
        "answer": [answer for answers in model.answers for answer in answers],
        "probability": np.einsum("h,qha->qa", model.prior, model.likelihood)[real],
    }
    for norm in with_payoffs(norms, model.payoffs):
        if norm.answer_refusal(len(model.prior)):
            columns[norm.name] = np.full(counts.sum(), np.nan)
        else:
            columns[norm.name] = answer_usefulness(model.prior, model.likelihood, norm)[real]
    return columns
