"""Finding a norm by its name."""

import logging
from collections.abc import Iterable

from vuma.errors import InputError
from vuma.norms import heuristics, nelson
from vuma.norms.names import norm_name, own_function, parse
from vuma.norms.own import OwnFormula, load_norm, own_norm
from vuma.norms.questions import Norm
from vuma.norms.sharma_mittal import sharma_mittal

NormLike = str | Norm | OwnFormula

_NAMED = {norm.name: norm for norm in (*nelson.NORMS, *heuristics.NORMS)}

log = logging.getLogger(__name__)


def get_norm(norm: NormLike) -> Norm:
    """The norm that a string names, or that a function defines."""
    if isinstance(norm, Norm):
        return norm
    if callable(norm):
        return own_norm(norm, getattr(norm, "__name__", "own"))
    if not isinstance(norm, str):
        raise InputError(f"A norm is a name or a function, not {norm!r}.")
    if norm in _NAMED:
        return _NAMED[norm]
    if own := own_function(norm):
        return load_norm(own[0], norm_name(norm))
    family, parameters = parse(norm)
    if family == "sharma_mittal":
        return sharma_mittal(parameters[0], parameters[1], norm)
    return heuristics.probability_of_certainty(parameters[0], norm)


def applicable(norms: Iterable[NormLike], hypotheses: int, answers: int) -> list[Norm]:
    """Those of `norms` that can score questions of this shape. The others are logged."""
    kept = []
    for norm in map(get_norm, norms):
        if refusal := norm.refusal(hypotheses, answers):
            log.warning("Left out: %s.", refusal)
        else:
            kept.append(norm)
    return kept
