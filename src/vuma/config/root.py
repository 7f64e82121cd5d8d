"""The whole config, and the message for a wrong one."""

from collections.abc import Mapping
from itertools import chain
from typing import Any, Self

from pydantic import Field, ValidationError, model_validator

from vuma.config.base import Count, Named, Norms, Section, Sweep, Titled, UserFile, Whole, faults
from vuma.config.designs import DesignStudy, PowerStudy
from vuma.config.environments import EnvironmentStudy
from vuma.config.limiting_cases import LimitingCases
from vuma.config.models import ModelSource
from vuma.config.number_rules import RuleListing
from vuma.config.participants import ParticipantStudy
from vuma.config.plans import PlanStudy
from vuma.config.sizes import check_sizes
from vuma.config.sparse import SparseStudy
from vuma.defaults import REFERENCE_TRIALS, SEED
from vuma.errors import InputError
from vuma.norms.names import NELSON, own_function
from vuma.studies.design.constraints import environment_names


class Figures(Section):
    dpi: Count = Field(default=200, le=1200)
    font_size: float = Field(default=9, ge=4, le=24)


class OwnNorm(Section):
    """What one of the user's own norms needs besides its code."""

    files: Sweep[UserFile]


class Config(Titled):
    """A stage whose section is left out is switched off."""

    seed: Whole = SEED
    norms: Norms = list(NELSON)
    own_norms: dict[str, OwnNorm] = {}  # by the name of the function
    reference_trials: Count = Field(REFERENCE_TRIALS, le=2_000_000)
    figures: Figures = Figures()

    models: Named[ModelSource] = {}
    environments: Named[EnvironmentStudy] = {}
    limiting_cases: LimitingCases | None = None
    sparse: Named[SparseStudy] = {}
    participants: Named[ParticipantStudy] = {}
    number_rules: Named[RuleListing] = {}
    designs: Named[DesignStudy] = {}
    power: Named[PowerStudy] = {}
    plans: Named[PlanStudy] = {}

    @property
    def norms_without_payoffs(self) -> list[str]:
        """The norms for the stages that make up their own models, which have no payoffs."""
        return [norm for norm in self.norms if norm != "utility_gain"]

    @model_validator(mode="after")
    def _payoffs_count_by_default(self) -> Self:
        paid = any(model.payoffs for model in self.models.values())
        if paid and "norms" not in self.model_fields_set:
            self.norms.append("utility_gain")
        return self

    @model_validator(mode="after")
    def _norms_to_compare(self) -> Self:
        for stage in ("environments", "limiting_cases"):
            if getattr(self, stage) and len(self.norms_without_payoffs) < 2:
                raise ValueError(
                    f"{stage} compares norms, so norms must list two or more"
                    + " that need no payoffs" * ("utility_gain" in self.norms)
                )
        return self

    @model_validator(mode="after")
    def _within_limits(self) -> Self:
        check_sizes(self)
        return self

    @model_validator(mode="after")
    def _own_norms_are_used(self) -> Self:
        """Or a misspelt name would leave a norm's files untracked."""
        compared = [study.norms for study in self.designs.values()]
        compared += [study.norms or [] for study in self.power.values()]
        compared += [study.norms or [] for study in self.participants.values()]
        used = {own[1] for own in map(own_function, chain(self.norms, *compared)) if own}
        if unknown := sorted(self.own_norms.keys() - used):
            raise ValueError(
                "own_norms takes the FUNCTION of a norm that is listed as FILE.py:FUNCTION "
                f"({', '.join(sorted(used)) or 'there are none'}), not {unknown[0]}"
            )
        return self

    @model_validator(mode="after")
    def _known_models(self) -> Self:
        if both := sorted(self.models.keys() & self.designs.keys()):
            raise ValueError(f"models and designs both have a {both[0]}: rename one")
        known = [*self.models, *self.designs]
        named = {
            **{f"power.{n}.models": s.named_models for n, s in self.power.items()},
            **{f"participants.{n}.model": s.model_names([]) for n, s in self.participants.items()},
            **{f"plans.{n}.model": [s.model] for n, s in self.plans.items() if s.model},
        }
        for key, models in named.items():
            if unknown := [model for model in models if model not in known]:
                raise ValueError(
                    f"{key} takes a name from models or designs "
                    f"({', '.join(known) or 'there are none'}), not {unknown[0]}"
                )
        for name, design in self.designs.items():
            stems = environment_names(name, design.environments) if design.is_set else []
            if taken := sorted(set(stems).intersection(known)):
                raise ValueError(f"{taken[0]} names an environment of designs.{name}: rename it")
            if stems and (plans := [n for n, plan in self.plans.items() if plan.model == name]):
                raise ValueError(
                    f"plans.{plans[0]}.model takes one model, and {name} is a set of them: "
                    "copy one out of its folder and list it under models"
                )
        for name, study in self.participants.items():
            study.check_names(f"participants.{name}", known, self.models, self.norms)
        return self


def is_false(value: object) -> bool:
    """Snakemake passes `--config sparse=false` on as text."""
    return value is False or value == "false"


def load_config(given: Mapping[str, Any]) -> Config:
    """The checked config, or one error that names every wrong key."""
    # `--config sparse=false` switches a stage off, and so does a section with nothing under it.
    on = {key: value for key, value in given.items() if not (value is None or is_false(value))}
    try:
        return Config.model_validate(on)
    except ValidationError as error:
        raise InputError(f"The config is wrong:{faults(error)}") from None
