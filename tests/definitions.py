"""Each norm as its paper defines it, one question at a time, in high-precision arithmetic.

A question is a prior [h] and a likelihood [h][a]. Both are normalised exactly first.
"""

from itertools import combinations

from mpmath import exp, fsum, inf, log, mp, mpf

mp.dps = 60


def normalised(weights):
    total = fsum(map(mpf, weights))
    return [mpf(weight) / total for weight in weights]


def possible_answers(prior, likelihood):
    """The probability, the likelihoods and the posterior of each answer that can occur."""
    for column in zip(*map(normalised, likelihood), strict=True):
        joint = [p * given for p, given in zip(prior, column, strict=True)]
        if any(joint):
            yield fsum(joint), column, normalised(joint)


def expected(usefulness):
    """A norm for questions, from one for answers: usefulness(prior, posterior)."""

    def norm(prior, likelihood):
        prior = normalised(prior)
        return fsum(
            p * usefulness(prior, post) for p, _, post in possible_answers(prior, likelihood)
        )

    return norm


def pairwise(of_ratio):
    def norm(prior, likelihood):
        values = [
            fsum(
                p * of_ratio(max(column) / min(column) if min(column) else inf)
                for p, column, _ in possible_answers(
                    normalised([prior[i], prior[j]]), [likelihood[i], likelihood[j]]
                )
            )
            for i, j in combinations([h for h, p in enumerate(prior) if p], 2)
        ]
        return fsum(values) / len(values) if values else of_ratio(1)

    return norm


def shannon(belief):
    return -fsum(p * log(p) for p in belief if p)


def entropy(belief, order, degree):
    """Sharma-Mittal entropy, less the constant 1 / (degree - 1), which cancels in any gain."""
    order, degree = mpf(order), mpf(degree)
    if order == inf:
        renyi = -log(max(belief))
    elif order == 1:
        renyi = shannon(belief)
    else:
        renyi = log(fsum(p**order for p in belief if p)) / (1 - order)
    return renyi if degree == 1 else -exp((1 - degree) * renyi) / (degree - 1)


def sharma_mittal(order, degree):
    return expected(lambda old, new: entropy(old, order, degree) - entropy(new, order, degree))


def take_the_difference(prior, likelihood):
    first, second = normalised(prior)
    return max(
        abs(first * a - second * b) for a, b in zip(*map(normalised, likelihood), strict=True)
    )


def positive_test(prior, likelihood):
    return fsum(
        p * normalised(row)[0] for p, row in zip(normalised(prior), likelihood, strict=True)
    )


def positivity(prior, likelihood):
    return positive_test([int(p >= max(prior) * (1 - 1e-9)) for p in prior], likelihood)


def any_informative(prior, likelihood):
    """Whether two possible hypotheses differ on some answer, by more than a float's rounding."""
    possible = [normalised(row) for p, row in zip(prior, likelihood, strict=True) if p]
    return any(max(each) - min(each) > 1e-14 * max(each) for each in zip(*possible, strict=True))


def utility_gain(payoffs):
    def worth(belief):
        return max(fsum(p * u for p, u in zip(belief, row, strict=True)) for row in payoffs)

    return expected(lambda old, new: worth(new) - worth(old))


NORMS = {
    "diagnosticity": pairwise(lambda ratio: ratio),
    "log_diagnosticity": pairwise(lambda ratio: log(ratio, 10)),
    "information_gain": expected(lambda old, new: (shannon(old) - shannon(new)) / log(2)),
    "kl_distance": expected(
        lambda old, new: fsum(q * log(q / p, 2) for p, q in zip(old, new, strict=True) if q)
    ),
    "probability_gain": expected(lambda old, new: max(new) - max(old)),
    "impact": expected(
        lambda old, new: fsum(abs(q - p) for p, q in zip(old, new, strict=True)) / len(old)
    ),
    "probability_of_certainty": expected(lambda _, new: sum(map(bool, new)) == 1),
    "likelihood_difference": lambda _, likelihood: abs(mpf(likelihood[0][0]) - likelihood[1][0]),
    "take_the_difference": take_the_difference,
    "any_informative": any_informative,
    "positive_test": positive_test,
    "positivity": positivity,
}
