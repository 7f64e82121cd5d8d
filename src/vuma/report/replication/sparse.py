"""Measures of the games and the number rules of Perfors and Navarro (2009)."""

import math
from itertools import pairwise
from statistics import fmean

import pandas as pd

from vuma.report.replication.measure import (
    STANDARD_ERRORS,
    Measured,
    PaperStudy,
    Value,
    entry,
    swept,
)


def mean_queries(study: PaperStudy, strategy: str) -> float:
    return float(study.column("summary", "strategy", "mean_queries")[strategy])


def strategy_order(study: PaperStudy, strategies: str) -> Measured:
    """The strategies from the quickest, with = between those within sampling error."""
    means, errors = (
        study.column("summary", "strategy", c) for c in ("mean_queries", "mean_queries_se")
    )
    order = sorted(strategies.split(), key=means.__getitem__)
    text = order[0]
    for a, b in pairwise(order):
        apart = means[b] - means[a] > STANDARD_ERRORS * math.hypot(errors[a], errors[b])
        text += f" {'>' if apart else '='} {b}"
    return Measured(text, note=f"Mean queries: {', '.join(f'{means[s]:.2f}' for s in order)}.")


def eliminates_faster(study: PaperStudy, faster: str, slower: str) -> bool:
    """Whether fewer rules remain on the whole, and never more beyond sampling error."""
    a, b = _curve(study, faster), _curve(study, slower)
    lead = b["remaining"] - a["remaining"]
    error = (a["remaining_se"] ** 2 + b["remaining_se"] ** 2) ** 0.5
    return bool(lead.sum() > 0 and not (lead < -STANDARD_ERRORS * error).any())


def overlaps(study: PaperStudy, a: str, b: str, share: str) -> Measured:
    first, second = _curve(study, a)["remaining"], _curve(study, b)["remaining"]
    gap = float((first - second).abs().max())
    return Measured(
        gap <= float(share) * first.max(), note=f"They are at most {gap:.2f} rules apart."
    )


def identifies_more(study: PaperStudy, a: str, b: str, queries: str) -> Measured:
    first, second = (_curve(study, s)["identified"].loc[: int(queries)].iloc[-1] for s in (a, b))
    return Measured(bool(first > second), note=f"In {first:.1%} and {second:.1%} of games.")


def rule(study: PaperStudy, name: str, column: str) -> Value:
    value: Value = entry(study.column("rules", "rule", column), name)
    return value


def numbers_fitting(study: PaperStudy, name: str) -> float:
    low, high = study.settings["range"]
    return float(rule(study, name, "sparsity")) * float(high - low + 1)


def shared_rules(study: PaperStudy, column: str) -> float:
    return float(entry(study.column("summary", "scope", column), "shared"))


def uncomputable(study: PaperStudy) -> float:
    return shared_rules(study, "rules") - shared_rules(study, "computable")


def above_equal_weights(study: PaperStudy, name: str, divisors: str) -> Measured:
    low, high = study.settings["range"]
    equal = fmean(high // x - (low - 1) // x for x in map(int, divisors.split())) / (high - low + 1)
    weighted = float(rule(study, name, "sparsity"))
    return Measured(weighted > equal, note=f"Its sparsity is {weighted:.4f} against {equal:.4f}.")


def _curve(study: PaperStudy, strategy: str) -> pd.DataFrame:
    curves = study.table("curves")
    curve = curves[curves["strategy"] == strategy].set_index("queries")
    if not curve.index.is_unique:
        raise swept()
    return curve
