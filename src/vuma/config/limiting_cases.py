"""The `limiting_cases` section: the strongest disagreement of two norms at each prior."""

from decimal import Decimal
from typing import Annotated, Any

from pydantic import Field, field_validator

from vuma.config.base import Count, Probability, Section, Sweep, Titled, spans

MAX_PRIORS = 10_000


class PriorSteps(Section):
    start: Probability
    stop: Probability
    step: float = Field(ge=1 / MAX_PRIORS)


class LimitingCases(Titled):
    priors: Sweep[Annotated[float, Field(gt=0, lt=1)]] = Field(max_length=MAX_PRIORS)
    margin: float = Field(0.0001, ge=1e-9, le=0.25)
    priors_per_job: Count = 100

    @field_validator("priors", mode="before")
    @classmethod
    def _steps(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        # In decimals, or 0.5 + 11 * 0.005 would not be 0.555.
        start, stop, step = (Decimal(str(value)) for _, value in PriorSteps.model_validate(given))
        if start > stop:
            raise ValueError("needs a start no higher than its stop")
        return [float(start + i * step) for i in range(int((stop - start) / step) + 1)]

    def jobs(self) -> list[list[float]]:
        """The priors of each job."""
        return [self.priors[a:b] for a, b in spans(len(self.priors), self.priors_per_job)]
