"""Norms for a question's usefulness, and experiments on how people choose questions.

Read a model with `read_model` or `read_space`, and `score` its questions. `read_responses` and
`analyse` say which norm people follow. `optimise` designs an experiment, and `power` sizes it.
`plan_model`, `plan_space` and `play` study sequences of questions, and `plot` draws any result.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from vuma.beliefs import BeliefModel, Payoffs
    from vuma.errors import InputError
    from vuma.figures.plot import plot
    from vuma.files.model_sets import read_models
    from vuma.files.models import read_model, write_model
    from vuma.files.responses import read_responses
    from vuma.files.scores import score, score_answers
    from vuma.files.spaces import read_space, write_space
    from vuma.norms.catalogue import get_norm
    from vuma.scoring import answer_usefulness, usefulness, usefulness_by_norm, usefulness_in
    from vuma.spaces import Space
    from vuma.studies.design.constraints import Constraints
    from vuma.studies.design.optimise import optimise
    from vuma.studies.design.power import power
    from vuma.studies.participants.analysis import analyse
    from vuma.studies.participants.base_rates import fit_base_rates
    from vuma.studies.planning.compare import plan_model, plan_space
    from vuma.studies.sparse.deals import RandomSpace
    from vuma.studies.sparse.games import Learner, play

    __version__: str

__all__ = [
    "BeliefModel",
    "Constraints",
    "InputError",
    "Learner",
    "Payoffs",
    "RandomSpace",
    "Space",
    "analyse",
    "answer_usefulness",
    "fit_base_rates",
    "get_norm",
    "optimise",
    "plan_model",
    "plan_space",
    "play",
    "plot",
    "power",
    "read_model",
    "read_models",
    "read_responses",
    "read_space",
    "score",
    "score_answers",
    "usefulness",
    "usefulness_by_norm",
    "usefulness_in",
    "write_model",
    "write_space",
]

# Loaded on first use, because every job and every start of Snakemake imports this package.
_HOMES = {
    "BeliefModel": "beliefs",
    "Constraints": "studies.design.constraints",
    "InputError": "errors",
    "Learner": "studies.sparse.games",
    "Payoffs": "beliefs",
    "RandomSpace": "studies.sparse.deals",
    "Space": "spaces",
    "analyse": "studies.participants.analysis",
    "answer_usefulness": "scoring",
    "fit_base_rates": "studies.participants.base_rates",
    "get_norm": "norms.catalogue",
    "optimise": "studies.design.optimise",
    "plan_model": "studies.planning.compare",
    "plan_space": "studies.planning.compare",
    "play": "studies.sparse.games",
    "plot": "figures.plot",
    "power": "studies.design.power",
    "read_model": "files.models",
    "read_models": "files.model_sets",
    "read_responses": "files.responses",
    "read_space": "files.spaces",
    "score": "files.scores",
    "score_answers": "files.scores",
    "usefulness": "scoring",
    "usefulness_by_norm": "scoring",
    "usefulness_in": "scoring",
    "write_model": "files.models",
    "write_space": "files.spaces",
}


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version("vuma")
    if name not in _HOMES:
        raise AttributeError(f"module 'vuma' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"vuma.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
