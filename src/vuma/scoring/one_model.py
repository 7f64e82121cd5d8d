"""One model under many beliefs: each norm's shortcut first, and its formula for what is left."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from vuma.beliefs import Floats, check_distributions
from vuma.norms.questions import Formula, Norm
from vuma.norms.shortcuts import Beliefs
from vuma.scoring.certain import Histograms, Indicators
from vuma.scoring.chunks import evaluate
from vuma.scoring.machine import reuse_memory
from vuma.scoring.noisy import NoisyAnswers

# Probabilities of answers, or of hypotheses, that a shortcut sees at once. The cache would prefer
# fewer, but on a busy machine each matrix product waits milliseconds for its threads.
BLOCK = 400_000
GATHERED = 1_000_000  # probabilities that are copied at once for a formula

Answers = NoisyAnswers | Indicators | Histograms


def under_beliefs(
    beliefs: Floats,
    answers: Answers,
    shape: tuple[int, int, int],
    norms: Sequence[Norm],
    formulas: list[Formula],
) -> Floats:
    """The values (S, K, Q) of a model of `shape` (Q, H, A) under `beliefs` (S, H)."""
    questions, hypotheses, most = shape
    values = np.empty((len(beliefs), len(norms), questions))
    shortcuts: list[Callable[[Beliefs[Any]], Floats] | None] = [
        norm.if_noisy if isinstance(answers, NoisyAnswers) else norm.if_certain for norm in norms
    ]
    # A matrix product is slow with few rows, even where a row is long.
    rows = max(BLOCK // max(questions * most, hypotheses), min(128, GATHERED // hypotheses), 1)
    left = np.zeros(len(norms), dtype=bool)
    reuse_memory(values.size * most)
    with np.errstate(all="ignore"):
        for start in range(0, len(beliefs), rows):
            some = beliefs[start : start + rows]
            check_distributions(some, 1, "prior")
            seen = Beliefs(some / some.max(axis=1, keepdims=True), answers)
            for k, shortcut in enumerate(shortcuts):
                values[start : start + rows, k] = found = shortcut(seen) if shortcut else np.nan
                left[k] |= bool(shortcut) and np.isnan(np.min(found))
    without = [k for k, shortcut in enumerate(shortcuts) if not shortcut]
    for group in filter(None, [without, *np.argwhere(left).tolist()]):
        s, q = np.isnan(values[:, group[0]]).nonzero()
        step = max(1, GATHERED // (hypotheses * most))
        for start in range(0, len(s), step):
            here = s[start : start + step], q[start : start + step]
            values[here[0], np.c_[group], here[1]] = evaluate(
                beliefs[here[0]],
                answers.likelihood(here[1])[:, None],
                [formulas[k] for k in group],
                threads=not any(norms[k].own for k in group),
            )[..., 0]
    return values
