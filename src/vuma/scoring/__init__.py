"""Scoring one model or millions: argument checks, and the choice of the quickest way.

The functions on arrays take a prior (..., H) and a likelihood (..., Q, H, A), whose leading axes
broadcast, and to them the first answer is yes. Those on models know the answers' names.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from vuma.beliefs import (
    MAX_HYPOTHESES,
    BeliefModel,
    Floats,
    Shape,
    answer_codes,
    as_floats,
    check_distributions,
    is_certain,
    yes_first,
    yes_is_second,
)
from vuma.errors import InputError
from vuma.norms.catalogue import NormLike, Norms, get_norm, resolve
from vuma.norms.questions import Formula, Norm
from vuma.norms.underflow import in_proportion
from vuma.norms.utility import with_payoffs
from vuma.scoring.certain import certain_answers
from vuma.scoring.chunks import evaluate
from vuma.scoring.noisy import NoisyAnswers
from vuma.scoring.one_model import Answers, under_beliefs
from vuma.spaces import Space

_MANY = 20_000  # probabilities, from which it pays to look for a model's structure


def usefulness(prior: ArrayLike, likelihood: ArrayLike, norm: NormLike) -> Floats:
    """The usefulness of each question under one norm.

    Parameters
    ----------
    prior
        P(hypothesis), of shape (..., H).
    likelihood
        P(answer | hypothesis), of shape (..., Q, H, A). Leading axes broadcast, and the first
        answer is yes.
    norm
        A name, or a function of a prior and a likelihood. `get_norm` shows the formulas.

    Returns
    -------
    numpy.ndarray
        Of shape (..., Q), in the norm's own unit.

    Examples
    --------
    >>> prior, likelihood = [0.7, 0.3], [[[0.1, 0.9], [0.9, 0.1]], [[0.3, 0.7], [0.5, 0.5]]]
    >>> vuma.usefulness(prior, likelihood, "probability_gain").round(3)
    array([0.2, 0. ])
    """
    values: Floats = usefulness_by_norm(prior, likelihood, [norm])[0]
    return values


def usefulness_by_norm(
    prior: ArrayLike, likelihood: ArrayLike, norms: Sequence[NormLike]
) -> Floats:
    """The usefulness of each question under each of K norms, in one pass.

    Parameters
    ----------
    prior
        P(hypothesis), of shape (..., H).
    likelihood
        P(answer | hypothesis), of shape (..., Q, H, A). Leading axes broadcast, and the first
        answer is yes.
    norms
        Names, such as "impact" or "sharma_mittal(2, 5)", or functions of a prior and a likelihood.

    Returns
    -------
    numpy.ndarray
        Of shape (K, ..., Q).

    Examples
    --------
    >>> prior, likelihood = [0.7, 0.3], [[[0.1, 0.9], [0.9, 0.1]], [[0.3, 0.7], [0.5, 0.5]]]
    >>> vuma.usefulness_by_norm(prior, likelihood, ["impact", "probability_gain"]).round(3)
    array([[0.336, 0.084],
           [0.2  , 0.   ]])
    """
    return _score_questions(prior, likelihood, norms, for_comparison=False)


def merit(prior: ArrayLike, likelihood: ArrayLike, norms: Sequence[NormLike]) -> Floats:
    """What to compare questions by, (K, ..., Q): usefulness, kept in order where it underflows."""
    return _score_questions(prior, likelihood, norms, for_comparison=True)


def answer_usefulness(prior: ArrayLike, likelihood: ArrayLike, norm: NormLike) -> Floats:
    """The usefulness of each answer. An impossible one gives no information.

    Parameters
    ----------
    prior
        P(hypothesis), of shape (..., H).
    likelihood
        P(answer | hypothesis), of shape (..., Q, H, A). Leading axes broadcast, and the first
        answer is yes.
    norm
        A norm that scores answers, which the heuristics do not.

    Returns
    -------
    numpy.ndarray
        Of shape (..., Q, A).

    Examples
    --------
    >>> prior, likelihood = [0.7, 0.3], [[[0.1, 0.9], [0.9, 0.1]], [[0.3, 0.7], [0.5, 0.5]]]
    >>> vuma.answer_usefulness(prior, likelihood, "diagnosticity").round(2)
    array([[9.  , 9.  ],
           [1.67, 1.4 ]])
    """
    prior, likelihood = _broadcast(*_arrays(prior, likelihood))
    norm = get_norm(norm)
    refusal = norm.answer_refusal(prior.shape[-1])
    if refusal or norm.answer is None:
        raise InputError(f"{refusal}.")
    values: Floats = evaluate(prior, likelihood, [norm.answer], likelihood.shape[-1:], threads=True)
    return values.squeeze(0)


def usefulness_in(
    model: BeliefModel | Space, norms: Norms, beliefs: ArrayLike | None = None
) -> Floats:
    """The usefulness of a model's questions under many beliefs.

    Parameters
    ----------
    model
        A belief model or a space, with H hypotheses and Q questions.
    norms
        K norms. Names, such as "impact" or "sharma_mittal(2, 5)", or functions of a prior and a
        likelihood.
    beliefs
        Of shape (S, H). By default the model's prior alone.

    Returns
    -------
    numpy.ndarray
        Of shape (S, K, Q), in each norm's own units. The values of a belief that would underflow
        share one factor, which keeps their order and ratios.

    Examples
    --------
    >>> model = vuma.read_model("resources/nelson2005/worked_example.csv")
    >>> vuma.usefulness_in(model, "impact", [[0.5, 0.5], [0.9, 0.1]]).shape
    (2, 1, 2)
    """
    chosen = resolve(norms)
    values = _score_model(model, chosen, beliefs, for_comparison=True)
    for k, norm in enumerate(chosen):
        if norm.merit:
            values[:, k] = in_proportion(values[:, k])
    return values


def usefulness_of(model: BeliefModel | Space, norms: Norms) -> Floats:
    """The usefulness (K, Q) of a model's questions, for a table: what underflows is 0."""
    return _score_model(model, resolve(norms), None, for_comparison=False).squeeze(0)


