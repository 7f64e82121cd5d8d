"""The strings that name norms, in the config, in Python and on the command line.

Nothing here imports NumPy, so that checking a config stays quick.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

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
CATALOGUE = (*NELSON, *HEURISTICS, "any_informative", "positive_test", "positivity")
MAX_DEGREE = 1024

# Not the whole catalogue: a stored config may have a function of its own called `positive_test`.
_RESERVED = (*NELSON, *HEURISTICS, "question", "answer", "probability", "optimal", "random")


def own_function(spec: str) -> tuple[Path, str] | None:
    """The file and the function that `my_norms.py:surprise` names; None for any other norm."""
    file, _, function = spec.rpartition(":")
    return (Path(file), function) if file.endswith(".py") and function.isidentifier() else None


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
    """What tables call the norm: the string itself, or the function's name for a user's own."""
    if own := own_function(spec):
        if own[1] in _RESERVED:
            raise InputError(f"vuma uses the name {own[1]} itself: rename your function.")
        return own[1]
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
        for norm in members:
            if norm not in norms or norm in taken:
                raise InputError(
                    f"The family {family} cannot have {norm}: it takes norms that no other "
                    f"family has, from {', '.join(norms)}."
                )
            taken.add(norm)
