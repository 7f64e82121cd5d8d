"""Running the norms' formulas: a chunk at a time, with its long axis contiguous."""

import math
from collections.abc import Iterator

import numpy as np

from vuma.beliefs import Floats, check_distributions
from vuma.norms.questions import ANSWERS, HYPOTHESES, Formula, Questions
from vuma.scoring.machine import in_parts, reuse_memory

CHUNK = 200_000  # probabilities


def evaluate(
    prior: Floats,
    likelihood: Floats,
    formulas: list[Formula],
    each: tuple[int, ...] = (),
    *,
    threads: bool,
) -> Floats:
    """Every formula on every question, (K, ..., Q, *each), with the probabilities checked.

    `prior` (..., H) and `likelihood` (..., Q, H, A) have the same leading axes.
    """
    shape = likelihood.shape[:-2]
    values = np.empty((len(formulas), math.prod(shape), *each))
    if not values.size:
        return values.reshape(len(formulas), *shape, *each)
    reuse_memory(likelihood.size)
    questions, hypotheses, answers = likelihood.shape[-3:]
    prior = prior.reshape(-1, hypotheses)
    likelihood = likelihood.reshape(-1, questions, hypotheses, answers)
    room = max(1, CHUNK // (hypotheses * answers))
    models = max(1, room // questions)
    starts = [(m, q) for m in range(0, len(prior), models) for q in range(0, questions, room)]

    def fill(part: slice) -> None:
        chunks = _chunks(prior, likelihood, starts[part], models, room)
        for (m, q), chunk in zip(starts[part], chunks, strict=True):
            here = slice(first := m * questions + q, first + chunk.stated.shape[-1])
            for k, formula in enumerate(formulas):
                same = formulas.index(formula)
                values[k, here] = formula(chunk).T if same == k else values[same, here]

    in_parts(fill, len(starts), threads)
    return values.reshape(len(formulas), *shape, *each)


def _chunks(
    prior: Floats, likelihood: Floats, starts: list[tuple[int, int]], models: int, room: int
) -> Iterator[Questions]:
    """From each (model, question): several whole `models`, or `room` questions of a large one."""
    questions, hypotheses, answers = likelihood.shape[-3:]
    hypotheses_last = hypotheses > room
    for m, q in starts:
        if q == 0 or (m, q) == starts[0]:
            belief = _laid_out(prior[m : m + models, :, None], hypotheses_last)
            belief = belief / check_distributions(belief, HYPOTHESES, "prior")
            if belief.shape[-1] > 1:
                belief = _for_each_question(belief, questions, hypotheses_last)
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
