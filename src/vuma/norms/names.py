"""The strings that name norms, in the config, in Python and on the command line.

Nothing here imports NumPy, so that checking a config stays quick.
"""

import ast
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from vuma.errors import InputError

NELSON = (
    "diagnosticity",
    "log_diagnosticity",
    "information_gain",
    "kl_distance",
    "probability_gain",
    "impact",
)
HEURISTICS = ("probability_of_certainty", "likelihood_difference", "take_the_difference")
CATALOGUE = (*NELSON, *HEURISTICS, "any_informative", "positive_test", "positivity", "utility_gain")
MAX_DEGREE = 1024

# Not the whole catalogue: a stored config may have a function of its own called `positive_test`.
_RESERVED = (*NELSON, *HEURISTICS, "question", "answer", "probability", "optimal", "random")


class OwnFunction(NamedTuple):
    file: Path
    function: str
    arguments: str  # as written between the brackets

    @property
    def parameters(self) -> dict[str, Any]:
        """The arguments' values, which are only ever read as literals, and never run."""
        with suppress(SyntaxError, ValueError, TypeError):
            match ast.parse(f"f({self.arguments})", mode="eval").body:
                case ast.Call(ast.Name(), [], keywords):
                    named = {k.arg: ast.literal_eval(k.value) for k in keywords if k.arg}
                    if len(named) == len(keywords):
                        return named
        raise InputError(
            f"{self.function}({self.arguments}) has wrong parameters. Give each once, by its name, "
            f"with any text in quotes, as in {self.function}(power=2, kind='flat')."
        )


def own_function(spec: str) -> OwnFunction | None:
    """What `my_norms.py:surprise` or `my_norms.py:surprise(power=2)` names; otherwise None."""
    own = re.fullmatch(r"(.*?\.py):([^\s():]+)\s*(?:\((.*)\))?", spec)
    return (
        OwnFunction(Path(own[1]), own[2], own[3] or "") if own and own[2].isidentifier() else None
    )


def parse(spec: str) -> tuple[str, tuple[float, ...]]:
    """The family and the parameters of a built-in norm."""
    if spec in CATALOGUE:
        return spec, ()
    call = re.fullmatch(r"(sharma_mittal|probability_of_certainty)\s*\((.*)\)", spec)
    if not call:
        quote = " In a YAML [list], put it in quotes." if "(" in spec or ")" in spec else ""
        raise InputError(
            f"{spec!r} is no norm.{quote} The norms are {', '.join(CATALOGUE)}, "
            "sharma_mittal(ORDER, DEGREE), and FILE.py:FUNCTION for your own."
        )
    try:
        parameters = tuple(float(text) for text in call[2].split(","))
    except ValueError:
        parameters = ()
    match call[1], parameters:
        case "sharma_mittal", (order, degree) if order >= 0 and 0 <= degree <= MAX_DEGREE:
            return call[1], parameters
        case "probability_of_certainty", (threshold,) if 0 < threshold <= 1:
            return call[1], parameters
    raise InputError(
        f"{spec!r} has wrong parameters. sharma_mittal(ORDER, DEGREE) takes an order from 0 to "
        f"inf and a degree from 0 to {MAX_DEGREE}; probability_of_certainty(THRESHOLD) takes a "
        "probability above 0."
    )


def norm_name(spec: str) -> str:
    """What tables call the norm: the string itself, or a user's function with its parameters."""
    if own := own_function(spec):
        if own.function in _RESERVED:
            raise InputError(f"vuma uses the name {own.function} itself: rename your function.")
        given = ", ".join(f"{key}={value!r}" for key, value in own.parameters.items())
        return f"{own.function}({given})" if given else own.function
    parse(spec)
    return spec


def distinct(specs: Iterable[str]) -> list[str]:
    """The norms that score questions differently: KL distance goes if information gain is there."""
    specs = list(specs)
    return [spec for spec in specs if spec != "kl_distance" or "information_gain" not in specs]


def check_families(families: Mapping[str, Sequence[str]], norms: Sequence[str]) -> None:
    """Refuse families that do not each sum their own part of the listed `norms`."""
    taken: set[str] = set()
    for family, members in families.items():
        if family in (*norms, *CATALOGUE, "random"):
            raise InputError(f"The family {family} needs a name that no norm has.")
        if isinstance(members, str):
            raise InputError(f"The family {family} takes a list of norms, not the one {members}.")
        for norm in members:
            if norm not in norms or norm in taken:
                raise InputError(
                    f"The family {family} cannot have {norm}: it takes norms that no other "
                    f"family has, from {', '.join(norms)}."
                )
            taken.add(norm)
