"""Sets of rules as bits: (W, ..., G) holds W words of 64 rules for each of G games.

Games come last, so that every NumPy call runs along a long, contiguous axis.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Words = NDArray[np.uint64]
Counts = NDArray[np.integer[Any]]

WORD = 64
_TOSSES = 9  # after these, seven words in eight have no bit left tossing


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


def overlap(table: Words, sets: Words, most: int) -> Counts:
    """How many members (Q, G) of each game's set (W, G) are in each of its sets (W, Q, G).

    No set has over `most` members, so in a long one only a few words need to be looked at.
    """
    if len(sets) <= 3 * most:
        return size(table & sets[:, None], most)
    words, games = np.argsort(sets == 0, axis=0, kind="stable")[:most], np.arange(sets.shape[1])
    return np.ascontiguousarray(size(table[words, :, games] & sets[words, games, None], most).T)


def first(sets: Words, count: int) -> Words:
    """The lowest `count` members of each set (W, G)."""
    sizes = np.bitwise_count(sets)
    room = count - (running_total(sizes.astype(np.int32)) - sizes)
    kept = sets * (room >= sizes)
    # At most one word of a set is cut in two. Bisect for the number of its bits that fit.
    cut = np.flatnonzero((room > 0) & (room < sizes))
    word, fits = sets.take(cut), room.take(cut).astype(np.uint8)
    bits = np.zeros_like(word)
    for step in map(np.uint64, (32, 16, 8, 4, 2, 1)):
        bits += step * (np.bitwise_count(word << (WORD - step - bits)) <= fits)
    kept.put(cut, word & ((1 << bits) - 1))
    return kept


def running_total(values: Counts) -> Counts:
    """Cumulative sums down the rows, in place. Doubling beats `cumsum`, which goes by column."""
    shift = 1
    while shift < len(values):
        values[shift:] = values[shift:] + values[:-shift]
        shift *= 2
    return values


def bernoulli(rng: np.random.Generator, probability: float, shape: tuple[int, ...]) -> Words:
    """Words whose bits are each 1 with `probability`, independently.

    Each bit tosses a coin until it sees heads, and heads at toss k gives it the probability's kth
    binary digit. That is exact, and one random word tosses for 64 bits at once.
    """
    words = np.zeros(shape, dtype=np.uint64)
    tossing = ~words
    for _ in range(_TOSSES):
        digit, probability = divmod(2 * probability, 1)
        heads = rng.bit_generator.random_raw(shape)
        heads &= tossing
        tossing ^= heads
        if digit:
            words |= heads
    if (rest := np.flatnonzero(tossing != 0)).size:
        words.reshape(-1)[rest] |= tossing.take(rest) & bernoulli(rng, probability, rest.shape)
    return words
