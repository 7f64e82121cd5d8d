"""Random numbers that do not depend on cores, job size or the order of jobs."""

import zlib

import numpy as np


def generator(seed: int, stream: str, *index: int) -> np.random.Generator:
    """The generator for one purpose (`stream`) and one fixed block (`index`) of a seeded run."""
    key = (zlib.crc32(stream.encode()), *index)
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=key))
