"""Scoring a block of random environments."""

from collections.abc import Sequence

from vuma.beliefs import Floats, yes_or_no
from vuma.norms.catalogue import NormLike
from vuma.scoring import merit


def score_environments(block: Floats, norms: Sequence[NormLike]) -> Floats:
    """The merit (K, Q, N) of the questions in a block (1 + 2Q, N), under each of K norms."""
    yes = block[1:].T.reshape(block.shape[1], -1, 2)
    return merit(yes_or_no(block[0]), yes_or_no(yes), norms).transpose(0, 2, 1).copy()
