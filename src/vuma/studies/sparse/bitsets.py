"""Sets of rules as bits: (W, ...) holds W words of 64 rules for each set."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

Words = NDArray[np.uint64]
Counts = NDArray[np.integer[Any]]
Places = NDArray[np.intp]

WORD = 64
_CACHED = 2**15  # words worked on at a time, which then stay in the processor's cache
_LONG = 150  # queries, from which those of one game lie side by side in memory
_CELLS = 2**16  # equal parts of the range 0 to 1
_UNDECIDED = 256  # in place of a byte, for a cell that several share


def words_for(members: int) -> int:
    return -(-members // WORD)


def pack(members: NDArray[np.bool_]) -> Words:
    """The sets (W, ...) whose members are true in `members` (..., H)."""
    octets = np.zeros((*members.shape[:-1], 8 * words_for(members.shape[-1])), dtype=np.uint8)
    packed = np.packbits(members, axis=-1, bitorder="little")
    octets[..., : packed.shape[-1]] = packed
    return np.ascontiguousarray(np.moveaxis(octets.view("<u8"), -1, 0))


def unpack(sets: Words, members: int) -> NDArray[np.bool_]:
    """The inverse of `pack`: (..., H)."""
    octets = np.ascontiguousarray(np.moveaxis(sets, 0, -1), dtype="<u8").view(np.uint8)
    return np.unpackbits(octets, axis=-1, count=members, bitorder="little").view(bool)


def size(sets: Words, most: int) -> Counts:
    """The number of members (...) of each set, in the narrowest type that holds `most` + 1."""
    sizes: Counts = np.bitwise_count(sets).sum(axis=0, dtype=np.min_scalar_type(most + 1))
    return sizes


def overlap(table: Words, games: Places, sets: Words, most: int) -> Counts:
    """How many members (Q, N) of each set (W, N) are in each of its game's sets in `table`.

    `table` is (W, G, Q), and no set has over `most` members. Empty words, as most are, cost little.
    """
    words, dealt, queries = table.shape
    used = np.flatnonzero(sets != 0)
    rows = (np.arange(words)[:, None] * dealt + games).take(used)
    masks, table = sets.take(used[:, None]), table.reshape(-1, queries)
    # Each set's counts are stacked without the gaps of its empty words.
    height = running_total((sets != 0).astype(np.intp))
    slots = ((height - 1) * len(games) + np.arange(len(games))).take(used)
    counts = np.zeros((height[-1].max(), len(games), queries), dtype=np.uint8)
    step = _CACHED // queries + 1
    with np.errstate():
        np.setbufsize(1024)  # or NumPy copies each mask once for every query
        for start in range(0, len(used), step):
            part = slice(start, start + step)
            shared = table.take(rows[part], axis=0)
            shared &= masks[part]
            counts.reshape(-1, queries)[slots[part]] = np.bitwise_count(shared)
    return laid_out(counts.sum(axis=0, dtype=np.min_scalar_type(most + 1)).T)


def laid_out(values: Counts) -> Counts:
    """Values (Q, N) in the order of memory in which NumPy is quickest with them."""
    return np.asarray(values, order="F" if len(values) > _LONG else "C")


def first(sets: Words, count: int) -> Words:
    """The lowest `count` members of each set (W, G)."""
    sizes = np.bitwise_count(sets)
    room = count - (running_total(sizes.astype(np.int32)) - sizes)
    kept = sets * (room >= sizes)
    cut = np.flatnonzero((room > 0) & (room < sizes))  # at most one word of a set
    word = sets.take(cut)
    kept.put(cut, word & ((1 << _place(word, room.take(cut))) - 1))
    return kept


def one_of(members: NDArray[np.bool_], draws: NDArray[np.float64]) -> tuple[Places, Counts]:
    """One true row (G,) of each column of `members`, by uniform `draws`, and how many are true."""
    narrow = np.min_scalar_type(len(members))
    sets = pack(members.T) if len(members) > _LONG else None  # then find its word first
    sizes = members if sets is None else np.bitwise_count(sets)
    so_far = running_total(sizes.astype(narrow))
    below = (draws * so_far[-1]).astype(narrow)
    row = (so_far <= below).view(np.uint8).sum(axis=0, dtype=narrow).astype(np.intp)
    if sets is not None:
        word = row, np.arange(len(row))
        row = row * WORD + _place(sets[word], below - (so_far - sizes)[word]).astype(np.intp)
    return row, so_far[-1]


def _place(words: Words, below: Counts) -> Words:
    """The place of the bit of each word that has `below` ones below it, by bisection."""
    below, places = below.astype(np.uint8), np.zeros_like(words)
    for step in map(np.uint64, (32, 16, 8, 4, 2, 1)):
        places += step * (np.bitwise_count(words << (WORD - step - places)) <= below)
    return places


def running_total(values: Counts) -> Counts:
    """Cumulative sums down the rows, in place. Pairing beats `cumsum`, which goes by column."""
    if len(values) > 1:
        values[1::2] += values[:-1:2]
        running_total(values[1::2])
        values[2::2] += values[1:-1:2]
    return values


def bernoulli(rng: np.random.Generator, probability: float, shape: tuple[int, ...]) -> Words:
    """Words whose bits are each 1 with `probability`, independently.

    Each byte is drawn by inverting its distribution function. Sixteen random bits nearly always
    decide it, and more are drawn where they do not, so this is exact.
    """
    ends, by_cell = _byte_distribution(probability)
    words = np.empty(shape, dtype="<u8")
    octets = words.reshape(-1).view(np.uint8)
    for start in range(0, len(octets), 2 * _CACHED):
        part = octets[start : start + 2 * _CACHED]
        cells = rng.bit_generator.random_raw(len(part) // 4).view(np.uint16)
        part[:] = drawn = by_cell.take(cells, mode="wrap")  # which checks no bounds
        rest = np.flatnonzero(drawn == _UNDECIDED)
        part[rest] = ends.searchsorted((cells[rest] + rng.random(len(rest))) / _CELLS, "right")
    return words


@lru_cache(maxsize=1)
def _byte_distribution(probability: float) -> tuple[NDArray[np.float64], NDArray[np.uint16]]:
    """Where on 0 to 1 each byte but the last ends, and the byte that fills each of _CELLS parts."""
    ones = np.bitwise_count(np.arange(255))
    ends = np.cumsum(probability**ones * (1 - probability) ** (8 - ones))
    at_edge = ends.searchsorted(np.arange(_CELLS + 1) / _CELLS, "right").astype(np.uint16)
    return ends, np.where(at_edge[:-1] == at_edge[1:], at_edge[1:], _UNDECIDED)
