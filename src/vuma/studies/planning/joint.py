"""Features that depend on each other, given the hypothesis."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from vuma.beliefs import BeliefModel, Floats, check_distributions
from vuma.errors import InputError

ROUNDED = 0.0101  # a model in whole percentages may lie this far from its joint distribution


@dataclass(frozen=True, eq=False)
class Joint:
    """The joint distribution of the answers to some of a model's questions.

    Row r answers the model's question `questions[j]` with its answer number `codes[r, j]`.
    Combinations without a row are impossible. The model's other questions stay independent.
    """

    questions: tuple[str, ...]
    codes: NDArray[np.intp]  # (R, J)
    likelihood: Floats  # (R, H): P(the row's answers | hypothesis)

    def marginal(self, column: int, answers: int, rows: NDArray[np.intp] | None = None) -> Floats:
        """(H, A) the probability of each answer to one question, together with one of `rows`."""
        among = slice(None) if rows is None else rows
        chosen = np.equal.outer(self.codes[among, column], np.arange(answers))
        table: Floats = np.einsum("rh,ra->ha", self.likelihood[among], chosen)
        return table

    def check(self, model: BeliefModel) -> None:
        """Refuse a joint distribution that is not one of this model's features."""
        known = set(self.questions) & set(model.questions)
        rows = len(self.codes)
        if (
            self.codes.shape != (rows, len(known))
            or len(known) != len(self.questions)
            or self.likelihood.shape != (rows, len(model.hypotheses))
        ):
            raise InputError(
                "A joint distribution needs distinct questions of the model, and in each row an "
                "answer to each of them and a probability for each hypothesis."
            )
        check_distributions(self.likelihood, 0, "joint distribution under each hypothesis")
        for column, question in enumerate(self.questions):
            q = model.questions.index(question)
            answers = model.answers[q]
            if not np.isin(self.codes[:, column], range(len(answers))).all():
                raise InputError(f"Every code of {question!r} must index one of its answers.")
            stated = model.likelihood[q, :, : len(answers)]
            implied = self.marginal(column, len(answers))
            h, a = np.unravel_index(np.abs(implied - stated).argmax(), stated.shape)
            if abs(implied[h, a] - stated[h, a]) > ROUNDED:
                raise InputError(
                    f"The joint distribution gives P({question} = {answers[a]} | "
                    f"{model.hypotheses[h]}) = {implied[h, a]:.4g}, but the model says "
                    f"{stated[h, a]:.4g}."
                )
