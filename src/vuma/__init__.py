"""Norms for a question's usefulness, and experiments on how people choose questions."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from vuma.beliefs import BeliefModel, Payoffs
    from vuma.errors import InputError
    from vuma.files.models import read_model, write_model
    from vuma.files.responses import read_responses
    from vuma.files.scores import score, score_answers
    from vuma.scoring import answer_usefulness, usefulness, usefulness_by_norm

__all__ = [
    "BeliefModel",
    "InputError",
    "Payoffs",
    "answer_usefulness",
    "read_model",
    "read_responses",
    "score",
    "score_answers",
    "usefulness",
    "usefulness_by_norm",
    "write_model",
]

# Loaded on first use, because every job and every start of Snakemake imports this package.
_HOMES = {
    "BeliefModel": "beliefs",
    "InputError": "errors",
    "Payoffs": "beliefs",
    "answer_usefulness": "scoring",
    "read_model": "files.models",
    "read_responses": "files.responses",
    "score": "files.scores",
    "score_answers": "files.scores",
    "usefulness": "scoring",
    "usefulness_by_norm": "scoring",
    "write_model": "files.models",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'vuma' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"vuma.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
