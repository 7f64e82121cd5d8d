"""A user's own Python function as a norm."""

import runpy
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from importlib import invalidate_caches
from itertools import islice
from pathlib import Path
from types import ModuleType

import numpy as np
from numpy.typing import ArrayLike

from vuma.beliefs import Floats, as_floats
from vuma.errors import InputError
from vuma.norms.questions import Norm, Questions

OwnFormula = Callable[[Floats, Floats], ArrayLike]

_PACKAGE = "_own_norm"  # stands for the norm's folder in `from . import helper`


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

    return Norm(name, question, own=True)


def load_norm(file: Path, called: str, name: str, parameters: Mapping[str, object]) -> Norm:
    """The function `called` in the Python `file`, as a norm. It may import modules beside it."""
    helpers = _Helpers(file.resolve().parent)
    try:
        with helpers.importable():
            function = runpy.run_path(str(file), run_name=f"{_PACKAGE}.__norm__").get(called)
    except Exception as error:
        raise InputError(f"{file} could not be run: {error!r}.") from error
    if not callable(function):
        raise InputError(f"{file} defines no function {called}.")
    return own_norm(partial(helpers.importable()(function), **parameters), name)


class _Helpers:
    """The modules beside one norm. Only that norm sees them, so two folders may use one name."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._loaded = {_PACKAGE: ModuleType(_PACKAGE)}
        self._loaded[_PACKAGE].__path__ = [str(folder)]
        invalidate_caches()  # a notebook may have written a helper a moment ago

    @contextmanager
    def importable(self) -> Iterator[None]:
        sys.modules.update(self._loaded)
        sys.path.insert(0, str(self._folder))
        # Python takes bytecode for current if its source has the same size, and date to the second.
        setting, sys.dont_write_bytecode = sys.dont_write_bytecode, True
        known = len(sys.modules)
        try:
            yield
        finally:
            sys.dont_write_bytecode = setting
            sys.path.remove(str(self._folder))
            new = list(islice(reversed(sys.modules), max(len(sys.modules) - known, 0)))
            self._loaded |= {name: sys.modules[name] for name in new if self._is_helper(name)}
            for name in self._loaded:
                sys.modules.pop(name, None)

    def _is_helper(self, name: str) -> bool:
        top = name.partition(".")[0]
        module = sys.modules.get(top)
        places = [getattr(module, "__file__", None), *getattr(module, "__path__", ())]
        return top == _PACKAGE or any(Path(p).parent == self._folder for p in places if p)
