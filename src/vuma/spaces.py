"""Hypothesis spaces: tables in which every hypothesis gives one answer to every question."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from vuma.beliefs import (
    MAX_HYPOTHESES,
    SUM_TOLERANCE,
    BeliefModel,
    Codes,
    Shape,
    as_floats,
    settle_names,
    size_in_words,
    yes_is_second,
)
from vuma.display import COLUMNS, ROWS, Shown
from vuma.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

YES_NO = ("no", "yes")
MAX_MODEL = 50_000_000  # probabilities: hypotheses x questions x the most answers


@dataclass(frozen=True, eq=False, repr=False)
class Space(Shown):
    """H hypotheses (objects or rules, whose names may repeat) by Q questions (features).

    Hypothesis h answers question q with `answers[q][codes[h, q]]`. A yes/no question has the
    answers `YES_NO`, so that its code is 1 for yes.
    """

    hypotheses: tuple[str, ...]
    questions: tuple[str, ...]
    answers: tuple[tuple[str, ...], ...]
    codes: Codes
    prior: NDArray[np.float64] | None = None  # (H,); None makes all hypotheses equally likely

    def __post_init__(self) -> None:
        settle_names(self)
        object.__setattr__(self, "codes", _as_table(self.codes))
        if self.prior is not None:
            object.__setattr__(self, "prior", as_floats(self.prior, "prior"))
        shape = (len(self.hypotheses), len(self.questions))
        if 0 in shape:
            raise InputError("A space needs at least one hypothesis and one question.")
        if self.codes.dtype.kind not in "iub":
            raise InputError("A space's codes must be a table of whole numbers.")
        if self.codes.shape != shape or len(self.answers) != shape[1]:
            raise InputError(f"A space of {shape[0]} by {shape[1]} needs codes and answers to fit.")
        if self.codes.min() < 0 or (self.codes.max(axis=0) >= list(map(len, self.answers))).any():
            raise InputError("Every code of a space must index one of its question's answers.")
        if self.prior is not None and not (
            self.prior.shape == shape[:1]
            and (self.prior >= 0).all()
            and abs(self.prior.sum() - 1) <= SUM_TOLERANCE
        ):
            raise InputError("A space's prior needs a probability per hypothesis, summing to 1.")

    @classmethod
    def from_yes_no(
        cls,
        says_yes: ArrayLike,
        hypotheses: Sequence[str] | None = None,
        questions: Sequence[str] | None = None,
        prior: ArrayLike | None = None,
    ) -> "Space":
        """The space of a truth table.

        Parameters
        ----------
        says_yes
            (H, Q) of true and false, or of 1 and 0.
        hypotheses, questions
            Their names. Without them, they are numbered.
        prior
            (H,); by default all hypotheses are equally likely.

        Examples
        --------
        >>> vuma.Space.from_yes_no([[1, 0], [1, 1]], questions=["flies", "swims"]).sparsity()
        0.75
        """
        table = _as_table(says_yes)
        if table.ndim != 2 or not (table.dtype == bool or np.isin(table, (0, 1)).all()):
            raise InputError("says_yes must be a table of true and false, or of 1 and 0.")
        codes = table.astype(np.int8)
        rows, columns = codes.shape
        return cls(
            _names(hypotheses, "h", rows),
            _names(questions, "q", columns),
            (YES_NO,) * columns,
            codes,
            None if prior is None else as_floats(prior, "prior"),
        )

    def _shown(self) -> "tuple[str, pd.DataFrame]":
        import pandas as pd

        rows = [
            [name, *(self.answers[q][code] for q, code in enumerate(codes[:COLUMNS]))]
            for name, codes in zip(self.hypotheses[: ROWS + 1], self.codes, strict=False)
        ]
        table = pd.DataFrame(rows, columns=["name", *self.questions[:COLUMNS]])
        return f"A space of {size_in_words(self.hypotheses, self.questions)}.", table

    @property
    def probabilities(self) -> NDArray[np.float64]:
        """(H,) the prior, or equal probabilities where the space has none."""
        count = len(self.hypotheses)
        return np.full(count, 1 / count) if self.prior is None else self.prior

    @property
    def shape(self) -> Shape:
        return Shape(len(self.hypotheses), max(map(len, self.answers)), certain=True)

    def model(self) -> BeliefModel:
        """The space as a belief model, whose answers are certain. Its 1 and 0 are yes and no.

        A name that repeats gets a number: frog, frog (2).
        """
        hypotheses, most = self.shape[:2]
        if hypotheses > MAX_HYPOTHESES or self.codes.size * most > MAX_MODEL:
            raise InputError(
                f"A belief model takes up to {MAX_HYPOTHESES:,} hypotheses, and {MAX_MODEL:,} "
                f"hypotheses x questions x answers. This space has {hypotheses:,} x "
                f"{len(self.questions):,} x {most:,}."
            )
        turned = yes_is_second(self.answers)
        answers = (a[::-1] if turn else a for a, turn in zip(self.answers, turned, strict=True))
        likelihood = np.equal.outer((self.codes ^ turned).T, np.arange(most))
        return BeliefModel(
            _numbered(self.hypotheses),
            self.questions,
            tuple(answers),
            self.probabilities,
            likelihood.astype(float, order="C"),
        )

    @property
    def queries(self) -> tuple[str, ...]:
        """The N yes/no queries: a yes/no question is one, and any other has one per answer."""
        return tuple(
            question if answers == YES_NO else f"{question} = {answers[code]}"
            for question, answers in zip(self.questions, self.answers, strict=True)
            for code in _asked_codes(answers)
        )

    def says_yes(self) -> NDArray[np.bool_]:
        """(H, N) whether each hypothesis says yes to each of `queries`."""
        return np.hstack(
            [
                self.codes[:, [column]] == _asked_codes(answers)
                for column, answers in enumerate(self.answers)
            ]
        )

    def sparsity(self) -> float:
        """The share of queries that a hypothesis says yes to, averaged under the prior."""
        return float(np.average(self.says_yes().mean(axis=1), weights=self.prior))

    def classes(self) -> NDArray[np.intp]:
        """(H,) a number per hypothesis, shared by those that no question separates.

        Classes count from 0, in the order of their first rows.
        """
        numbers: dict[bytes, int] = {}
        return np.array([numbers.setdefault(row.tobytes(), len(numbers)) for row in self.codes])

    def inseparable(self) -> list[tuple[int, ...]]:
        """Each group of two or more rows that no question separates."""
        groups: dict[int, list[int]] = {}
        for row, number in enumerate(self.classes().tolist()):
            groups.setdefault(number, []).append(row)
        return [tuple(rows) for rows in groups.values() if len(rows) > 1]

    def possible(self) -> "Space":
        """The space without the hypotheses whose prior is 0."""
        if self.prior is None:
            return self
        rows = np.flatnonzero(self.prior)
        names = tuple(self.hypotheses[row] for row in rows)
        return replace(self, hypotheses=names, codes=self.codes[rows], prior=self.prior[rows])

    def shuffled(self, rng: np.random.Generator) -> "Space":
        """A yes/no copy in which each hypothesis has its yeses at random queries.

        Every hypothesis keeps its sparsity and its prior, but tells nothing about any other.
        """
        says_yes = rng.permuted(self.says_yes(), axis=1)
        return Space.from_yes_no(says_yes, self.hypotheses, self.queries, self.prior)


def _as_table(values: ArrayLike) -> NDArray[Any]:
    try:
        return np.asarray(values)
    except ValueError:  # rows of different lengths, which the caller's own check then refuses
        return np.asarray(None)


def _names(given: Sequence[str] | None, letter: str, count: int) -> tuple[str, ...]:
    names = () if given is None else tuple(given)
    return names or tuple(f"{letter}{number + 1}" for number in range(count))


def _numbered(names: tuple[str, ...]) -> tuple[str, ...]:
    taken, seen, numbered = set(names), Counter[str](), []
    for name in names:
        seen[name] += 1
        while seen[name] > 1 and f"{name} ({seen[name]})" in taken:
            seen[name] += 1
        numbered.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return tuple(numbered)


def _asked_codes(answers: tuple[str, ...]) -> range:
    return range(1, 2) if answers == YES_NO else range(len(answers))
