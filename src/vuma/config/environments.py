"""The `environments` section: studies of random environments."""

from typing import Annotated, Any

from pydantic import Field, field_validator

from vuma.config.base import Count, Probability, ProbabilityRange, Sweep, Titled, spans

SWEEPS = ("prior", "likelihood", "questions")


class EnvironmentStudy(Titled):
    trials: Count = Field(le=10**12)
    questions: Sweep[Annotated[Count, Field(ge=2, le=100)]] = [2]
    prior: Sweep[Probability | None] = [None]  # None draws it uniformly
    likelihood: Sweep[ProbabilityRange] = [(0, 1)]
    extreme: Probability = 0.05
    keep_up_to: Count | None = None
    trials_per_job: Count | None = None

    @field_validator("likelihood", mode="before")
    @classmethod
    def _one_range(cls, given: Any) -> Any:
        several = isinstance(given, list) and all(isinstance(r, list | tuple) for r in given)
        return given if several else [given]

    @property
    def kinds(self) -> list[dict[str, Any]]:
        """The settings of each kind of environment in the study."""
        return self.points(*SWEEPS)

    @property
    def sweeps(self) -> list[str]:
        return self.swept(*SWEEPS)

    @property
    def keeps_arrays(self) -> bool:
        limit = self.keep_up_to or 10_000_000 // max(self.questions)  # under 1 GB for six norms
        return self.trials * len(self.kinds) <= limit

    @property
    def job_size(self) -> int:
        return self.trials_per_job or (1_000_000 if self.keeps_arrays else 10_000_000)

    def jobs(self) -> list[tuple[int, int]]:
        return spans(self.trials, self.job_size)
