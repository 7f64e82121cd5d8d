"""The sparsity of the rules that people listed: Perfors and Navarro's Figures 3 and 4."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from vuma import ties
from vuma.errors import InputError
from vuma.studies.number_rules.vocabulary import parse_rule

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Listing:
    """Distinct rules, with how many people listed each where that is known."""

    rules: Sequence[str]
    definitions: Sequence[str]
    counts: Sequence[int] | None = None
    participants: int | None = None

    def __post_init__(self) -> None:
        counts = [1] * len(self.rules) if self.counts is None else self.counts
        if not (len(self.rules) == len(self.definitions) == len(counts) > 0 and min(counts) > 0):
            raise InputError("A listing needs rules, each with a definition and any count above 0.")


def rule_table(listing: Listing, first: int, last: int, min_count: int = 2) -> pd.DataFrame:
    """Each rule's count and its sparsity on `first` to `last`, the most often listed first.

    A rule is `shared` if `min_count` people listed it, or if the counts are unknown.
    """
    sparsity = {
        text: parse_rule(text).sparsity(first, last) for text in dict.fromkeys(listing.definitions)
    }
    for text in (text for text, share in sparsity.items() if share == 0):
        log.warning("No number from %d to %d fits %r.", first, last, text)
    table = pd.DataFrame({"rule": listing.rules, "definition": listing.definitions})
    table["count"] = np.nan if listing.counts is None else list(listing.counts)
    table["shared"] = ~(table["count"] < min_count)
    table["sparsity"] = table["definition"].map(sparsity)
    table["computable"] = table["sparsity"].notna()
    return table.sort_values("count", ascending=False, kind="stable", ignore_index=True)


def summary(
    table: pd.DataFrame, threshold: float = 0.2, participants: int | None = None
) -> pd.DataFrame:
    """The share of sparse rules and the three means, for the shared rules and for all of them.

    They cover the computable rules. What needs counts is NaN where those are unknown.
    """
    rows = []
    for scope, rules in (("shared", table[table["shared"]]), ("all", table)):
        known = rules[rules["computable"]]
        sparsity, counts = known["sparsity"], known["count"]
        rows.append(
            {
                "scope": scope,
                "participants": np.nan if participants is None else participants,
                "rules": len(rules),
                "computable": len(known),
                "threshold": threshold,
                "share_sparse": pd.Series(ties.compare(sparsity, threshold) <= 0).mean(),
                "mean": sparsity.mean(),
                "count_weighted_mean": _weighted(sparsity, counts),
                "inverse_count_weighted_mean": _weighted(sparsity, 1 / counts),
            }
        )
    return pd.DataFrame(rows)


def _weighted(values: "pd.Series[float]", weights: "pd.Series[float]") -> float:
    return float(np.average(values, weights=weights)) if len(values) else np.nan
