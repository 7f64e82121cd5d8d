"""The study whose power is asked for, with the defaults of the config and of Python alike.

Nothing here imports NumPy, so that a config is checked by the same code before any job starts.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Literal, get_args

from vuma.errors import InputError, check_type

Response = Literal["rank", "choice"]
Responding = Literal["both", "order", "softmax"]
Shares = Mapping[str, float]  # of the people who follow each norm, or respond at `random`

MAX_PEOPLE = 10_000
MAX_REPEATS = 100


def check_option(key: str, given: str, options: object) -> None:
    """Refuse a value that the `Literal` of `options` lacks."""
    if given not in get_args(options):
        raise InputError(f"{key} takes {', '.join(get_args(options))}, not {given!r}.")


@dataclass(frozen=True)
class Plan:
    """Who takes part, what they do, and how much is simulated. See docs/designs.md.

    A `population` is the shares of its norms, or the one share that each norm has in turn.
    Without `participants`, the samples that reach the `targets` are searched for.
    """

    response: Response = "rank"
    repeats: int = 1
    population: float | Shares = 1.0
    conditions: Mapping[str, Shares] | None = None
    noise: Sequence[float] = (0.1, 0.3, 0.5)
    noise_model: Responding = "both"
    targets: Sequence[float] = (0.8, 0.95)
    participants: Sequence[int] | None = None
    simulations: int = 400
    recovery_participants: int = 20

    def __post_init__(self) -> None:
        for key in ("noise", "targets", "participants"):  # one value will do, as in the config
            if isinstance(value := getattr(self, key), Real):
                object.__setattr__(self, key, (value,))
        check_option("response", self.response, Response)
        check_option("noise_model", self.noise_model, Responding)
        if not (len(self.noise) and all(0 <= level <= 1 for level in self.noise)):
            raise InputError("noise takes levels from 0, for none, to 1, for random responses.")
        if not (len(self.targets) and all(0 < target < 1 for target in self.targets)):
            raise InputError("targets takes powers between 0 and 1, such as 0.8.")
        sizes = [1] if self.participants is None else list(self.participants) or [0]
        for key in ("simulations", "repeats", "recovery_participants"):
            check_type(key, getattr(self, key), Integral, "a whole number")
        for size in sizes:
            check_type("participants", size, Integral, "whole numbers")
        if not all(1 <= size <= MAX_PEOPLE for size in (*sizes, self.recovery_participants)):
            raise InputError(f"A sample has from 1 to {MAX_PEOPLE:,} participants.")
        if self.simulations < 1 or not 1 <= self.repeats <= MAX_REPEATS:
            raise InputError(f"simulations must be at least 1, and repeats 1 to {MAX_REPEATS}.")
        check_type("population", self.population, int | float | Mapping, "a share, or each norm's")
        check_type("conditions", self.conditions, Mapping | None, "two named populations")
        if self.conditions is not None and (len(self.conditions) != 2 or self.population != 1):
            raise InputError("conditions takes two named populations, in place of population.")
        if not (isinstance(self.population, Mapping) or 0.5 < self.population <= 1):
            raise InputError(
                "population takes the share of a majority, above 0.5 and up to 1, or a share "
                f"for each norm, not {self.population}."
            )
        for shares in self.populations:
            check_type("A condition", shares, Mapping, "each norm's share")
            total = sum(shares.values())
            if min(shares.values(), default=0) < 0 or not math.isclose(total, 1, abs_tol=0.011):
                raise InputError(
                    f"The shares of a population must sum to 1, with none below 0, not to "
                    f"{total:g}. Give what is left to `random`."
                )

    @property
    def populations(self) -> list[Shares]:
        """Those whose shares are spelt out: none, one, or the two conditions."""
        if self.conditions:
            return list(self.conditions.values())
        return [self.population] if isinstance(self.population, Mapping) else []
