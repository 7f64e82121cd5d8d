"""The keys that say where a study's responses are, and how to read them."""

from datetime import date
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from vuma.cells import is_scale
from vuma.config.base import Section, Sweep, UserFile, as_list


class Columns(Section):
    """The file's own headers, where they are not the usual ones."""

    id: str | None = None
    model: str | None = None
    trial: str | None = None
    question: str | None = None
    response: str | None = None
    count: str | None = None
    sheet: str | None = None
    questions: dict[str, str] = Field(default_factory=dict)  # a question: the file's text for it
    trials: dict[str, str] = Field(default_factory=dict)  # words in a header: that trial's model


def _scale(given: Any) -> Any:
    if not is_scale(given):
        raise ValueError("takes [lowest, highest], or distinct labels in quotes from worst to best")
    return given


def _cell(given: Any) -> Any:
    if given is None or isinstance(given, list | dict):
        raise ValueError("takes what a cell holds, or a list of that. An empty cell is ''")
    return str(given) if isinstance(given, date) else given  # which YAML makes of 2031-05-06


Cell = Annotated[bool | int | float | str, BeforeValidator(_cell)]


class LogColumns(Section):
    """The headers of a log of games."""

    game: str = "game"
    step: str = "step"
    answer: str = "answer"
    repeats: bool = False

    @model_validator(mode="before")
    @classmethod
    def _the_usual(cls, given: Any) -> Any:
        return {} if given is True else given


class ResponseFile(Section):
    """The arguments of `vuma.files.responses.read_responses` that a user sets."""

    file: Sweep[UserFile]  # a file, a folder, or a list of them
    response: Literal["rank", "ordering", "rating", "choice", "selection"] | None = None
    columns: Columns = Field(default_factory=Columns)
    key: UserFile | None = None
    scale: Annotated[list[float] | list[str], BeforeValidator(_scale)] | None = None
    where: dict[str, Sweep[Cell]] = Field(default_factory=dict)
    condition: str | None = None
    covariates: Annotated[list[str], BeforeValidator(as_list)] = Field(default_factory=list)
    sequence: LogColumns | None = None
    publish_ids: bool = False

    @model_validator(mode="after")
    def _scale_fits_the_response(self) -> Self:
        is_range = self.response in (None, "rank", "ordering") and self.scale and self.scale[0] == 1
        is_marks = self.response in ("choice", "selection") and self.scale == [0, 1]
        if self.scale and self.response != "rating" and not (is_range or is_marks):
            raise ValueError("has a scale, which needs `response: rating`")
        if self.sequence and self.response != "choice":
            raise ValueError("has a sequence, which needs `response: choice`")
        return self
