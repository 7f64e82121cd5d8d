"""The `models` section: each belief model is a file, or a task with its parameters."""

from pathlib import Path
from typing import Any, Self

from pydantic import Field, model_validator

from vuma.config.base import Probability, Section, UserFile


class SelectionTask(Section):
    p: Probability
    q: Probability
    error: Probability
    prior: Probability = 0.5


class Covariation(Section):
    x: Probability
    y: Probability
    correlation: float = Field(ge=-1, le=1)
    prior: Probability = 0.5


class ModelSource(Section):
    file: UserFile | None = None
    selection_task: SelectionTask | None = None
    covariation: Covariation | None = None

    @model_validator(mode="before")
    @classmethod
    def _bare_path(cls, given: Any) -> Any:
        return {"file": given} if isinstance(given, str | Path) else given

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if len(self.model_dump(exclude_none=True)) != 1:
            raise ValueError("takes a path, a selection_task or a covariation: exactly one")
        return self
