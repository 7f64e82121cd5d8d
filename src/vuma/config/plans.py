"""The `plans` section: sequences of questions for a space, a belief model or random spaces."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from vuma.config.base import Count, Name, Probability, Section, Sweep, Titled, UserFile
from vuma.defaults import MAX_NODES

GOAL = ("budget", "confidence")
SHAPE = ("hypotheses", "questions", "sparsity", "priors")
_KEYS = {
    "space": ("ignore", "costs"),
    "model": ("joint", "budget", "confidence"),
    "random": (),
}


class RandomSpaces(Section):
    spaces: Count = Field(100, le=10_000)
    hypotheses: Sweep[Annotated[Count, Field(ge=2, le=5000)]]
    questions: Sweep[Annotated[Count, Field(le=1000)]]
    sparsity: Sweep[Probability] = Field([0.2])
    priors: Sweep[Literal["equal", "random"]] = Field(["equal"])

    @property
    def shapes(self) -> list[dict[str, Any]]:
        return self.points(*SHAPE)


class PlanStudy(Titled):
    space: UserFile | None = None
    ignore: list[str] = Field([])
    costs: UserFile | None = None

    model: Name | None = None
    joint: UserFile | None = None
    budget: Sweep[Count | None] = Field([None])
    confidence: Sweep[Probability | None] = Field([None])

    random: RandomSpaces | None = None

    max_nodes: Count = MAX_NODES
    levels: Count = Field(3, le=6)

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if sum(getattr(self, kind) is not None for kind in _KEYS) != 1:
            raise ValueError("takes a space, a model or random: exactly one")
        for kind, keys in _KEYS.items():
            for key in keys:
                if kind != self.kind and getattr(self, key) not in (None, [], [None]):
                    raise ValueError(f"takes {key} only together with {kind}")
        if self.model and None in self.budget and None in self.confidence:
            raise ValueError("needs a budget of questions, a confidence, or both")
        if 0 in self.confidence:
            raise ValueError("takes a confidence above 0")
        return self

    @property
    def kind(self) -> str:
        return next(kind for kind in _KEYS if getattr(self, kind) is not None)

    @property
    def goals(self) -> list[dict[str, Any]]:
        """Each budget and confidence to plan for. A space has one goal, with neither."""
        return self.points(*GOAL)

    def tree_figures(self, name: str) -> list[str]:
        """The name of the picture of each goal's trees."""
        if self.random:
            return []
        if len(self.goals) == 1:
            return [f"plans_{name}_trees"]
        return [f"plans_{name}_trees_{number + 1}" for number in range(len(self.goals))]
