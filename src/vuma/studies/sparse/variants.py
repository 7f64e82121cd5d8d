"""A study's variants: the space and the learner for each combination of its settings."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from vuma.seeds import generator
from vuma.spaces import Space
from vuma.studies.sparse.deals import RandomSpace, check_size
from vuma.studies.sparse.games import Learner


class Variant(NamedTuple):
    space: RandomSpace | Space
    learner: Learner


def variants(
    settings: Sequence[Mapping[str, Any]], space: Space | None, shuffle_seed: int | None = None
) -> list[Variant]:
    """A variant for each of `settings`: on random spaces, on `space`, or on a shuffled copy."""
    if space and shuffle_seed is not None:
        check_size(space)
        space = space.shuffled(generator(shuffle_seed, "sparse shuffle"))
    return [
        Variant(
            space or RandomSpace(each["hypotheses"], each["queries"], each["sparsity"]),
            Learner(each["explicit"], each["skip_useless"]),
        )
        for each in settings
    ]
