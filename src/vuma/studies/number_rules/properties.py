"""Properties of whole numbers. Each takes consecutive numbers (N,), and says yes or no to each.

Those about digits ignore the sign.
"""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.int64]
Answers = NDArray[np.bool_]

_PERFECT = (6, 28, 496, 8128, 33_550_336, 8_589_869_056, 137_438_691_328)  # all below 2.3e18


def prime(numbers: Numbers) -> Answers:
    """By a sieve over just these numbers."""
    answers = numbers > 1
    first, last = int(numbers[0]), int(numbers[-1])
    if last >= 4:
        small = np.arange(2, math.isqrt(last) + 1)
        for factor in small[prime(small)].tolist():
            answers[max(factor**2 - first, -first % factor) :: factor] = False
    return answers


def square(numbers: Numbers) -> Answers:
    return np.asarray(np.rint(np.sqrt(np.abs(numbers))) ** 2 == numbers)


def cube(numbers: Numbers) -> Answers:
    return np.asarray(np.rint(np.cbrt(numbers)) ** 3 == numbers)


def triangular(numbers: Numbers) -> Answers:
    return square(8 * numbers + 1)


def fibonacci(numbers: Numbers) -> Answers:
    terms = [0, 1]
    while terms[-1] < numbers[-1]:
        terms.append(terms[-1] + terms[-2])
    return np.isin(numbers, terms)


def perfect(numbers: Numbers) -> Answers:
    return np.isin(numbers, _PERFECT)


def power_of(numbers: Numbers, base: int) -> Answers:
    """1, base, base squared, and so on."""
    powers = [1]
    while powers[-1] * base <= int(numbers[-1]):
        powers.append(powers[-1] * base)
    return np.isin(numbers, powers)


def divisor_of(numbers: Numbers, whole: int) -> Answers:
    return np.asarray((numbers > 0) & (whole % numbers.clip(1) == 0))


def digit_count(numbers: Numbers) -> Numbers:
    return 1 + np.searchsorted(10 ** np.arange(1, 18), np.abs(numbers), side="right")


def palindrome(numbers: Numbers) -> Answers:
    backwards = np.zeros_like(numbers)
    for head in _heads(numbers):
        backwards = np.where(head > 0, 10 * backwards + head % 10, backwards)
    return np.asarray(backwards == np.abs(numbers))


def ends_with(numbers: Numbers, digits: str) -> Answers:
    long_enough = digit_count(numbers) >= len(digits)
    return np.asarray(long_enough & (np.abs(numbers) % 10 ** len(digits) == int(digits)))


def starts_with(numbers: Numbers, digits: str) -> Answers:
    rest = digit_count(numbers) - len(digits)
    return np.asarray((rest >= 0) & (np.abs(numbers) // 10 ** rest.clip(0) == int(digits)))


def contains(numbers: Numbers, digits: str) -> Answers:
    answers = ends_with(numbers, digits)
    for head in _heads(numbers):
        answers |= (head > 0) & ends_with(head, digits)
    return answers


def _heads(numbers: Numbers) -> Iterator[Numbers]:
    """The numbers, then the numbers without their last digit, and so on."""
    head = np.abs(numbers)
    while head.any():
        yield head
        head = head // 10
