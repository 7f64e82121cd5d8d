"""The `designs` and `power` sections: the next experiment, and how many people it needs."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    Field,
    TypeAdapter,
    ValidationError,
    field_validator,
    model_validator,
)

from vuma.config.base import (
    Count,
    Name,
    Named,
    Norms,
    Probability,
    ProbabilityRange,
    Section,
    Sweep,
    Titled,
    UserFile,
)
from vuma.config.online import Online
from vuma.defaults import SWEEPS
from vuma.studies.design.constraints import MAX_NORMS, NOISE, Aim, Constraints, check_aim
from vuma.studies.design.plan import MAX_PEOPLE, Plan, Responding, Response
from vuma.studies.design.story import Story

CONSTRAINTS = tuple(Constraints.__dataclass_fields__)


def _several(norms: list[str]) -> list[str]:
    if not 2 <= len(norms) <= MAX_NORMS:
        raise ValueError(f"takes 2 to {MAX_NORMS} norms, not {len(norms)}")
    return norms


Compared = Annotated[Norms, AfterValidator(_several)]
Sample = Annotated[Count, Field(le=MAX_PEOPLE)]


class CoverStory(Section):
    place: str = Story.place
    creatures: str = Story.creatures
    hypotheses: list[str] | None = None
    questions: list[str] | None = None
    answers: list[str] | None = None

    @field_validator("answers", mode="before")
    @classmethod
    def _yes_and_no(cls, given: Any) -> Any:
        """YAML reads a bare yes or no as a truth value."""
        if not isinstance(given, list):
            return given
        return [("no", "yes")[name] if isinstance(name, bool) else name for name in given]


class Materials(Section):
    format: Literal["percentages", "frequencies"] = "percentages"
    sheets: Annotated[Count, Field(le=2_000)] | None = None
    training_trials: Count = Field(default=1_000, le=100_000)


class DesignStudy(Titled):
    norms: Compared
    objective: Aim = "separation"
    noise: Probability = NOISE
    environments: Count = Constraints.environments
    questions: Count = Constraints.questions
    hypotheses: Count = Constraints.hypotheses
    answers: Count = Constraints.answers
    prior: Any = Field([0, 1])
    likelihood: ProbabilityRange = (0, 1)
    step: Probability = Constraints.step
    answer_floor: Probability = Constraints.answer_floor
    payoffs: UserFile | None = None
    response: Response = Plan.response
    searches: Annotated[Count, Field(le=1_000)] | None = None
    sweeps: Count = Field(SWEEPS, le=100_000)
    story: CoverStory = CoverStory()
    materials: Materials = Materials()
    online: Online = Online()

    @property
    def is_set(self) -> bool:
        return self.environments > 1

    @field_validator("prior")
    @classmethod
    def _prior(cls, given: Any) -> Any:
        try:
            kind: Any = Literal["equal"] | Probability | list[Probability]
            return TypeAdapter(kind).validate_python(given)
        except ValidationError:
            raise ValueError(
                "takes equal, a probability, a range [lowest, highest], or a probability for "
                f"each of three or more hypotheses, not {given!r}"
            ) from None

    @model_validator(mode="after")
    def _possible(self) -> Self:
        if "utility_gain" in self.norms and not self.payoffs:
            raise ValueError("compares utility_gain, so it needs a file of payoffs")
        Constraints(**self.pick(*CONSTRAINTS))
        check_aim(self.objective, self.response, self.noise)
        Story(**self.story.model_dump()).names(self.questions, self.hypotheses, self.answers)
        return self


class ModelFolder(Section):
    folder: UserFile


class PowerStudy(Titled):
    models: Sweep[Name] | None = None
    sets: Named[Sweep[Name] | ModelFolder] = Field(default_factory=dict)
    norms: Compared | None = None
    response: Response | None = None
    repeats: Count = Plan.repeats
    population: Probability | Mapping[str, Probability] = Plan.population
    conditions: dict[str, dict[str, Probability]] | None = None
    noise: Sweep[Probability] = list(Plan.noise)
    noise_model: Responding = Plan.noise_model
    targets: Sweep[Probability] = list(Plan.targets)
    participants: Sweep[Sample] | None = None
    simulations: Count = Field(Plan.simulations, le=100_000)
    recovery_participants: Sample = Plan.recovery_participants

    @property
    def candidates(self) -> list[str]:
        """The models and sets that stand side by side."""
        return [*(self.models or ()), *self.sets]

    @property
    def named_models(self) -> list[str]:
        """Every name that must be a model's or a design's."""
        members = [name for each in self.sets.values() if isinstance(each, list) for name in each]
        return [*(self.models or ()), *members]

    def plan(self, response: Response = Plan.response) -> dict[str, Any]:
        """The arguments of `Plan`, for a candidate whose own `response` is this."""
        return self.pick(*Plan.__dataclass_fields__) | {"response": self.response or response}

    @model_validator(mode="after")
    def _possible(self) -> Self:
        if not self.candidates:
            raise ValueError("needs models, or sets of them")
        if len({name.casefold() for name in self.candidates}) < len(self.candidates):
            raise ValueError("has a set with the name of one of its models: rename the set")
        Plan(**self.plan())
        return self
