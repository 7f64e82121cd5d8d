"""Questions with noisy answers, each asked once: for a budget, or until a confidence."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from numbers import Integral, Real

import numpy as np
from numpy.typing import NDArray

from vuma import ties
from vuma.beliefs import Floats, Payoffs, yes_is_second
from vuma.errors import InputError
from vuma.studies.planning.evidence import Heard, Inference

MAX_CELLS = 1_000_000  # hypotheses x questions x answers, and the same for a joint distribution

# What a wrong guess costs, in questions, with a confidence and a budget. Many plans then spend
# the whole budget and are equally long, and this picks the one that guesses best.
TIE_BREAK = 1e-8

Loss = Callable[[Floats], Floats]  # weights (..., H) -> (...)


def error(weights: Floats) -> Floats:
    """The weight (...) of a wrong guess: that of all hypotheses (..., H) but the likeliest."""
    wrong: Floats = np.sort(weights)[..., :-1].sum(axis=-1)
    return wrong


def uncertainty(weights: Floats) -> Floats:
    """The entropy (...), in bits, of the hypotheses (..., H), times their total weight."""
    total = weights.sum(axis=-1, keepdims=True)
    shares = np.divide(weights, total, out=np.ones(weights.shape), where=weights > 0)
    bits: Floats = 0.0 - (weights * np.log2(shares)).sum(axis=-1)
    return bits


def regret(payoffs: Payoffs) -> Loss:
    """The loss of the best decision, against a decision that knows the true hypothesis."""
    table = payoffs.regret.T
    return lambda weights: (weights @ table).min(axis=-1)


class BeliefGame:
    """Ask until the budget is spent, the confidence is reached, or nothing more can be learned.

    With a confidence, a plan costs its expected number of questions. Without one, it costs the
    expected `loss` at its leaves.
    """

    root: Heard = ()
    total = 1.0

    def __init__(
        self,
        evidence: Inference,
        budget: int | None = None,
        confidence: float | None = None,
        loss: Loss = error,
    ) -> None:
        _check(evidence, budget, confidence)
        self._evidence, self._confidence, self._loss = evidence, confidence, loss
        self._price = 1.0 if confidence is None else TIE_BREAK if budget else 0.0
        self._model = model = evidence.model
        self.questions, self.payoffs = model.questions, model.payoffs
        self.turned = yes_is_second(model.answers)
        self.costs = [1.0] * len(model.questions)
        self._budget = min(budget or len(self.costs), len(self.costs))
        self.state_bytes = 100 + 16 * self._budget
        self.weights, self.likelihood = evidence.weights, evidence.likelihood
        self._facts = lru_cache(30_000_000 // (500 + 16 * len(self.costs)))(self._new_facts)

        tables = model.likelihood[:, model.prior > 0]
        least, most = tables.min(axis=1), tables.max(axis=1)
        with np.errstate(all="ignore"):
            shifts = np.nanmax(np.log(most) - np.log(least), axis=1)
        # Asking leaves at least `_overlap` of a loss, and adds at most `_shift` to any log odds.
        dependent = np.isin(range(len(tables)), list(evidence.columns))
        self._overlap = np.where(dependent, 0.0, least.sum(axis=1))
        self._shift = np.where(dependent, np.inf, shifts)

    def over(self, state: Heard) -> bool:
        return not self._facts(state)[0]

    def ask(self, state: Heard, question: int) -> tuple[float, list[Heard]]:
        answers = range(len(self._model.answers[question]))
        after = [tuple(sorted([*state, (question, answer)])) for answer in answers]
        cost = 0.0 if self._confidence is None else float(self.weights(state).sum())
        return cost, [child for child in after if self.weights(child).any()]

    def answer(self, state: Heard, question: int) -> str:
        return self._model.answers[question][dict(state)[question]]

    def guess(self, state: Heard) -> str:
        likeliest = np.flatnonzero(ties.best(self.weights(state)))
        return "; ".join(self._model.hypotheses[h] for h in likeliest)

    def candidates(self, state: Heard, yes_matters: bool = False) -> list[int]:
        return self._facts(state)[0]

    def stop(self, state: Heard) -> float:
        return self._facts(state)[1]

    def floor(self, state: Heard) -> float:
        return self._facts(state)[2]

    def options(self, state: Heard) -> list[tuple[float, int]]:
        questions = self.candidates(state)
        weights = self.weights(state)
        after = self.likelihood(state, questions).swapaxes(1, 2) * weights  # (Q, A, H)
        left = min(self._budget - len(state), len(questions)) - 1
        bounds = self._floors(after, questions, left).sum(axis=1)
        if self._confidence is not None:
            # After an answer that rules something out, the game may end for want of questions.
            bounds = bounds * np.isfinite(self._shift[questions]) + weights.sum()
        order = np.lexsort((uncertainty(after).sum(axis=1), bounds))
        return [(float(bounds[place]), questions[place]) for place in order]

    def effort(self, state: Heard) -> int:
        answers: int = len(self.candidates(state)) * self._model.likelihood.shape[-1]
        return (1 + answers // 4) * (1 + self._evidence.cells // 10_000)

    def _new_facts(self, state: Heard) -> tuple[list[int], float, float]:
        """The questions that may be asked, the cost of stopping, and the floor."""
        weights = self.weights(state)
        left = self._budget - len(state)
        done = not left or (self._confidence is not None and confident(weights, self._confidence))
        questions = [] if done else self._evidence.open_questions(state)
        must_ask = questions and self._confidence is not None
        stop = math.inf if must_ask else self._price * float(self._loss(weights))
        if not questions:
            return questions, stop, stop
        return questions, stop, float(self._floors(weights, questions, min(left, len(questions))))

    def _floors(self, weights: Floats, questions: Sequence[int], left: int) -> Floats:
        """A lower bound (...) for each of the beliefs (..., H), with `left` questions to ask."""
        share = np.sort(self._overlap[questions])[:left].prod()
        kept: Floats = self._price * self._loss(weights) * share
        if self._confidence is None:
            return kept
        reach = np.sort(self._shift[questions])[::-1][:left].cumsum()
        with np.errstate(all="ignore"):
            odds = np.log(weights.max(axis=-1)) - np.log(error(weights))
            need = np.log(self._confidence) - np.log1p(-self._confidence) - odds
        steps = np.minimum(np.searchsorted(reach, need - 1e-6) + 1, left)
        return kept + np.where(confident(weights, self._confidence), 0, steps * weights.sum(-1))


def confident(weights: Floats, confidence: float) -> NDArray[np.bool_]:
    """Whether the likeliest of the hypotheses (..., H) has at least this probability."""
    # By the doubt that is left, because a probability of 1 - 1e-20 rounds to 1.
    allowed = (1 - confidence) * (1 + ties.TOLERANCE) * weights.sum(axis=-1)
    reached: NDArray[np.bool_] = error(weights) <= allowed
    return reached


def _check(evidence: Inference, budget: int | None, confidence: float | None) -> None:
    if budget is None and confidence is None:
        raise InputError("A plan for a belief model needs a budget, a confidence, or both.")
    if budget is not None and not (isinstance(budget, Integral) and budget >= 1):
        raise InputError(f"A budget is a whole number of questions, at least 1, not {budget!r}.")
    if confidence is not None and not (isinstance(confidence, Real) and 0 < confidence <= 1):
        raise InputError(f"A confidence is above 0 and at most 1, not {confidence!r}.")
    if evidence.cells > MAX_CELLS:
        raise InputError(
            f"Plans take a model of up to {MAX_CELLS:,} probabilities, not {evidence.cells:,}. "
            "Those of a joint distribution count once for each of its questions."
        )
