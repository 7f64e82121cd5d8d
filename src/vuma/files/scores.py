"""Scoring what a user has at hand: a model, a space, or the file of either."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from os import PathLike
from typing import TYPE_CHECKING

from vuma.beliefs import BeliefModel
from vuma.cells import fold, number
from vuma.errors import InputError
from vuma.files.models import PRIOR, read_model
from vuma.files.payoffs import read_payoffs
from vuma.files.sheets import NAME_COLUMNS, open_sheet
from vuma.files.spaces import read_space
from vuma.norms.catalogue import Norms
from vuma.spaces import Space
from vuma.studies.models import answer_columns, chosen_norms, question_columns

if TYPE_CHECKING:
    import pandas as pd

log = logging.getLogger(__name__)

File = str | PathLike[str]
_MODEL_COLUMNS = ("question", "questions", "answer", "answers")


def score(model: BeliefModel | Space | File, norms: Norms | None = None) -> "pd.DataFrame":
    """The usefulness of each question under each norm.

    Parameters
    ----------
    model
        A belief model, a space, or the file of either.
    norms
        Names, such as "impact" or "sharma_mittal(2, 5)", or functions of a prior and a likelihood.
        By default those of Nelson's six that apply, and utility gain if there are payoffs.

    Returns
    -------
    pandas.DataFrame
        A row per question and a column per norm.

    Examples
    --------
    >>> model = vuma.read_model("resources/nelson2005/worked_example.csv")
    >>> vuma.score(model)["information_gain"].idxmax()
    'Hula'
    """
    import pandas as pd

    found = _opened(model)
    return pd.DataFrame(question_columns(found, chosen_norms(found, norms))).set_index("question")


def score_answers(model: BeliefModel | Space | File, norms: Norms | None = None) -> "pd.DataFrame":
    """The probability of each answer, and its usefulness under each norm.

    Parameters
    ----------
    model
        A belief model, a space, or the file of either.
    norms
        Names, such as "impact" or "sharma_mittal(2, 5)", or functions of a prior and a likelihood.
        By default those of Nelson's six that apply, and utility gain if there are payoffs.

    Returns
    -------
    pandas.DataFrame
        A row per question and answer. A norm that has no value for an answer gives NaN.

    Examples
    --------
    >>> model = vuma.read_model("resources/nelson2005/worked_example.csv")
    >>> vuma.score_answers(model, ["information_gain", "kl_distance"]).columns.tolist()
    ['probability', 'information_gain', 'kl_distance']
    """
    import pandas as pd

    found = _as_model(_opened(model))
    table = pd.DataFrame(answer_columns(found, chosen_norms(found, norms)))
    return table.set_index(["question", "answer"])


def read_model_or_space(
    path: File, payoffs: File | None = None, *, space: bool = False, ignore: Sequence[str] = ()
) -> BeliefModel | Space:
    """What a file holds. `space`, or columns to `ignore`, settle that it is a space."""
    if not (space or ignore or _looks_like_a_space(path)):
        return read_model(path, payoffs)
    found = read_space(path, ignore)
    if not (space or ignore):
        message = "%s has no column 'question', so it is a space of %d hypotheses by %d questions."
        log.warning(message, path, *found.codes.shape)
    if payoffs is None:
        return found
    model = found.model()
    return replace(model, payoffs=read_payoffs(payoffs, model.hypotheses))


def _looks_like_a_space(path: File) -> bool:
    """Whether a file lacks a model's header. One with a model's rows even so is refused."""
    sheet, rows = open_sheet(path, _MODEL_COLUMNS[:2])
    header = list(map(fold, sheet.header[:NAME_COLUMNS]))
    if not set(_MODEL_COLUMNS).isdisjoint(header):
        return False
    for row in islice(rows, 100):
        values = (number(cell) for name, cell in zip(header, row, strict=False) if name != "prior")
        if fold(row[0]) in PRIOR or any(0 < value < 1 for value in values):
            raise sheet.error_at(
                "the header has no column 'question', which a model needs, yet the rows hold "
                "probabilities. If it is a space, say so with --space or vuma.read_space.",
                sheet.header_row,
            )
    return True


def _opened(model: object) -> BeliefModel | Space:
    if isinstance(model, str | PathLike):
        return read_model_or_space(model)
    if not isinstance(model, BeliefModel | Space):
        raise InputError(f"That is a {type(model).__name__}, not a model, a space or a file.")
    return model


def _as_model(model: BeliefModel | Space) -> BeliefModel:
    return model.model() if isinstance(model, Space) else model
