"""Lower bounds on the questions that it takes to tell hypotheses apart."""

import heapq
from collections.abc import Iterable
from functools import lru_cache


def huffman(weights: Iterable[float], answers: int = 2) -> float:
    """The least weighted sum of depths, were every question with this many answers on offer."""
    heap = list(weights)
    heap += [0.0] * ((1 - len(heap)) % (answers - 1))  # so that the last merge is a full one
    heapq.heapify(heap)
    total = 0.0
    while len(heap) > 1:
        merged = 0.0
        for _ in range(answers - 1):
            merged += heapq.heappop(heap)
        merged += heap[0]
        heapq.heapreplace(heap, merged)
        total += merged
    return total


def equal_huffman(count: int) -> int:
    """`huffman([1] * count)`: every leaf lies at one of two depths."""
    depth = (count - 1).bit_length()
    return count * (depth + 1) - 2**depth if count else 0


@lru_cache(100_000)
def sparse_depths(count: int, most: int) -> int:
    """The least sum of depths of `count` leaves, if no yes/no question splits off over `most`.

    The sum is convex in the count, so the most even split that is allowed is always the best.
    """
    steps = max(0, (count - 1) // most - 1)  # until what is left can be halved
    asked = steps * count - most * steps * (steps - 1) // 2
    return asked + steps * equal_huffman(most) + equal_huffman(count - steps * most)


class Prices:
    """The questions on offer, as (cost, number of answers) by rising cost."""

    def __init__(self, questions: Iterable[tuple[float, int]]) -> None:
        questions = list(questions)
        self.answers = max([2, *(answers for _, answers in questions)])
        self._whole = [(cost, 1, place) for place, (cost, _) in enumerate(questions)]
        digits = [(answers - 1).bit_length() for _, answers in questions]
        self._digits = sorted(
            (cost / digits[place], digits[place], place) for cost, _, place in self._whole
        )

    def floor(self, weight: float, binary: float, widest: float, used: int = -1) -> float:
        """The least weighted cost of a set, from its Huffman costs with 2 and the most answers.

        Its paths need that many binary digits, and that many questions, without question `used`.
        """
        if not binary:
            return 0.0
        by_digits = _cheapest(binary, weight, self._digits, used)
        if self.answers == 2:
            return by_digits
        return max(by_digits, _cheapest(widest, weight, self._whole, used))


def _cheapest(need: float, weight: float, offers: list[tuple[float, int, int]], used: int) -> float:
    """The least cost of `need` weighted units, from offers (price per unit, units, question).

    A path asks no question twice, so a question supplies its units to at most `weight`.
    """
    total = 0.0
    for price, units, question in offers:
        if question != used:
            supply = units * weight
            if need <= supply:
                return total + price * need
            total += price * supply
            need -= supply
    return total
