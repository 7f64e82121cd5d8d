"""Limiting cases by SciPy's differential evolution, on formulas written out for two hypotheses."""

import math
from bisect import bisect_left

from scipy.optimize import differential_evolution

MARGIN = 0.0001


def _answers(prior, first, second):
    """The probability and both likelihoods of each answer that can occur."""
    both = ((first, second), (1 - first, 1 - second))
    return [(prior * a + (1 - prior) * b, a, b) for a, b in both if a or b]


def _ratio(a, b):
    return max(a, b) / min(a, b) if a and b else math.inf


def _entropy(p):
    return -p * math.log2(p) - (1 - p) * math.log2(1 - p) if 0 < p < 1 else 0


ANSWER = {
    "diagnosticity": lambda prior, p, a, b: _ratio(a, b),
    "log_diagnosticity": lambda prior, p, a, b: math.log10(_ratio(a, b)),
    "information_gain": lambda prior, p, a, b: _entropy(prior) - _entropy(prior * a / p),
    "probability_gain": lambda prior, p, a, b: abs(prior * a / p - 0.5) - abs(prior - 0.5),
    "impact": lambda prior, p, a, b: abs(prior * a / p - prior),
}


def preference(norm, scale, prior, features):
    """The signed percentile of a's usefulness less b's, among the sorted differences in `scale`."""
    a, b = (
        sum(p * ANSWER[norm](prior, p, x, y) for p, x, y in _answers(prior, *question))
        for question in (features[:2], features[2:])
    )
    if a == b or abs(a - b) < 1e-14:
        return 0
    size = min(abs(a - b), scale[-1])
    above = bisect_left(scale, size)
    place = above - (scale[above] - size) / (scale[above] - scale[above - 1])
    return math.copysign(100 * place / (len(scale) - 1), a - b)


def highest_dstr(scales, prior, runs=10):
    """The best of several runs, for the two norms in {name: sorted list of differences}."""

    def loss(point):
        features = [
            0 if p < 0 else 1 if p > 1 else MARGIN + p * (1 - 2 * MARGIN) for p in point.tolist()
        ]
        first, second = (preference(norm, scale, prior, features) for norm, scale in scales.items())
        return math.copysign(abs(first * second) ** 0.5, first * second)

    # The bounds reach past 0 and 1, so that the search can land on them.
    found = (differential_evolution(loss, [(-0.05, 1.05)] * 4, seed=run) for run in range(runs))
    return max(0, *(-result.fun for result in found))
