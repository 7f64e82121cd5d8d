"""What a norm's formula sees, and what a norm is."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from vuma.beliefs import MAX_HYPOTHESES, Floats
from vuma.norms.once import once
from vuma.norms.shortcuts import Beliefs, CertainSums, NoisySums

ROUNDING = 1e-14  # probabilities this close, relative to their size, are one probability

HYPOTHESES, ANSWERS = 0, 1  # the axes of a likelihood in `Questions`
YES = 0  # its place among a question's answers


@dataclass
class Questions:
    """A few thousand questions, with the terms that several norms share.

    `prior` is (H, 1, N), or (H, 1, 1) if all N questions share it, and `stated` (H, A, N) holds
    the likelihoods as the model states them.
    """

    prior: Floats
    stated: Floats

    @once
    def likelihood(self) -> Floats:
        """P(answer | hypothesis), (H, A, N).

        A hypothesis with prior 0 takes the likelihood of the most probable one, so that it neither
        differs from the others nor rules anything out.
        """
        if self.prior.min() > 0:
            return self.stated
        likeliest = self.prior.argmax(HYPOTHESES, keepdims=True)
        stand_in = np.take_along_axis(self.stated, likeliest, HYPOTHESES)
        return np.where(self.prior > 0, self.stated, stand_in)

    @once
    def probability(self) -> Floats:
        """P(answer), (A, N)."""
        return self.over_prior(self.stated)

    @once
    def joint(self) -> Floats:
        """P(hypothesis, answer), (H, A, N)."""
        return self.prior * self.likelihood

    @once
    def log_likelihood(self) -> Floats:
        """ln P(answer | hypothesis), (H, A, N)."""
        return np.log(self.likelihood)

    @once
    def posterior(self) -> Floats:
        """P(hypothesis | answer), (H, A, N). An answer that tells nothing leaves the prior."""
        # Scaled first, or a rare answer's joint probabilities could all underflow.
        joint = self.prior * (self.likelihood / self.likelihood.max(HYPOTHESES))
        return np.where(self.telling, joint / joint.sum(HYPOTHESES), self.prior)

    @once
    def telling(self) -> NDArray[np.bool_]:
        """Whether the hypotheses differ on each answer, (A, N)."""
        most, least = self.likelihood.max(HYPOTHESES), self.likelihood.min(HYPOTHESES)
        telling: NDArray[np.bool_] = most - least > ROUNDING * most
        return telling

    def given_likeliest(self, tied: float) -> "Questions":
        """The questions to one who holds only the hypotheses within `tied` of the likeliest."""
        likeliest = self.prior >= self.prior.max(HYPOTHESES) * (1 - tied)
        return Questions(likeliest / likeliest.sum(HYPOTHESES), self.stated)

    def over_prior(self, values: Floats) -> Floats:
        """The expectation (A, N) of `values` (H, A, N) over the prior."""
        if self.prior.shape[-1] == 1:  # one matrix product, which is faster
            return (self.prior.ravel() @ values.reshape(len(values), -1)).reshape(values.shape[1:])
        mean: Floats = np.einsum("h...,h...->...", self.prior, values)
        return mean

    def over_answers(self, values: Floats) -> Floats:
        """The expectation (N,) of finite `values` (A, N) over the answers."""
        mean: Floats = np.einsum("an,an->n", self.probability, values)
        return mean

    def without_noise(self, values: Floats) -> Floats:
        """Non-negative `values` (N,), made exactly 0 for each question that tells nothing."""
        if values.min() > 1e-12:  # far above any rounding error: the usual, quick case
            return values
        return np.where(self.telling.any(axis=0) & (values > 0), values, 0.0)


Formula = Callable[[Questions], Floats]


@dataclass(frozen=True)
class Norm:
    """A way to say how useful a question is.

    `question` gives (N,) and `answer` gives (A, N). `merit` stands in for `question` when
    questions are compared, for a norm whose values can underflow.

    `if_certain` and `if_noisy` are optional shortcuts to `question` for one model under S beliefs.
    They give (S, Q), with NaN where they might be less accurate and leave the value to `question`.
    """

    name: str
    question: Formula
    answer: Formula | None = None
    merit: Formula | None = None
    if_certain: Callable[[Beliefs[CertainSums]], Floats] | None = None
    if_noisy: Callable[[Beliefs[NoisySums]], Floats] | None = None
    own: bool = False  # a user's function, which sees the answers in the model's order
    max_hypotheses: int | None = None
    max_hypotheses_for_answers: int | None = None
    needs_two_hypotheses: bool = False
    needs_two_answers: bool = False
    needs_yes: bool = False  # it matters which answer comes first
    needs_payoffs: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "__doc__", self.question.__doc__)  # so `help` gives the formula

    def __repr__(self) -> str:
        return f"Norm({self.name!r})"

    def refusal(
        self, hypotheses: int, answers: int, certain: bool = False, payoffs: bool = False
    ) -> str | None:
        """Why the norm cannot score questions of this `Shape`, or None if it can."""
        if self.needs_payoffs and not payoffs:
            return f"{self.name} needs a model with payoffs"
        if self.needs_two_hypotheses and hypotheses != 2:
            return f"{self.name} needs two hypotheses, not {hypotheses:,}"
        if self.needs_two_answers and answers > 2:
            return f"{self.name} needs yes/no questions, not {answers:,} answers"
        if certain and self.if_certain:
            return None
        if hypotheses > MAX_HYPOTHESES:
            return f"{self.name} takes up to {MAX_HYPOTHESES:,} hypotheses, not {hypotheses:,}"
        if self.max_hypotheses and hypotheses > self.max_hypotheses:
            return (
                f"{self.name} compares every pair of hypotheses, so it takes up to "
                f"{self.max_hypotheses:,} of them, not {hypotheses:,}"
            )
        return None

    def answer_refusal(self, hypotheses: int) -> str | None:
        """Why the norm has no value for a single answer, or None if it has."""
        if self.answer is None:
            return f"{self.name} scores questions, not answers"
        if self.max_hypotheses_for_answers and hypotheses > self.max_hypotheses_for_answers:
            return f"{self.name} scores answers between two hypotheses, not {hypotheses:,}"
        return None
