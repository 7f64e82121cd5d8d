"""Finding norms: one by its name or function, and a whole list of them."""

import logging
import reprlib
from collections.abc import Iterable
from functools import cache, partial

import numpy as np

from vuma.beliefs import BeliefModel, Shape
from vuma.errors import InputError
from vuma.norms import heuristics, nelson, positive_testing
from vuma.norms.names import NELSON, norm_name, own_function, parse
from vuma.norms.own import OwnFormula, load_norm, own_norm
from vuma.norms.questions import Norm
from vuma.norms.sharma_mittal import sharma_mittal
from vuma.norms.utility import UTILITY_GAIN
from vuma.spaces import Space

NormLike = str | Norm | OwnFormula
Norms = NormLike | Iterable[NormLike]

_NAMED = {
    norm.name: norm
    for norm in (*nelson.NORMS, *heuristics.NORMS, *positive_testing.NORMS, UTILITY_GAIN)
}

log = logging.getLogger(__name__)


def resolve(
    norms: Norms, shapes: Iterable[BeliefModel | Space | Shape | tuple[int, int]] = ()
) -> list[Norm]:
    """One norm or several as a list, in order, with each once and each under a name of its own.

    `shapes` holds models, or their numbers of (hypotheses, answers). A norm that cannot score all
    of them is left out, with a note in the log.
    """
    listed = norms if isinstance(norms, Iterable) and not isinstance(norms, str) else [norms]
    found: dict[str, tuple[NormLike, Norm]] = {}
    for given in listed:
        norm = get_norm(given)
        first, its_norm = found.setdefault(norm.name, (given, norm))
        if norm != its_norm and not _same(given, first):
            raise InputError(
                f"Two different norms have the same name, {norm.name}, and results tell norms "
                "apart by name. Give each function a name of its own."
            )
    sizes = sorted({Shape(*shape) if isinstance(shape, tuple) else shape.shape for shape in shapes})
    kept = []
    for _, norm in found.values():
        if refusal := next(filter(None, (norm.refusal(*size) for size in sizes)), None):
            log.warning("Left out: %s.", refusal)
        else:
            kept.append(norm)
    return kept


def default_norms(shape: Shape) -> list[Norm]:
    """Those of Nelson's six that can score a model, and utility gain if it has payoffs."""
    return resolve([*NELSON, *[UTILITY_GAIN] * shape.payoffs], [shape])


def get_norm(norm: NormLike) -> Norm:
    """The norm that a string names, or that a function defines.

    Parameters
    ----------
    norm
        A name, "FILE.py:FUNCTION", or a function of a prior and a likelihood.

    Returns
    -------
    Norm
        Its docstring, which `help` shows, gives its formula.

    Examples
    --------
    >>> print(vuma.get_norm("probability_gain").__doc__.splitlines()[0])
    Probability gain: Σ_a P(a) max_h P(h|a) - max_h P(h).
    """
    if isinstance(norm, Norm):
        return norm
    if callable(norm):
        return own_norm(norm, _function_name(norm))
    if not isinstance(norm, str):
        raise InputError(f"A norm is a name or a function, not {norm!r}.")
    if own := own_function(norm):
        return load_norm(own.file, own.function, norm_name(norm), own.parameters)
    return _built_in(norm)


@cache
def _built_in(name: str) -> Norm:
    if name in _NAMED:
        return _NAMED[name]
    family, parameters = parse(name)
    if family == "sharma_mittal":
        return sharma_mittal(parameters[0], parameters[1], name)
    return heuristics.probability_of_certainty(parameters[0], name)


def _function_name(function: object) -> str:
    """A function's name. A partial one is named as it would be called: `surprise(power=2)`."""
    if isinstance(function, partial) and not hasattr(function, "__name__"):
        named = (f"{key}={_argument(value)}" for key, value in function.keywords.items())
        arguments = ", ".join([*map(_argument, function.args), *named])
        return f"{_function_name(function.func)}({arguments})"
    return getattr(function, "__name__", type(function).__name__)


def _argument(value: object) -> str:
    if callable(value):
        return _function_name(value)
    return reprlib.repr(value.tolist() if isinstance(value, np.ndarray | np.generic) else value)


def _same(a: object, b: object) -> bool:
    """Whether two norms of one name, or two of their arguments, are the same."""
    if isinstance(a, partial) and isinstance(b, partial):
        ours, theirs = ([f.func, *f.args, *f.keywords.values()] for f in (a, b))
        return len(ours) == len(theirs) and all(map(_same, ours, theirs))
    return np.array_equal(np.asarray(a, dtype=object), np.asarray(b, dtype=object))
