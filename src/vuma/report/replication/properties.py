"""Measures of the norms themselves: worked examples, and claims tried on a grid of environments.

A counterexample refutes a property. Finding none supports it, and proves nothing.
"""

import math
from functools import cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from vuma.beliefs import Floats, yes_or_no
from vuma.report.replication.measure import Measured, PaperStudy, numbers
from vuma.scoring import answer_usefulness, usefulness
from vuma.ties import compare

_PRIORS = np.arange(1, 10) / 10
_FEATURES = (0, 0.1, 0.3, 0.5, 0.8, 1)


def finite(_: PaperStudy, norm: str) -> Measured:
    return _unless(np.isinf(_first_yes(norm)))


def nonnegative(_: PaperStudy, norm: str) -> Measured:
    return _unless(_first_yes(norm) < -1e-12)


def additive(_: PaperStudy, norm: str) -> Measured:
    """Whether two answers together are worth the first, plus the second once the first is known."""
    prior, first, second = _grid()
    possible = (first * second).min(axis=1) > 0  # which also keeps every value finite
    after = prior * np.where(possible[:, None], first, 1)
    after /= after.sum(axis=1, keepdims=True)
    in_turn = _first_yes(norm) + _yes(after, second, norm)
    together = _yes(prior, first * second, norm)
    return _unless(possible & ~np.isclose(together, in_turn), features=2)


def questions_nonnegative(_: PaperStudy, norm: str) -> Measured:
    return _unless(_first_question(norm) < 0)


def alike(_: PaperStudy, a: str, b: str, priors: str) -> Measured:
    """Whether two norms' answers have the same expectation, at `any` or at `equal` priors."""
    prior, first, _second = _grid()
    likelihood = yes_or_no(first[:, None])
    chance = np.einsum("nh,nqha->nqa", prior, likelihood)
    x, y = ((chance * answer_usefulness(prior, likelihood, n)).sum(axis=(1, 2)) for n in (a, b))
    return _unless(~np.isclose(x, y) & ((prior[:, 0] == 0.5) | (priors == "any")))


def impact_is_feature_difference(_: PaperStudy) -> Measured:
    prior, first, _second = _grid()
    expected = 2 * prior.prod(axis=1) * np.abs(first[:, 0] - first[:, 1])
    return _unless(~np.isclose(_first_question("impact"), expected))


def ignores_priors(_: PaperStudy, norm: str, priors: str) -> bool:
    """Whether symmetric features are equally useful at all of these priors."""
    yes = np.arange(1, 10) / 20
    values = usefulness(yes_or_no(numbers(priors)), yes_or_no(yes_or_no(yes)), norm)
    return not compare(values, values[0]).any()


def useless_when_known(_: PaperStudy, norm: str) -> bool:
    return not usefulness([[1, 0], [0, 1]], yes_or_no(_grid()[1]), norm).any()


def swayed_by_rare_answer(_: PaperStudy, norm: str, probability: str) -> bool:
    """Whether a question becomes infinitely useful by a third answer that only a fizo gives."""
    maybe = 2 * float(probability)
    likelihood = [[[0.5, 0.5, 0], [0.5, 0.5 - maybe, maybe]]]
    return math.isinf(usefulness([0.5, 0.5], likelihood, norm)[0])


def example(study: PaperStudy, quantity: str, prior: str, feature: str) -> float:
    """A norm's value, `right_guess`, `uncertainty` or the chance of a `yes`, for one question."""
    belief, yes = yes_or_no(float(prior)), np.array(numbers(feature))
    if quantity == "yes":
        return float(belief @ yes)
    if quantity == "right_guess":
        return float(belief.max()) + example(study, "probability_gain", prior, feature)
    if quantity == "uncertainty":
        whole = example(study, "information_gain", prior, "0 1")
        return whole - example(study, "information_gain", prior, feature)
    return float(usefulness(belief, yes_or_no(yes[None]), quantity)[0])


def prefers(study: PaperStudy, norm: str, prior: str, hula: str, drink: str) -> str:
    sign = compare(example(study, norm, prior, hula), example(study, norm, prior, drink))
    return ("neither", "Hula", "Drink")[int(sign)]


def best_split(_: PaperStudy, rules: str) -> float:
    """How many of these equally likely rules say yes to the most informative query."""
    count = int(rules)
    queries = yes_or_no(np.tri(count + 1, count, -1))
    return int(usefulness(np.full(count, 1 / count), queries, "information_gain").argmax())


@cache
def _grid() -> tuple[Floats, Floats, Floats]:
    """Priors (N, 2), and P(yes | hypothesis) (N, 2) for each of two independent features."""
    rows = np.array(list(product(_PRIORS, *[_FEATURES] * 4)))
    return yes_or_no(rows[:, 0]), rows[:, 1:3], rows[:, 3:]


def _yes(prior: Floats, yes: Floats, norm: str) -> Floats:
    return answer_usefulness(prior, yes_or_no(yes[:, None]), norm)[:, 0, 0]


def _first_yes(norm: str) -> Floats:
    return _yes(*_grid()[:2], norm)


def _first_question(norm: str) -> Floats:
    prior, first, _ = _grid()
    return usefulness(prior, yes_or_no(first[:, None]), norm)[:, 0]


def _unless(fails: NDArray[np.bool_], features: int = 1) -> Measured:
    """Whether a property holds on the whole grid, with a counterexample if it does not."""
    if not fails.any():
        return Measured(True, note="A search over a grid of environments found no counterexample.")
    prior, *yes = (array[fails.argmax()] for array in _grid())
    answers = ", then ".join(f"{glom:g} and {fizo:g}" for glom, fizo in yes[:features])
    return Measured(
        False, note=f"Counterexample: P(glom) {prior[0]:g}, and an answer's likelihoods {answers}."
    )
