"""Belief models, and Bayes' rule."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from vuma.display import COLUMNS, ROWS, Shown, counted
from vuma.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

Floats = NDArray[np.float64]
Codes = NDArray[np.integer[Any]]  # (H, Q): the number of the answer that each hypothesis gives

MAX_HYPOTHESES = 1_000_000
SUM_TOLERANCE = 1e-6  # lets float32 through, and no mistake


def as_floats(values: ArrayLike, what: str) -> Floats:
    """`values` as an array of float64, or an error that names `what`."""
    try:
        return np.asarray(values).astype(np.float64, casting="same_kind", copy=False)
    except (TypeError, ValueError):
        raise InputError(f"The {what} must be a rectangular array of real numbers.") from None


def settle_names(model: Any) -> None:
    """Make a frozen model's or space's names tuples of text, from lists, arrays or numbers."""
    for name in ("hypotheses", "questions"):
        object.__setattr__(model, name, tuple(map(str, getattr(model, name))))
    object.__setattr__(model, "answers", tuple(tuple(map(str, each)) for each in model.answers))


def check_distributions(probabilities: Floats, axis: int, what: str) -> Floats:
    """Refuse `probabilities` unless they are distributions along `axis`, and return their sums."""
    lowest = probabilities.min()
    if not lowest >= 0:
        raise InputError(f"The {what} holds {lowest}, which is not a probability.")
    terms = probabilities.swapaxes(0, axis)
    # For yes and no, one addition takes half as long as NumPy's sum.
    totals: Floats = terms[0] + terms[1] if len(terms) == 2 else probabilities.sum(axis)
    for total in (totals.min(), totals.max()):
        if abs(total - 1) > SUM_TOLERANCE:
            raise InputError(f"The {what} must sum to 1, but sums to {total:.8g}.")
    return totals


def yes_or_no(yes: ArrayLike) -> Floats:
    """The distributions (..., 2) of two outcomes, from the probability (...) of the first."""
    yes = np.asarray(yes, dtype=float)
    return np.stack([yes, 1 - yes], axis=-1)


def yes_is_second(answers: Sequence[Sequence[str]]) -> NDArray[np.bool_]:
    """Which questions (Q,) have two answers, and call the second yes. Otherwise the first is."""
    return np.array([len(each) == 2 and each[1].strip().casefold() == "yes" for each in answers])


def yes_first(likelihood: Floats, turned: NDArray[np.bool_]) -> Floats:
    """The likelihood (Q, H, A) with the first two answers of the `turned` questions swapped."""
    if not turned.any():
        return likelihood
    likelihood = likelihood.copy()
    likelihood[turned, :, :2] = likelihood[turned, :, 1::-1]
    return likelihood


def is_certain(likelihood: Floats) -> bool:
    """Whether a likelihood (Q, H, A) holds only 0 and 1. A glance at its start rules out most."""
    return all(((part == 0) | (part == 1)).all() for part in (likelihood[0, :100], likelihood))


def answer_codes(likelihood: Floats) -> Codes:
    """The answers of a likelihood (Q, H, A) that is certain."""
    numbers = np.arange(likelihood.shape[-1], dtype=float)
    codes: Codes = (likelihood @ numbers).astype(np.min_scalar_type(len(numbers))).T
    return codes


class Shape(NamedTuple):
    """What decides the norms that can score a model."""

    hypotheses: int
    answers: int  # of the question that has most
    certain: bool = False  # each hypothesis has one answer to each question
    payoffs: bool = False


@dataclass(frozen=True, eq=False)
class Payoffs:
    """What each of D decisions pays if each hypothesis is true: `values` is (D, H)."""

    decisions: tuple[str, ...]
    values: Floats

    def __post_init__(self) -> None:
        object.__setattr__(self, "values", values := as_floats(self.values, "payoffs"))
        object.__setattr__(self, "decisions", names := tuple(self.decisions))
        if values.ndim != 2 or not 0 < len(values) == len(names) == len(set(names)):
            raise InputError(
                "Payoffs need decisions with different names, and for each a row of values."
            )
        if not (np.abs(values) < 1e100).all():
            raise InputError("Every payoff must be a finite number, of a size below 1e100.")

    @property
    def regret(self) -> Floats:
        """How much less (D, H) each decision pays than the best one for each hypothesis."""
        regret: Floats = self.values.max(axis=0) - self.values
        return regret


@dataclass(frozen=True, eq=False, repr=False)
class BeliefModel(Shown):
    """Hypotheses with a prior (H,), and questions whose answers have a likelihood (Q, H, A).

    `likelihood[q, h, a]` is the probability of answer `a` to question `q` under hypothesis `h`.
    A question with fewer than A answers is padded with zeros. Only utility gain needs `payoffs`.

    Examples
    --------
    >>> worn = [[0.1, 0.9], [0.9, 0.1]]  # a row per hypothesis, and a column per answer
    >>> model = vuma.BeliefModel(["glom", "fizo"], ["hula"], [["yes", "no"]], [0.7, 0.3], [worn])
    >>> model.update("hula", "yes").prior.round(3)
    array([0.206, 0.794])
    """

    hypotheses: tuple[str, ...]
    questions: tuple[str, ...]
    answers: tuple[tuple[str, ...], ...]
    prior: Floats
    likelihood: Floats
    payoffs: Payoffs | None = None
    # Carried from update to update, so that a belief too faint for float64 can still recover.
    _log_prior: Floats | None = field(default=None, init=False, repr=False)

    def __post_init__(self) -> None:
        settle_names(self)
        for name in ("prior", "likelihood"):
            object.__setattr__(self, name, as_floats(getattr(self, name), name))
        if not (self.hypotheses and self.questions and len(self.answers) == len(self.questions)):
            raise InputError("A model needs hypotheses, questions, and answers for each question.")
        shape = (len(self.questions), len(self.hypotheses), max(map(len, self.answers)))
        if self.prior.shape != shape[1:2] or self.likelihood.shape != shape:
            raise InputError(
                f"These names need a prior of shape {shape[1:2]} and a likelihood of shape "
                f"{shape}, not {self.prior.shape} and {self.likelihood.shape}."
            )
        if self.payoffs is not None and not (
            isinstance(self.payoffs, Payoffs) and self.payoffs.values.shape[1] == shape[1]
        ):
            raise InputError(f"This model's payoffs must be Payoffs with {shape[1]} columns.")
        check_distributions(self.prior, 0, "prior")
        for question, answers, table in zip(
            self.questions, self.answers, self.likelihood, strict=True
        ):
            by_answer = np.ascontiguousarray(table[:, : len(answers)].T)
            check_distributions(by_answer, 0, f"likelihood of the answers to {question!r}")
            if table[:, len(answers) :].any():
                raise InputError(f"Past the answers to {question!r}, the likelihood must be 0.")

    @property
    def shape(self) -> Shape:
        _, hypotheses, answers = self.likelihood.shape
        return Shape(hypotheses, answers, is_certain(self.likelihood), self.payoffs is not None)

    @property
    def yes_first(self) -> Floats:
        """The likelihood as norms see it: of two answers, one called yes comes first."""
        return yes_first(self.likelihood, yes_is_second(self.answers))

    def update(self, question: str, answer: str) -> Self:
        """The model after hearing an answer: by Bayes' rule, with a new prior.

        Answers are taken to be independent given the hypothesis, so the likelihood stays.

        Parameters
        ----------
        question, answer
            As the model names them.

        Examples
        --------
        >>> model = vuma.read_model("resources/nelson2005/worked_example.csv")
        >>> model.update("Hula", "worn").prior.round(3)
        array([0.206, 0.794])
        """
        q = _position(question, self.questions, "question")
        a = _position(answer, self.answers[q], f"answer to {question!r}")
        with np.errstate(divide="ignore"):
            log_prior = np.log(self.prior) if self._log_prior is None else self._log_prior
            log_posterior = log_prior + np.log(self.likelihood[q, :, a])
        if log_posterior.max() == -np.inf:
            raise InputError(f"No hypothesis that is left allows {answer!r} to {question!r}.")
        log_posterior -= log_posterior.max()
        posterior = np.exp(log_posterior)
        updated = replace(self, prior=posterior / posterior.sum())
        object.__setattr__(updated, "_log_prior", log_posterior)
        return updated

    def _shown(self) -> "tuple[str, pd.DataFrame]":
        import pandas as pd

        rows = [["prior", "", *self.prior[:COLUMNS]]]
        for q, question in enumerate(self.questions[:ROWS]):
            for a, answer in enumerate(self.answers[q][:ROWS]):
                rows.append([question, answer, *self.likelihood[q, :COLUMNS, a]])
        table = pd.DataFrame(rows, columns=["question", "answer", *self.hypotheses[:COLUMNS]])
        paid = ", with payoffs" * bool(self.payoffs)
        return f"A belief model of {size_in_words(self.hypotheses, self.questions)}{paid}.", table


def size_in_words(hypotheses: Sequence[str], questions: Sequence[str]) -> str:
    several = counted(len(hypotheses), "hypothesis", "hypotheses")
    return f"{several} and {counted(len(questions), 'question')}"


def _position(name: str, names: Sequence[str], what: str) -> int:
    if name not in names:
        raise InputError(f"{name!r} is no {what}. The model has: {', '.join(names[:20])}.")
    return names.index(name)
