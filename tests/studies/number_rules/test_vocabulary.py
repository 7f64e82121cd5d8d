import math
from pathlib import Path

import numpy as np
import pytest

from vuma.errors import InputError
from vuma.files.spaces import read_space
from vuma.studies.number_rules.vocabulary import parse_rule, rule_space


def is_square(n):
    return n >= 0 and math.isqrt(n) ** 2 == n


def is_prime(n):
    return n > 1 and all(n % factor for factor in range(2, math.isqrt(n) + 1))


PLAIN = {
    "all": lambda n: True,
    "Even Numbers": lambda n: n % 2 == 0,
    "odd": lambda n: n % 2 != 0,
    "primes": is_prime,
    "perfect squares": is_square,
    "cube": lambda n: round(abs(n) ** (1 / 3)) ** 3 == abs(n),
    "triangular": lambda n: n >= 0 and math.comb(math.isqrt(2 * n) + 1, 2) == n,
    "fibonacci": lambda n: n >= 0 and (is_square(5 * n * n + 4) or is_square(5 * n * n - 4)),
    "palindrome": lambda n: str(abs(n)) == str(abs(n))[::-1],
    "multiples_of 7": lambda n: n % 7 == 0,
    "divisors of 1000000": lambda n: n > 0 and 10**6 % n == 0,
    "powers of 10": lambda n: n in [10**k for k in range(13)],
    "ends with 0": lambda n: str(n).endswith("0"),
    "ends in 07": lambda n: str(n).endswith("07"),
    "starts with 10": lambda n: str(abs(n)).startswith("10"),
    "contains 0": lambda n: "0" in str(n),
    "contains 01": lambda n: "01" in str(n),
    "3 digits": lambda n: len(str(abs(n))) == 3,
    "-5 to 20": lambda n: -5 <= n <= 20,
    "above 7 and below 12": lambda n: 7 < n < 12,
    "odd and not prime or square": lambda n: (n % 2 == 1 and not is_prime(n)) or is_square(n),
    "1, 2,5; -10 1000000": lambda n: n in (1, 2, 5, -10, 10**6),
}


@pytest.mark.parametrize("definition", PLAIN)
@pytest.mark.parametrize(
    ("first", "last"), [(-130, 1100), (0, 0), (4, 4), (999_900, 1_000_100), (10**12 - 12, 10**12)]
)
def test_each_rule_equals_its_plain_definition(definition, first, last):
    expected = [PLAIN[definition](n) for n in range(first, last + 1)]
    assert rule_space([definition], first, last).says_yes()[0].tolist() == expected
    assert parse_rule(definition).sparsity(first, last) == sum(expected) / len(expected)


def test_perfect_numbers_are_the_sums_of_their_divisors():
    sums = np.zeros(9001, dtype=int)
    for divisor in range(1, 4501):
        sums[2 * divisor :: divisor] += divisor
    assert np.array_equal(rule_space(["perfect"], 1, 9000).codes[0], (sums == range(9001))[1:])


def test_a_long_range_is_counted_whole():
    assert parse_rule("prime").sparsity(1, 10**6) == 78_498 / 10**6


def test_a_class_weights_its_members_by_one_over_their_rank():
    assert parse_rule("multiples of X for X in 2, 10").sparsity(1, 100) == pytest.approx(0.55 / 1.5)


@pytest.mark.parametrize(
    ("definition", "message"),
    [
        ("lively numbers", "not in the vocabulary"),
        ("n % 2 == 0", "not in the vocabulary"),
        ("", "not in the vocabulary"),
        ("multiples of 0", "not in the vocabulary"),
        ("powers of 1", "not in the vocabulary"),
        ("multiples of 3 or 5", "'5' is not in the vocabulary"),
        ("1, 2 and 5", "not in the vocabulary"),
        ("1-10", "not in the vocabulary"),
        ("1.5", "not in the vocabulary"),
        ("500, 1,200", "in thousands"),
        ("1 000", "in thousands"),
        ("even for X in 1 2", "a class needs"),
        ("multiples of X for X in some", "a class needs"),
    ],
)
def test_what_is_unknown_or_ambiguous_is_refused(definition, message):
    with pytest.raises(InputError, match=message):
        parse_rule(definition)


@pytest.mark.parametrize("limits", [(5, 1), (1, 10**8), (10**13, 10**13), (1, 2.5)])
def test_a_bad_range_is_refused(limits):
    with pytest.raises(InputError, match="range"):
        parse_rule("even").sparsity(*limits)


@pytest.mark.parametrize("definition", ["idiosyncratic", "powers of X for X in 2 3"])
def test_a_hypothesis_must_be_one_set_of_numbers(definition):
    with pytest.raises(InputError, match="not one set"):
        rule_space([definition], 1, 10)


def test_the_shipped_number_game_follows_from_its_rows_names():
    shipped = read_space(Path(__file__).parents[3] / "resources" / "number_game.csv")
    rebuilt = rule_space(shipped.hypotheses, 1, 1000)
    assert shipped.questions == rebuilt.questions
    assert np.array_equal(shipped.codes, rebuilt.codes)
