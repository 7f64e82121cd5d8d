"""Random environments of two hypotheses and yes/no questions.

A block of N environments is an array (1 + 2Q, N): the prior of the first hypothesis, then for each
question the probability of yes under the first hypothesis and under the second.
"""

import logging
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from vuma.beliefs import Floats
from vuma.seeds import generator

BLOCK = 10_000  # trials per random stream; fixed, so that results do not depend on job size

log = logging.getLogger(__name__)


def random_environments(
    seed: int, start: int, stop: int, kinds: Sequence[Mapping[str, Any]]
) -> Iterator[Floats]:
    """Trials `start` to `stop`: for each block in turn, an array per kind of environment.

    A kind holds `questions`, a `prior` (None for a uniform one) and a `likelihood` range.
    """
    for block in range(start // BLOCK, (stop - 1) // BLOCK + 1):
        first = block * BLOCK
        if first % 1_000_000 == 0:
            log.info("At trial %s of %s.", f"{first:,}", f"{stop:,}")
        for kind in kinds:
            environments = _block(seed, block, **kind)
            yield environments[:, max(start - first, 0) : stop - first]


def _block(
    seed: int, block: int, questions: int, prior: float | None, likelihood: Sequence[float]
) -> Floats:
    draws = generator(seed, "environments", questions, block).random((1 + 2 * questions, BLOCK))
    low, high = likelihood
    draws[1:] = low + (high - low) * draws[1:]
    if prior is not None:
        draws[0] = prior
    return draws
