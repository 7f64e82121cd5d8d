"""Scoring one model or millions: argument checks, chunking and array layout.

Every function takes a prior (..., H) and a likelihood (..., Q, H, A), whose leading axes
broadcast. The norms' formulas see a cache-sized chunk at a time, with its long axis contiguous.
"""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike

from vuma.beliefs import MAX_HYPOTHESES, BeliefModel, Floats, as_floats, check_distributions
from vuma.errors import InputError
from vuma.norms.catalogue import NormLike, Norms, get_norm, resolve
from vuma.norms.questions import ANSWERS, HYPOTHESES, Formula, Questions
from vuma.norms.underflow import in_proportion

CHUNK = 65_536  # probabilities

# Once glibc has freed a block this large, it reuses smaller ones. Otherwise it returns each chunk's
# temporaries to the system, and faulting them in again takes twice as long as the arithmetic.
np.empty(31_000_000, dtype=np.uint8)


def usefulness(prior: ArrayLike, likelihood: ArrayLike, norm: NormLike) -> Floats:
    """The usefulness (..., Q) of each question under `norm`.

    `prior` is (..., H), and `likelihood` (..., Q, H, A) holds P(answer | hypothesis).
    """
    values: Floats = usefulness_by_norm(prior, likelihood, [norm])[0]
    return values


def usefulness_by_norm(
    prior: ArrayLike, likelihood: ArrayLike, norms: Sequence[NormLike]
) -> Floats:
    """The usefulness (K, ..., Q) of each question under each of K norms, in one pass."""
    return _score_questions(prior, likelihood, norms, for_comparison=False)


def merit(prior: ArrayLike, likelihood: ArrayLike, norms: Sequence[NormLike]) -> Floats:
    """What to compare questions by, (K, ..., Q): usefulness, kept in order where it underflows."""
    return _score_questions(prior, likelihood, norms, for_comparison=True)


def usefulness_in(model: BeliefModel, norms: Norms, beliefs: ArrayLike | None = None) -> Floats:
    """The usefulness (S, K, Q) of a model's questions under S `beliefs` (S, H), or its prior.

    The K norms are those of `resolve(norms)`. Values are in each norm's own units, except that
    those of a belief that would underflow share one factor, which keeps their order and ratios.
    """
    chosen = resolve(norms)
    beliefs = model.prior[None] if beliefs is None else as_floats(beliefs, "beliefs")
    if beliefs.shape[1:] != model.prior.shape:
        raise InputError(f"The beliefs must be (S, {len(model.prior)}), not {beliefs.shape}.")
    values = np.empty((len(beliefs), len(chosen), len(model.questions)))
    for s, belief in enumerate(beliefs):
        values[s] = merit(belief, model.yes_first, chosen)
    for k, norm in enumerate(chosen):
        if norm.merit:
            values[:, k] = in_proportion(values[:, k])
    return values


def answer_usefulness(prior: ArrayLike, likelihood: ArrayLike, norm: NormLike) -> Floats:
    """The usefulness (..., Q, A) of each answer. An impossible one gives no information."""
    prior, likelihood = _arrays(prior, likelihood)
    norm = get_norm(norm)
    refusal = norm.answer_refusal(prior.shape[-1])
    if refusal or norm.answer is None:
        raise InputError(f"{refusal}.")
    values: Floats = _evaluate(prior, likelihood, [norm.answer], likelihood.shape[-1:])[0]
    return values


def _score_questions(
    prior: ArrayLike, likelihood: ArrayLike, norms: Sequence[NormLike], for_comparison: bool
) -> Floats:
    prior, likelihood = _arrays(prior, likelihood)
    formulas = []
    for norm in map(get_norm, norms):
        if refusal := norm.refusal(*likelihood.shape[-2:]):
            raise InputError(f"{refusal}.")
        formulas.append(norm.merit if for_comparison and norm.merit else norm.question)
    return _evaluate(prior, likelihood, formulas, ())


def _arrays(prior: ArrayLike, likelihood: ArrayLike) -> tuple[Floats, Floats]:
    """The arguments as arrays with the same leading axes."""
    prior, likelihood = as_floats(prior, "prior"), as_floats(likelihood, "likelihood")
    shapes = f"The prior is {prior.shape} and the likelihood {likelihood.shape}"
    if likelihood.ndim < 3 or prior.shape[-1:] != likelihood.shape[-2:-1]:
        raise InputError(f"{shapes}, but they must be (..., H) and (..., Q, H, A).")
    if not (0 < prior.shape[-1] <= MAX_HYPOTHESES and likelihood.shape[-1]):
        raise InputError(f"{shapes}, but H must be 1 to {MAX_HYPOTHESES:,}, and A at least 1.")
    if prior.shape[:-1] != likelihood.shape[:-3]:
        try:
            batch = np.broadcast_shapes(prior.shape[:-1], likelihood.shape[:-3])
        except ValueError:
            raise InputError(f"{shapes}, whose leading axes do not broadcast.") from None
        prior = np.broadcast_to(prior, batch + prior.shape[-1:])
        likelihood = np.broadcast_to(likelihood, batch + likelihood.shape[-3:])
    return prior, likelihood


def _evaluate(
    prior: Floats, likelihood: Floats, formulas: list[Formula], each: tuple[int, ...]
) -> Floats:
    """Every formula on every question, (K, ..., Q, *each)."""
    shape = likelihood.shape[:-2]
    values = np.empty((len(formulas), math.prod(shape), *each))
    if values.size:
        done = 0
        with np.errstate(all="ignore"):  # the formulas deal with 0 / 0 and log 0 themselves
            for chunk in _chunks(prior, likelihood):
                here = slice(done, done := done + chunk.stated.shape[-1])
                for k, formula in enumerate(formulas):
                    same = formulas.index(formula)
                    values[k, here] = formula(chunk).T if same == k else values[same, here]
    return values.reshape(len(formulas), *shape, *each)


def _chunks(prior: Floats, likelihood: Floats) -> Iterator[Questions]:
    """All questions in order: several whole models at a time, or part of a large one."""
    questions, hypotheses, answers = likelihood.shape[-3:]
    prior = prior.reshape(-1, hypotheses)
    likelihood = likelihood.reshape(-1, questions, hypotheses, answers)
    room = max(1, CHUNK // (hypotheses * answers))
    models = max(1, room // questions)
    hypotheses_last = hypotheses > room
    for m in range(0, len(prior), models):
        belief = _laid_out(prior[m : m + models, :, None], hypotheses_last)
        belief = belief / check_distributions(belief, HYPOTHESES, "prior")
        if belief.shape[-1] > 1:
            belief = _for_each_question(belief, questions, hypotheses_last)
        for q in range(0, questions, room):
            part = likelihood[m : m + models, q : q + room].reshape(-1, hypotheses, answers)
            part = _laid_out(part, hypotheses_last)
            check_distributions(part, ANSWERS, "likelihood of a question's answers")
            yield Questions(belief, part)


def _for_each_question(belief: Floats, questions: int, hypotheses_last: bool) -> Floats:
    """Priors (H, 1, M) as (H, 1, M Q), in the same layout."""
    return belief.T.repeat(questions, 0).T if hypotheses_last else belief.repeat(questions, -1)


def _laid_out(array: Floats, hypotheses_last: bool) -> Floats:
    """(N, H, A) as (H, A, N), with either H or N contiguous in memory."""
    if hypotheses_last:
        return np.ascontiguousarray(array.transpose(2, 0, 1)).transpose(2, 0, 1)
    return np.ascontiguousarray(array.transpose(1, 2, 0))
