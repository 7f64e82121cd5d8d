"""The results of one run. Only those of the present config are visible, never leftovers."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from vuma.beliefs import BeliefModel
from vuma.files.model_sets import read_named
from vuma.files.models import read_model
from vuma.files.results import read_result


@dataclass(frozen=True)
class Label:
    """How a study is introduced. Its `note` is the user's own caveat."""

    name: str
    title: str = ""
    note: str = ""
    simulated: bool = False

    def __str__(self) -> str:
        return (self.title or self.name) + " (simulated participants)" * self.simulated


@dataclass(eq=False)
class Run:
    """`config` holds the settings by section, and `results` maps "models/a/answers.csv" to a file.

    `models` has the file of each belief model and design, or the folder of a set of them.
    """

    config: Mapping[str, Any]
    results: Mapping[str, Path]
    models: Mapping[str, Path]
    _tables: dict[str, pd.DataFrame] = field(default_factory=dict, init=False)
    _models: dict[str, BeliefModel] = field(default_factory=dict, init=False)

    def label(self, stage: str, name: str) -> Label:
        study = self.config[stage][name]
        title, note = (study.get(key) or "" for key in ("title", "note"))
        return Label(name, title, note, study.get("simulated", False))

    def table(self, name: str) -> pd.DataFrame:
        """The result `name`, without its ending. Callers share the frame, and leave it as it is."""
        if name not in self._tables:
            self._tables[name] = read_result(self.results[f"{name}.csv"])
        return self._tables[name]

    def model(self, name: str) -> BeliefModel:
        if name not in self._models:
            self._models[name] = read_model(self.models[name])
        return self._models[name]

    def environments(self, name: str) -> dict[str, BeliefModel]:
        """A design's models, by their names."""
        return read_named({name: self.models[name]})
