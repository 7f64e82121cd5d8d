"""What a design may look like, in whole steps of its grid.

Nothing here imports NumPy, so that a config is checked by the same code before any job starts.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Literal, NamedTuple

from vuma.errors import InputError, check_type
from vuma.studies.design.plan import Response, check_option

Aim = Literal["separation", "power"]

NOISE = 0.3  # that a design for power expects
MAX_NORMS = 12
MAX_QUESTIONS = 20
MAX_ENVIRONMENTS = 20
MAX_STIMULI = 80  # environments times questions
MAX_CELLS = 100  # hypotheses times answers
MAX_SAMPLE = 10_000_000  # cells times reference trials, which memory grows with
MAX_STEPS = 10_000


def sample_refusal(hypotheses: int, answers: int, reference_trials: int) -> str | None:
    """Why a reference sample of this size will not be drawn, or None if it will."""
    if hypotheses * answers * reference_trials <= MAX_SAMPLE:
        return None
    return (
        f"{hypotheses:,} hypotheses times {answers:,} answers times {reference_trials:,} "
        f"reference_trials is above the limit of {MAX_SAMPLE:,}"
    )


def environment_names(design: str, count: int) -> list[str]:
    """What a design's environments are called, in an order that sorting keeps."""
    if count == 1:
        return [design]
    return [f"{design}_{number:0{len(str(count))}}" for number in range(1, count + 1)]


def check_aim(objective: str, response: str, noise: float) -> None:
    """Refuse what no search can aim at."""
    check_option("objective", objective, Aim)
    check_option("response", response, Response)
    check_type("noise", noise, Real, "one number")
    if not 0 < noise < 1:
        raise InputError(f"A design takes a noise between 0 and 1, such as {NOISE}, not {noise}.")


class Limits(NamedTuple):
    """The fewest and the most steps that each outcome of a distribution may have."""

    low: tuple[int, ...]
    high: tuple[int, ...]

    def most_even(self, steps: int) -> list[int]:
        """The allowed distribution whose rarest outcome is likeliest."""
        shares = list(self.low)
        for _ in range(steps - sum(shares)):
            room = [i for i, high in enumerate(self.high) if shares[i] < high]
            shares[min(room, key=shares.__getitem__)] += 1
        return shares


@dataclass(frozen=True)
class Constraints:
    """The shape of a design, and the probabilities that it may use.

    A range bounds the first of two hypotheses or answers, and each of three or more. A fixed
    `prior` is "equal", the probability of the first of two hypotheses, or one for each of three
    or more. `answer_floor` bounds P(answer), averaged over the hypotheses. Each of the
    `environments` has a prior and questions of its own, within these same limits.
    """

    questions: int = 4
    hypotheses: int = 2
    answers: int = 2
    prior: float | Sequence[float] | Literal["equal"] = (0.0, 1.0)
    likelihood: Sequence[float] = (0.0, 1.0)
    step: float = 0.01
    answer_floor: float = 0.0
    environments: int = 1

    def __post_init__(self) -> None:
        shape = (self.questions, self.hypotheses, self.answers)
        if not all(isinstance(size, Integral) and size >= 2 for size in shape):
            raise InputError("questions, hypotheses and answers must be whole numbers from 2 up.")
        if self.questions > MAX_QUESTIONS or self.hypotheses * self.answers > MAX_CELLS:
            raise InputError(
                f"A design takes up to {MAX_QUESTIONS} questions, and hypotheses times answers "
                f"may be up to {MAX_CELLS}."
            )
        most = min(MAX_ENVIRONMENTS, MAX_STIMULI // self.questions)
        if not (isinstance(self.environments, Integral) and 1 <= self.environments <= most):
            raise InputError(
                f"A design with {self.questions} questions takes 1 to {most} environments, "
                f"not {self.environments}."
            )
        if not (1 / MAX_STEPS <= self.step <= 0.5 and math.isclose(self.steps * self.step, 1)):
            raise InputError(
                f"step must divide 1 into 2 to {MAX_STEPS:,} equal parts, as 0.01 and 0.05 do, "
                f"but is {self.step}."
            )
        for key in ("prior", "likelihood"):
            check_type(key, getattr(self, key), Real | Sequence, "a number, or a list of them")
        if self.fixed_prior() is None:
            self.prior_limits()
        highest = min(self.likelihood_limits().most_even(self.steps)) / self.steps
        if not 0 <= self.answer_floor <= highest:
            raise InputError(
                f"answer_floor must be from 0 to {highest:g} with these answers, likelihood and "
                f"step, but is {self.answer_floor}."
            )

    @property
    def steps(self) -> int:
        """How many steps make a probability of 1."""
        return round(1 / self.step)

    def fixed_prior(self) -> list[float] | None:
        """The prior (H,), which need not lie on the grid; None if the search chooses it."""
        if self.prior == "equal":
            return [1 / self.hypotheses] * self.hypotheses
        if isinstance(self.prior, int | float):
            prior = [self.prior, round(1 - self.prior, 15)]
        elif len(self.prior) == 2:
            return None
        else:
            prior = [] if isinstance(self.prior, str) else list(self.prior)
        if len(prior) != self.hypotheses or not (min(prior) > 0 and math.isclose(sum(prior), 1)):
            fixed = (
                "one probability between 0 and 1"
                if self.hypotheses == 2
                else f"{self.hypotheses} probabilities above 0 that sum to 1"
            )
            raise InputError(
                f"prior must be equal, a range [low, high], or {fixed}, but is {self.prior}."
            )
        return prior

    def prior_limits(self) -> Limits:
        """The limits of a prior that the search chooses. It rules no hypothesis out."""
        return self._limits("prior", self.prior, self.hypotheses, "hypotheses", least=1)

    def likelihood_limits(self) -> Limits:
        """The limits of the answers to one question under one hypothesis."""
        return self._limits("likelihood", self.likelihood, self.answers, "answers", least=0)

    def _limits(self, key: str, span: object, count: int, outcomes: str, least: int) -> Limits:
        match span:
            case (int() | float() as lowest, int() | float() as highest) if (
                0 <= lowest <= highest <= 1
            ):
                low = max(math.ceil(round(lowest * self.steps, 9)), least)
                high = min(math.floor(round(highest * self.steps, 9)), self.steps - least)
            case _:
                raise InputError(f"{key} must be a range [low, high] within 0 to 1, not {span}.")
        if low > high:
            raise InputError(f"{key} {span} holds no usable multiple of the step {self.step}.")
        if count == 2:
            return Limits((low, self.steps - high), (high, self.steps - low))
        if not count * low <= self.steps <= count * high:
            raise InputError(
                f"{key} {span} bounds each of the {count} {outcomes}, but no {count} multiples "
                f"of {self.step} in that range sum to 1."
            )
        return Limits((low,) * count, (high,) * count)
