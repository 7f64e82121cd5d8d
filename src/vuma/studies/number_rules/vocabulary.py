"""The small language in which number rules are defined. It is matched by pattern, and never run."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from numbers import Integral

import numpy as np

from vuma.errors import InputError
from vuma.spaces import Space
from vuma.studies.number_rules import properties
from vuma.studies.number_rules.limits import range_refusal
from vuma.studies.number_rules.properties import Answers, Numbers
from vuma.studies.sparse.limits import MAX_CELLS

Test = Callable[[Numbers], Answers]

IDIOSYNCRATIC = "idiosyncratic"
MAX_CLASS = 1_000
_CHUNK = 250_000  # numbers

_N, _POSITIVE, _DIGITS = r"(-?\d{1,13})", r"([1-9]\d{0,12})", r"(\d{1,13})"
# A term's pattern, and its test of the numbers given the texts that the pattern captured.
_TERMS: dict[str, Callable[..., Answers]] = {
    "all": lambda x: np.ones(len(x), dtype=bool),
    "evens?": lambda x: x % 2 == 0,
    "odds?": lambda x: x % 2 == 1,
    "primes?": properties.prime,
    "(?:perfect )?squares?": properties.square,
    "(?:perfect )?cubes?": properties.cube,
    "triangular": properties.triangular,
    "fibonacci": properties.fibonacci,
    "perfect": properties.perfect,
    "palindromes?": properties.palindrome,
    f"(?:multiples? of|divisible by) {_POSITIVE}": lambda x, n: x % int(n) == 0,
    f"divisors? of {_POSITIVE}": lambda x, n: properties.divisor_of(x, int(n)),
    f"powers? of (?!1$){_POSITIVE}": lambda x, n: properties.power_of(x, int(n)),
    f"ends (?:with|in) {_DIGITS}": properties.ends_with,
    f"starts with {_POSITIVE}": properties.starts_with,
    f"contains {_DIGITS}": properties.contains,
    f"{_POSITIVE} digits?": lambda x, n: properties.digit_count(x) == int(n),
    f"{_N} to {_N}": lambda x, a, b: (x >= min(int(a), int(b))) & (x <= max(int(a), int(b))),
    f"above {_N}": lambda x, n: x > int(n),
    f"below {_N}": lambda x, n: x < int(n),
}
_HELP = (
    "Write a list of whole numbers; or join with not, and, or: all, even, odd, prime, square, "
    "cube, triangular, fibonacci, perfect, palindrome, multiples of N, divisors of N, powers of N, "
    "starts with N, ends with N, contains N, N digits, N to M, above N, below N; or a class, as in "
    f"'multiples of X for X in 3 4 6'; or '{IDIOSYNCRATIC}' where no one else can know the rule."
)


@dataclass(frozen=True, eq=False)
class Rule:
    """One test, a class of tests from the likeliest down, or none for an idiosyncratic rule."""

    tests: tuple[Test, ...]

    def sparsity(self, first: int, last: int) -> float:
        """The share of the numbers from `first` to `last` that fit, or NaN if idiosyncratic.

        A class averages over its members, each weighted by 1 / rank.
        """
        _check_range(first, last)
        if not self.tests:
            return np.nan
        fitting = np.zeros(len(self.tests))
        for start in range(first, last + 1, _CHUNK):
            numbers = np.arange(start, min(start + _CHUNK, last + 1))
            fitting += [np.count_nonzero(test(numbers)) for test in self.tests]
        weights = 1 / np.arange(1, len(self.tests) + 1)
        return float(np.average(fitting, weights=weights) / (last - first + 1))


def parse_rule(definition: str) -> Rule:
    """The rule that `definition` states, in any letter case."""
    text = " ".join(definition.casefold().replace("_", " ").split())
    if text == IDIOSYNCRATIC:
        return Rule(())
    template, is_class, values = text.partition(" for x in ")
    if not is_class:
        return Rule((_test(text),))
    members = _listed(values)
    if not (re.search(r"\bx\b", template) and 0 < len(members) <= MAX_CLASS):
        raise InputError(
            f"a class needs an X in its rule and up to {MAX_CLASS:,} whole numbers for it, as in "
            "'multiples of X for X in 3 4 6'."
        )
    return Rule(tuple(_test(re.sub(r"\bx\b", str(member), template)) for member in members))


def rule_space(definitions: Sequence[str], first: int, last: int) -> Space:
    """The number game: a hypothesis per rule, named by its definition, and a query per number."""
    _check_range(first, last)
    if not 0 < len(definitions) * (last - first + 1) <= MAX_CELLS:
        raise InputError(f"A space takes a rule or more, and up to {MAX_CELLS:,} rules by numbers.")
    numbers = np.arange(first, last + 1)
    rows = []
    for definition in definitions:
        tests = parse_rule(definition).tests
        if len(tests) != 1:
            raise InputError(f"{definition!r} is not one set of numbers, as a hypothesis must be.")
        rows.append(tests[0](numbers))
    return Space.from_yes_no(rows, list(definitions), [str(n) for n in numbers.tolist()])


def _check_range(first: int, last: int) -> None:
    if not (isinstance(first, Integral) and isinstance(last, Integral)):
        raise InputError(f"A range runs between whole numbers, not from {first!r} to {last!r}.")
    if refusal := range_refusal(first, last):
        raise InputError(refusal)


def _test(text: str) -> Test:
    # A list stands alone: "1, 2 and 5" and "multiples of 3 or 5" would not mean what they say.
    if members := _listed(text):
        return lambda numbers: np.isin(numbers, members)
    options = [[_term(term) for term in option.split(" and ")] for option in text.split(" or ")]

    def test(numbers: Numbers) -> Answers:
        answers = np.zeros(len(numbers), dtype=bool)
        for terms in options:
            answers |= np.logical_and.reduce([term(numbers) for term in terms])
        return answers

    return test


def _term(text: str) -> Test:
    negated, phrase = text.startswith("not "), text.removeprefix("not ").removesuffix(" numbers")
    match = next(filter(None, (re.fullmatch(pattern, phrase) for pattern in _TERMS)), None)
    if not match:
        raise InputError(f"{text[:60]!r} is not in the vocabulary of rules. {_HELP}")
    return lambda numbers: _TERMS[match.re.pattern](numbers, *match.groups()) != negated


def _listed(text: str) -> list[int]:
    """The numbers in a list, or none if `text` is something else."""
    items = re.findall(r"[^ ,;]+", text)
    if not all(re.fullmatch(_N, item) for item in items):
        return []
    if doubtful := re.search(r"(?<![\d,])\d{1,3}(?:,\d{3})+(?!,?\d)|\b0\d+", text):
        raise InputError(
            f"does {doubtful[0][:40]!r} belong to one number in thousands? Write each number in "
            "digits alone, with a space between numbers."
        )
    return [int(item) for item in items]
