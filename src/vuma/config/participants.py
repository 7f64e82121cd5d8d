"""The `participants` section: studies of which norm people follow."""

import math
from collections.abc import Sequence
from typing import Annotated, Any, Literal

from pydantic import Field

from vuma.config.base import Count, Name, Norms, Section, Sweep
from vuma.config.responses import ResponseFile
from vuma.norms.names import CATALOGUE, MAX_DEGREE, check_families, norm_name

TABLES = (
    "norms",
    "groups",
    "participants",
    "patterns",
    "questions",
    "exclusions",
    "reading",
    "summary",
    "fit",
    "noise_models",
    "comparisons",
    "sharma_mittal",
)
DRAWN = (
    "norms",
    "groups",
    "questions",
    "summary",
    "fit",
    "sharma_mittal",
)  # the tables behind figures

_DOUBLINGS = [0, *(2.0**power for power in range(-3, 9))]
_MAX_GRID = 100  # orders, and degrees


class UnreportedPeople(Section):
    """People whose responses matched no norm, and are known only by their mean correlations."""

    count: Count
    mean_spearman: dict[str, Annotated[float, Field(ge=-1, le=1)]] = Field(default_factory=dict)


class HeatMap(Section):
    orders: Sweep[Annotated[float, Field(ge=0, allow_inf_nan=True)]] = Field(
        default=[*_DOUBLINGS, math.inf], max_length=_MAX_GRID
    )
    degrees: Sweep[Annotated[float, Field(ge=0, le=MAX_DEGREE)]] = Field(
        default=_DOUBLINGS, max_length=_MAX_GRID
    )


class ParticipantStudy(ResponseFile):
    model: Sweep[Name] | None = None  # None lets trials name any model or design in the config
    questions: list[str] | None = Field(None, min_length=2)
    averaged: bool = False
    unreported: UnreportedPeople | None = None
    heat_map: HeatMap = HeatMap()
    noise_model: Literal["both", "order", "softmax"] = "both"
    normalise: Literal["none", "sum", "range"] = "none"
    families: dict[Name, Norms] = Field(default_factory=dict)

    def job_settings(self) -> dict[str, Any]:
        """The study's own settings, with the reader's and the analysis's apart."""
        return {
            "reading": self.pick(*ResponseFile.model_fields),
            "analysis": self.pick("averaged", "noise_model", "normalise")
            | {"families": self._families()},
            **self.pick("questions", "unreported", "heat_map"),
        }

    def _families(self) -> dict[str, list[str]]:
        return {family: list(map(norm_name, norms)) for family, norms in self.families.items()}

    def figures(self) -> dict[str, str]:
        """The end of each figure's name, and of its caption's."""
        fitted = {"norms": "means"} if self.averaged else {"norms": "norms", "fit": "fit"}
        return fitted | {"sharma_mittal": "sharma_mittal"}

    def check_names(self, key: str, models: Sequence[str], norms: Sequence[str]) -> None:
        """Refuse what does not fit the models and norms in the rest of the config."""
        if not models:
            raise ValueError(f"{key}.model needs a model, but models and designs have none")
        if self.questions and len(self.model or models) > 1:
            raise ValueError(f"{key}.questions lists the questions of one model: name it in model")
        check_families(self._families(), list(map(norm_name, norms)))
        known = list(dict.fromkeys([*map(norm_name, norms), *CATALOGUE]))
        for norm in self.unreported.mean_spearman if self.unreported else ():
            if norm not in known:
                raise ValueError(
                    f"{key}.unreported.mean_spearman takes the keys {', '.join(known)}, not {norm}"
                )
