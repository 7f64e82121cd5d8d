"""Cached arrays, written and read one at a time so that memory does not grow with a file."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray


def write_arrays(arrays: Iterable[NDArray[Any]], path: Path) -> None:
    """Write the arrays one after another, each in NumPy's .npy format."""
    with path.open("wb") as file:
        for array in arrays:
            array = np.ascontiguousarray(array)
            # Not np.save, whose error does not say that the disk is full.
            header = np.lib.format.header_data_from_array_1_0(array)
            np.lib.format.write_array_header_1_0(file, header)
            file.write(array.data)


def read_arrays(path: Path) -> Iterator[NDArray[Any]]:
    size = path.stat().st_size
    with path.open("rb") as file:
        while file.tell() < size:
            yield np.load(file)