def _score_model(
    model: BeliefModel | Space, norms: list[Norm], beliefs: ArrayLike | None, for_comparison: bool
) -> Floats:
    shape = model.shape
    if beliefs is None:
        beliefs = (model.probabilities if isinstance(model, Space) else model.prior)[None]
    beliefs = as_floats(beliefs, "beliefs")
    if beliefs.shape[1:] != (shape.hypotheses,):
        raise InputError(f"The beliefs must be (S, {shape.hypotheses}), not {beliefs.shape}.")
    turned = yes_is_second(model.answers)
    answers: Answers
    if isinstance(model, Space):
        formulas = _formulas(norms, shape, for_comparison)
        answers = certain_answers(model.codes, shape.answers, turned)
    else:
        turned &= any(norm.needs_yes for norm in norms)
        if turned.any() and not _built_in(norms):  # a user's function sees the model's order
            each = [_score_model(model, [norm], beliefs, for_comparison) for norm in norms]
            return np.concatenate(each, axis=1)
        norms = with_payoffs(norms, model.payoffs)
        formulas = _formulas(norms, shape, for_comparison)
        likelihood = yes_first(model.likelihood, turned)
        if shape.certain:
            answers = certain_answers(answer_codes(likelihood), shape.answers)
        elif len(beliefs) == 1:
            values = evaluate(beliefs, likelihood[None], formulas, threads=_built_in(norms))
            return values.swapaxes(0, 1)
        else:
            answers = NoisyAnswers(likelihood)
    return under_beliefs(beliefs, answers, (len(model.questions), *shape[:2]), norms, formulas)


def _score_questions(
    prior: ArrayLike, likelihood: ArrayLike, norms: Sequence[NormLike], for_comparison: bool
) -> Floats:
    priors, tables = _arrays(prior, likelihood)
    prior, likelihood = _broadcast(priors, tables)
    chosen, size = list(map(get_norm, norms)), likelihood.shape[-3:]
    formulas = _formulas(chosen, Shape(size[1], size[2]), for_comparison)
    if likelihood.size < _MANY or not tables.size == math.prod(size) < likelihood.size:
        return evaluate(prior, likelihood, formulas, threads=_built_in(chosen))
    noisy = NoisyAnswers(table := tables.reshape(size))
    check_distributions(noisy.by_answer, 0, "likelihood of a question's answers")
    answers = certain_answers(answer_codes(table), size[2]) if is_certain(table) else noisy
    values = under_beliefs(prior.reshape(-1, size[1]), answers, size, chosen, formulas)
    return values.swapaxes(0, 1).reshape(len(chosen), *likelihood.shape[:-2])


def _formulas(norms: list[Norm], shape: Shape, for_comparison: bool) -> list[Formula]:
    for norm in norms:
        if refusal := norm.refusal(*shape):
            raise InputError(f"{refusal}.")
    return [norm.merit if for_comparison and norm.merit else norm.question for norm in norms]


def _built_in(norms: list[Norm]) -> bool:
    """Whether threads are safe, which a user's function need not be."""
    return not any(norm.own for norm in norms)


def _arrays(prior: ArrayLike, likelihood: ArrayLike) -> tuple[Floats, Floats]:
    prior, likelihood = as_floats(prior, "prior"), as_floats(likelihood, "likelihood")
    if likelihood.ndim < 3 or prior.shape[-1:] != likelihood.shape[-2:-1]:
        raise _misshapen(prior, likelihood, "but they must be (..., H) and (..., Q, H, A)")
    if not (0 < prior.shape[-1] <= MAX_HYPOTHESES and likelihood.shape[-1]):
        limits = f"but H must be 1 to {MAX_HYPOTHESES:,}, and A at least 1"
        raise _misshapen(prior, likelihood, limits)
    return prior, likelihood


def _broadcast(prior: Floats, likelihood: Floats) -> tuple[Floats, Floats]:
    """The arrays with the same leading axes."""
    if prior.shape[:-1] == likelihood.shape[:-3]:
        return prior, likelihood
    try:
        batch = np.broadcast_shapes(prior.shape[:-1], likelihood.shape[:-3])
    except ValueError:
        raise _misshapen(prior, likelihood, "whose leading axes do not broadcast") from None
    return (
        np.broadcast_to(prior, batch + prior.shape[-1:]),
        np.broadcast_to(likelihood, batch + likelihood.shape[-3:]),
    )


def _misshapen(prior: Floats, likelihood: Floats, cause: str) -> InputError:
    return InputError(f"The prior is {prior.shape} and the likelihood {likelihood.shape}, {cause}.")
