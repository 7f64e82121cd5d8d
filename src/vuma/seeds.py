"""Random numbers that do not depend on cores, job size or the order of jobs."""

import zlib
from numbers import Integral

import numpy as np

from vuma.errors import InputError


def generator(seed: int, stream: str, *index: int) -> np.random.Generator:
    """The generator for one purpose (`stream`) and one fixed block (`index`) of a seeded run."""
    if not (isinstance(seed, Integral) and seed >= 0):
        raise InputError(f"A seed is a whole number from 0, not {seed!r}.")
    key = (zlib.crc32(stream.encode()), *index)
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=key))
