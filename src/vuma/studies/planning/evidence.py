"""What a belief model believes, and expects to hear, after some answers."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from vuma.beliefs import BeliefModel, Floats
from vuma.norms.questions import ROUNDING
from vuma.studies.planning.joint import Joint

Heard = tuple[tuple[int, int], ...]  # (question, answer), by question: order does not matter


class Inference:
    """Bayes' rule for features that are independent given the hypothesis, but for a `joint`."""

    def __init__(self, model: BeliefModel, joint: Joint | None = None) -> None:
        self.model = model
        if joint is None:
            joint = Joint((), np.zeros((1, 0), np.intp), np.ones((1, len(model.hypotheses))))
        joint.check(model)
        self._joint = joint
        self.columns = {model.questions.index(q): j for j, q in enumerate(joint.questions)}
        size = 1000 + 8 * (len(joint.codes) + len(model.hypotheses) + len(model.questions))
        self._after = lru_cache(20_000_000 // size)(self._new_after)
        self._telling = lru_cache(20_000_000 // size)(self._new_telling)
        self.cells = model.likelihood.size + joint.likelihood.size * len(joint.questions)

    def weights(self, heard: Heard) -> Floats:
        """(H,) P(hypothesis, these answers)."""
        return self._after(heard)[0]

    def likelihood(self, heard: Heard, questions: Sequence[int]) -> Floats:
        """(Q, H, A) P(answer | hypothesis, these answers)."""
        tables = self.model.likelihood[list(questions)]
        for table, question in zip(tables, questions, strict=True) if self.columns else ():
            if question in self.columns:
                rows = self._after(heard)[1]
                both = self._joint.marginal(self.columns[question], table.shape[1], rows)
                total = both.sum(axis=1, keepdims=True)
                np.divide(both, total, out=table, where=total > 0)
        return tables

    def open_questions(self, heard: Heard) -> list[int]:
        """The unasked questions that can change the belief, alone or together with others."""
        weights, rows = self._after(heard)
        possible = weights > 0
        asked = dict(heard)
        questions = [q for q in self._telling(possible.tobytes()) if q not in asked]
        if len(rows) > 1:
            table = self._joint.likelihood[rows][:, possible]
            if _differ(table / table.sum(axis=0), axis=1).any():
                codes = self._joint.codes[rows[table.any(axis=1)]]
                varies = (codes != codes[0]).any(axis=0)
                questions += [q for q, column in self.columns.items() if varies[column]]
        return sorted(questions)

    def _new_after(self, heard: Heard) -> tuple[Floats, NDArray[np.intp]]:
        """The weights, and the rows of the joint distribution that fit the answers."""
        weights = self.model.prior
        rows = np.arange(len(self._joint.codes))
        for question, answer in heard:
            if question in self.columns:
                rows = rows[self._joint.codes[rows, self.columns[question]] == answer]
            else:
                weights = weights * self.model.likelihood[question, :, answer]
        return weights * self._joint.likelihood[rows].sum(axis=0), rows

    def _new_telling(self, possible: bytes) -> list[int]:
        """The independent questions on which the possible hypotheses differ."""
        tables = self.model.likelihood[:, np.frombuffer(possible, bool)]
        telling = np.flatnonzero(_differ(tables, axis=1).any(axis=1)).tolist()
        return [question for question in telling if question not in self.columns]


def _differ(probabilities: Floats, axis: int) -> NDArray[np.bool_]:
    most = probabilities.max(axis)
    differ: NDArray[np.bool_] = most - probabilities.min(axis) > ROUNDING * most
    return differ
