"""Tables of a belief model's usefulness, by question and by answer."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from vuma.beliefs import BeliefModel
from vuma.errors import InputError
from vuma.norms.catalogue import Norms, resolve
from vuma.norms.names import NELSON
from vuma.norms.questions import Norm
from vuma.scoring import answer_usefulness, usefulness_of
from vuma.spaces import Space

if TYPE_CHECKING:
    import pandas as pd

Columns = dict[str, Any]  # not a frame, so that `vuma score` and its jobs start without pandas


def score(model: BeliefModel | Space, norms: Norms | None = None) -> "pd.DataFrame":
    """A row per question and a column per norm: by default, those of Nelson's six that apply."""
    import pandas as pd

    return pd.DataFrame(question_columns(model, chosen_norms(model, norms))).set_index("question")


def score_answers(model: BeliefModel | Space, norms: Norms | None = None) -> "pd.DataFrame":
    """A row per answer, with its probability. A norm that has no value for an answer gives NaN."""
    import pandas as pd

    model = model.model() if isinstance(model, Space) else model
    table = pd.DataFrame(answer_columns(model, chosen_norms(model, norms)))
    return table.set_index(["question", "answer"])


def chosen_norms(model: BeliefModel | Space, norms: Norms | None) -> list[Norm]:
    """The norms that were asked for, or those of Nelson's six that can score `model`."""
    if not isinstance(model, BeliefModel | Space):
        raise InputError(
            f"That is a {type(model).__name__}, not a model from vuma.read_model or a space."
        )
    return resolve(NELSON, [model]) if norms is None else resolve(norms)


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
    for norm in norms:
        if norm.answer_refusal(len(model.prior)):
            columns[norm.name] = np.full(counts.sum(), np.nan)
        else:
            columns[norm.name] = answer_usefulness(model.prior, model.likelihood, norm)[real]
    return columns
