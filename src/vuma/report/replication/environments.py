"""Measures of random environments: Simulation 1 of Nelson (2005)."""

import math
from itertools import combinations, pairwise

from vuma.norms.names import distinct, norm_name
from vuma.report.replication.measure import STANDARD_ERRORS, Measured, PaperStudy, missing, swept


def distinct_norms(study: PaperStudy) -> str:
    """The config's norms, on which every count over all of them depends."""
    names = ("information_gain" if n == "kl_distance" else n for n in distinct(study.settings))
    return ", ".join(sorted(map(norm_name, names)))


def any_disagreement(study: PaperStudy, features: str) -> Measured:
    return Measured(*_share(study, int(features)))


def disagreement_rises(study: PaperStudy, fewest: str, most: str) -> bool:
    """Whether it rises overall, and falls at no step by more than sampling error."""
    shares = [_share(study, features) for features in range(int(fewest), int(most) + 1)]
    return shares[-1][0] > shares[0][0] and all(
        after - before >= -STANDARD_ERRORS * math.hypot(error, next_error)
        for (before, error), (after, next_error) in pairwise(shares)
    )


def every_pair(study: PaperStudy, norms: str, outcome: str) -> Measured:
    """Whether the outcome occurs for every pair of these norms."""
    table = study.table("agreement")
    if absent := sorted(set(norms.split()) - {*table["norm_a"], *table["norm_b"]}):
        raise missing(absent[0])
    pairs = map(frozenset, zip(table["norm_a"], table["norm_b"], strict=True))
    shares = dict(zip(pairs, table[outcome], strict=True))
    if len(shares) < len(table):
        raise swept()
    least = min(shares[frozenset(pair)] for pair in combinations(norms.split(), 2))
    return Measured(least > 0, note=f"In at least {least:.2%} of trials.")


def _share(study: PaperStudy, features: int) -> tuple[float, float]:
    shares, errors = (
        study.column("any_disagreement", "questions", column) for column in ("share", "share_se")
    )
    if features not in shares:
        raise missing(f"environments with {features} features")
    return shares[features], errors[features]
