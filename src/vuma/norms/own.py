"""A user's own Python function as a norm."""

import runpy
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from vuma.beliefs import Floats, as_floats
from vuma.errors import InputError
from vuma.norms.questions import Norm, Questions

OwnFormula = Callable[[Floats, Floats], ArrayLike]


def own_norm(function: OwnFormula, name: str) -> Norm:
    """A norm from `function(prior (N, H), likelihood (N, Q, H, A)) -> usefulness (N, Q)`."""

    def question(q: Questions) -> Floats:
        hypotheses, _, count = q.stated.shape
        # Copies, so that the function cannot change what the other norms see.
        prior = np.broadcast_to(q.prior[:, 0].T, (count, hypotheses)).copy()
        likelihood = q.stated.transpose(2, 0, 1)[:, None].copy()
        try:
            result = function(prior, likelihood)
        except Exception as error:
            raise InputError(f"The norm {name} raised {error!r}.") from error
        values = as_floats(result, f"result of the norm {name}")
        if values.shape != (count, 1):
            raise InputError(
                f"The norm {name} got a prior {prior.shape} and a likelihood {likelihood.shape}, "
                f"so it must return {(count, 1)}, a value per question, not {values.shape}."
            )
        if np.isnan(values).any():
            bad = np.isnan(values).argmax()
            raise InputError(
                f"The norm {name} gave NaN for the prior {prior[bad].tolist()[:10]} "
                f"and the likelihood {likelihood[bad, 0].tolist()[:10]}."
            )
        return values[:, 0]

    return Norm(name, question)


def load_norm(file: Path, name: str) -> Norm:
    """The function `name` in the Python `file`, as a norm."""
    try:
        function = runpy.run_path(str(file)).get(name)
    except Exception as error:
        raise InputError(f"{file} could not be run: {error!r}.") from error
    if not callable(function):
        raise InputError(f"{file} defines no function {name}.")
    return own_norm(function, name)
