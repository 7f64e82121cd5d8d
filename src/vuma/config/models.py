"""The `models` section: each belief model is a file, a space, or a task with its parameters."""

from pathlib import Path
from typing import Any, Self

from pydantic import Field, model_validator

from vuma.config.base import Probability, Section, Titled, UserFile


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


class ModelSource(Titled):
    file: UserFile | None = None
    selection_task: SelectionTask | None = None
    covariation: Covariation | None = None
    space: UserFile | None = None
    ignore: list[str] = Field([])
    payoffs: UserFile | None = None

    @model_validator(mode="before")
    @classmethod
    def _bare_path(cls, given: Any) -> Any:
        return {"file": given} if isinstance(given, str | Path) else given

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if sum(map(bool, (self.file, self.space, self.selection_task, self.covariation))) != 1:
            raise ValueError(
                "takes a path, a space, a selection_task or a covariation: exactly one"
            )
        if self.ignore and not self.space:
            raise ValueError("takes ignore only together with space")
        return self

    @property
    def ready(self) -> Path | None:
        """The user's file, if it is the whole model, so that none needs to be built."""
        return None if self.payoffs else self.file
