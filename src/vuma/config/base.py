"""The kinds of value that the config's sections are made of."""

import re
from collections import Counter
from collections.abc import Callable
from difflib import get_close_matches
from itertools import product
from os.path import expanduser
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)
from pydantic_core import ErrorDetails

from vuma.norms.names import norm_name, own_function

T = TypeVar("T")


class Section(BaseModel):
    """A mapping in the config. An unknown key is an error."""

    model_config = ConfigDict(
        frozen=True,
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        validate_default=True,
        defer_build=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        keys = list(cls.model_fields)
        if not isinstance(given, dict | cls):
            raise ValueError(f"takes the keys {', '.join(keys)}, not the value {given!r}")
        for key in dict(given):
            if key not in keys:
                guess = "".join(
                    f" (did you mean {k}?)" for k in get_close_matches(str(key), keys, 1)
                )
                raise ValueError(f"there is no key {key}{guess}. The keys are {', '.join(keys)}")
        return given

    def points(self, *keys: str) -> list[dict[str, Any]]:
        """Every combination of the values of these `Sweep` keys."""
        combinations = product(*(getattr(self, key) for key in keys))
        return [dict(zip(keys, values, strict=True)) for values in combinations]

    def swept(self, *keys: str) -> list[str]:
        """Those of these `Sweep` keys that have several values."""
        return [key for key in keys if len(getattr(self, key) or ()) > 1]

    def pick(self, *keys: str) -> dict[str, Any]:
        """The values of these keys, for a job that depends on no others."""
        return self.model_dump(include=set(keys))


class Titled(Section):
    """A section that the report names. No dump holds these keys, so no other job sees them."""

    title: str | None = Field(None, exclude=True)
    note: str | None = Field(None, exclude=True)  # stands beside the finding


def faults(error: ValidationError) -> str:
    """A line for each wrong key, with the cause."""
    return "".join(f"\n  {_fault(details)}." for details in error.errors())


def _fault(details: ErrorDetails) -> str:
    key = ".".join(part for part in details["loc"] if isinstance(part, str) and part != "[key]")
    limits = details.get("ctx", {})
    if details["type"] == "value_error":
        cause = str(limits["error"]).rstrip(".")
    elif details["type"] == "missing":
        cause = "needs a value"
    elif details["type"] == "string_type" and isinstance(details["input"], bool):
        cause = "YAML reads yes, no, on and off as true or false, so put such a name in quotes"
    else:
        cause = f"{details['msg'].removeprefix('Input ')}, not {details['input']!r}"
    return f"{key}: {cause}" if key else cause


def spans(total: int, size: int) -> list[tuple[int, int]]:
    """The (start, stop) of each job. A larger total leaves the full jobs as they are."""
    return [(start, min(start + size, total)) for start in range(0, total, size)]


def _number(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError(f"takes a number, not {str(value).lower()}")
    # YAML reads 1e6 as a string.
    is_power = isinstance(value, str) and re.fullmatch(r"\d+\.?\d*[eE]\+?\d+", value)
    return float(value) if is_power else value


def _probability(value: float) -> float:
    if not 0 <= value <= 1:
        raise ValueError(f"takes a probability from 0 to 1, not {value:g}")
    return value


def as_list(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


def _each_once(name: Callable[[Any], Any] = lambda value: value) -> AfterValidator:
    def check(values: Any) -> Any:
        for repeated, times in Counter(map(name, values)).items():
            if times > 1:
                raise ValueError(f"lists {repeated} twice")
        return values

    return AfterValidator(check)


def _ordered(limits: tuple[float, float]) -> tuple[float, float]:
    if limits[0] > limits[1]:
        raise ValueError(f"takes [lowest, highest], not {list(limits)}")
    return limits


def _name(name: str) -> str:
    if not re.fullmatch(r"\w[\w-]{0,63}", name):
        raise ValueError("names a folder, so it takes up to 64 letters, digits, _ and -")
    return name


def _from_home(path: Path) -> Path:
    return Path(expanduser(path))  # noqa: PTH111, since Path's own fails on a name such as ~a.csv


def existing(path: Path) -> Path:
    if not (path := _from_home(path)).exists():
        raise ValueError(f"there is no {path} (paths start from {Path.cwd()})")
    return path


def _user_file(path: Path) -> Path:
    found = _from_home(path).resolve()
    if found.is_relative_to(Path("results").resolve()):
        raise ValueError(f"{path} is in results/, which runs overwrite. Copy it out first")
    if Path.cwd().is_relative_to(found):
        raise ValueError("takes a file or a folder of files, not the study folder itself")
    return existing(path)


def _norm(spec: str) -> str:
    norm_name(spec)
    if own := own_function(spec):
        _user_file(own[0])
    return spec


def _rejoined(specs: Any) -> Any:
    """Undo YAML's split of [sharma_mittal(2, 3)] at the comma."""
    joined: list[str] = []
    for spec in map(str, as_list(specs)):
        if joined and joined[-1].count("(") > joined[-1].count(")"):
            joined[-1] += f", {spec}"
        else:
            joined.append(spec)
    return joined


Whole = Annotated[int, Field(ge=0), BeforeValidator(_number)]
Count = Annotated[int, Field(ge=1), BeforeValidator(_number)]
Probability = Annotated[float, BeforeValidator(_number), AfterValidator(_probability)]
ProbabilityRange = Annotated[tuple[Probability, Probability], AfterValidator(_ordered)]
Name = Annotated[str, AfterValidator(_name)]
UserFile = Annotated[Path, AfterValidator(_user_file)]
Norms = Annotated[
    list[Annotated[str, AfterValidator(_norm)]],
    Field(min_length=1),
    BeforeValidator(_rejoined),
    _each_once(norm_name),
]
NormNames = Annotated[list[str], Field(min_length=1), BeforeValidator(_rejoined)]  # not yet checked
# Names that differ only in case would share a folder on macOS and Windows.
Named = Annotated[dict[Name, T], _each_once(str.casefold)]
# One value, or a list of values to sweep over. Always a list once it is read.
Sweep = Annotated[list[T], Field(min_length=1), BeforeValidator(as_list), _each_once()]
