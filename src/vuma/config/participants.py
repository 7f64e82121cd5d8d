"""The `participants` section: studies of which norm people follow."""

import math
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal, Self

from pydantic import Field, TypeAdapter, WrapValidator, model_validator

from vuma.config.base import Count, Name, NormNames, Norms, Section, Sweep, Titled, UserFile
from vuma.config.models import ModelSource, SelectionTask
from vuma.config.responses import ResponseFile
from vuma.norms.names import CATALOGUE, MAX_DEGREE, check_families, norm_name, own_function

_BY_CONDITION = ("efficiency", "conditions", "condition_shares", "people", "weights")
_OF_GAMES = ("steps", "lengths")
_OF_CARDS = ("parameters", "rates")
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
    "trials",
    "contrasts",
    "slopes",
    "games",
    *_BY_CONDITION,
    *_OF_GAMES,
    *_OF_CARDS,
)
# The tables behind figures.
DRAWN = (
    "norms",
    "groups",
    "questions",
    "summary",
    "fit",
    "sharma_mittal",
    *_BY_CONDITION,
    *_OF_GAMES,
    *_OF_CARDS,
)

_DOUBLINGS = [0, *(2.0**power for power in range(-3, 9))]
_MAX_GRID = 100  # orders, and degrees
_SIMULATED = ("resources/examples/simulated_*", "simulated_export.csv", "simulated_log.csv")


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


class OwnModels(Section):
    """Models that only this study uses, and that get no jobs of their own."""

    folder: UserFile | None = None
    space: UserFile | None = None
    ignore: list[str] = Field([])

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if bool(self.folder) == bool(self.space):
            raise ValueError("takes a folder or a space: exactly one")
        if self.folder and not self.folder.is_dir():
            raise ValueError(f"{self.folder} is no folder. A model file goes under models")
        return self


def _names_or_own(given: Any, _: Any) -> Any:
    """One message, for the form that was meant, and not one for each."""
    if isinstance(given, dict | OwnModels):
        return OwnModels.model_validate(given)
    return given if given is None else TypeAdapter(Sweep[Name]).validate_python(given)


class ParticipantStudy(ResponseFile, Titled):
    # Without it, trials may name any model or design in the config.
    model: Annotated[Sweep[Name] | OwnModels | None, WrapValidator(_names_or_own)] = None
    norms: Norms | None = None
    questions: list[str] | None = Field(None, min_length=2)
    averaged: bool = False
    simulated: bool | None = Field(None, exclude=True)
    unreported: UnreportedPeople | None = None
    heat_map: HeatMap = HeatMap()
    noise_model: Literal["both", "order", "softmax"] = "both"
    normalise: Literal["none", "sum", "range"] = "none"
    families: dict[Name, NormNames] = Field(default_factory=dict)
    predictions: UserFile | None = None
    blend: NormNames | None = Field(None, min_length=2, max_length=2)
    fit: Sweep[Literal["p", "q"]] | None = None

    def job_settings(self, models: Mapping[str, ModelSource]) -> dict[str, Any]:
        """The study's own settings, with the reader's and the analysis's apart."""
        task = self._task(models)
        return {
            "base_rates": task.model_dump(exclude=set(map(str, self.fit)))
            if task and self.fit
            else None,
            "reading": self.pick(*ResponseFile.model_fields),
            "analysis": self.pick("averaged", "noise_model", "normalise")
            | {"families": self._families(), "blend": self.blend or []},
            **self.pick("questions", "unreported", "heat_map", "predictions"),
            "own_models": self.model.model_dump() if isinstance(self.model, OwnModels) else None,
        }

    def report_settings(self) -> dict[str, Any]:
        """What the report says of the study, and cannot learn from its tables."""
        shipped = all(any(map(file.match, _SIMULATED)) for file in self.file)
        simulated = shipped if self.simulated is None else self.simulated
        return {"simulated": simulated, **self.pick("normalise", "blend")}

    def model_names(self, known: Sequence[str]) -> Sequence[str]:
        """Those of the config's models and designs that the study uses."""
        return [] if isinstance(self.model, OwnModels) else self.model or known

    def _task(self, models: Mapping[str, ModelSource]) -> SelectionTask | None:
        names = self.model_names(list(models))
        return models[names[0]].selection_task if len(names) == 1 and names[0] in models else None

    def _families(self) -> dict[str, list[str]]:
        return {
            family: [norm_name(n) if own_function(n) else n for n in norms]
            for family, norms in self.families.items()
        }

    def figures(self) -> dict[str, str]:
        """The end of each figure's name, and of its caption's."""
        fitted = {"norms": "means"} if self.averaged else {"norms": "norms", "fit": "fit"}
        own = ["conditions"] * bool(self.condition or self.blend) + ["steps"] * bool(self.sequence)
        own += ["rates"] * bool(self.fit)
        return fitted | {name: name for name in (*own, "sharma_mittal")}

    def check_names(
        self,
        key: str,
        models: Sequence[str],
        sources: Mapping[str, ModelSource],
        norms: Sequence[str],
    ) -> None:
        """Refuse what does not fit the models and norms in the rest of the config."""
        norms = self.norms or norms
        if not (models or isinstance(self.model, OwnModels)):
            raise ValueError(f"{key}.model needs a model, but models and designs have none")
        if self.questions and len(self.model_names(models)) > 1:
            raise ValueError(f"{key}.questions lists the questions of one model: name it in model")
        if not (self.predictions or self.blend):  # or more names are known only to the job
            check_families(self._families(), list(map(norm_name, norms)))
        if self.fit and not (
            self._task(sources) and (self.averaged or self.response == "selection")
        ):
            raise ValueError(
                f"{key}.fit needs `response: selection`, and a model that is built as "
                "{selection_task: {p: 0.22, q: 0.27, error: 0.1}}"
            )
        if any(map(own_function, self.blend or ())):
            raise ValueError(f"{key}.blend takes a norm of your own by its function's name")
        known = list(dict.fromkeys([*map(norm_name, norms), *CATALOGUE]))
        for norm in self.unreported.mean_spearman if self.unreported else ():
            if norm not in known:
                raise ValueError(
                    f"{key}.unreported.mean_spearman takes the keys {', '.join(known)}, not {norm}"
                )
