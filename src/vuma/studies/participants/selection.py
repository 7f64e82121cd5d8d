"""Which norm do most people follow? Random-effects model selection, for many studies at once."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from vuma.behaviour.order import NOISE_LEVELS, log_likelihood_ratio
from vuma.behaviour.population import Evidence, sample
from vuma.beliefs import Floats, as_floats
from vuma.errors import InputError
from vuma.ties import ranks

DECISIVE = 0.95  # the protected exceedance that a winner must pass

_BATCH = 6_000  # patterns in one batch of chains, which then stays in the processor's cache


@dataclass(frozen=True)
class Selection:
    """The outcome of E studies. The columns are G groups of norms and, last, random responding."""

    group: NDArray[np.intp]  # (K,) each norm's column
    share: Floats  # (E, G + 1)
    protected_exceedance: Floats  # (E, G + 1)


def distinct_rows(rows: Floats) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Where each distinct row of (T, Q) first comes, in order, and which of them each row is."""
    as_bytes = np.ascontiguousarray(rows).view(f"V{rows.shape[1] * rows.itemsize}")[:, 0]
    _, first, which = np.unique(as_bytes, return_index=True, return_inverse=True)
    return np.sort(first), np.argsort(np.argsort(first))[which]


def group_norms(
    predicted: Floats, indifferent: Floats
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The first norm (G,) of each group that predicts the same ranks (K, Q), and each norm's group.

    A norm that predicts `indifferent` (Q,), nothing but ties, is a random responder: group G.
    """
    first, group = distinct_rows(np.vstack([indifferent, predicted]))
    return first[1:] - 1, (group[1:] - 1) % len(first)


def select_norms(
    rng: np.random.Generator, rankings: ArrayLike, predicted: ArrayLike, draws: int = 160
) -> Selection:
    """Fit E studies, in each of which N people gave one ranking (E, N, Q), to K norms (K, Q).

    Both arrays hold ranks: lowest is best, and equal numbers tie. The model and its sampler are
    those of `analysis.analyse`, which takes more draws for its one study.
    """
    rankings, predicted = as_floats(rankings, "rankings"), as_floats(predicted, "predicted ranks")
    if rankings.ndim != 3 or predicted.shape[1:] != rankings.shape[2:] or not rankings.size:
        raise InputError(
            f"The rankings are {rankings.shape} and the predicted ranks {predicted.shape}, "
            "but they must be (E, N, Q) and (K, Q), and not empty."
        )
    if np.isnan(rankings).any() or np.isnan(predicted).any() or draws < 1:
        raise InputError("No rank may be missing, and there must be at least one draw.")
    studies, people, questions = rankings.shape
    predicted, rankings = ranks(-predicted), rankings.reshape(-1, questions)
    leaders, group = group_norms(predicted, ranks(np.zeros(questions)))
    first, which = distinct_rows(rankings)
    evidence = Evidence.from_log_ratio(
        log_likelihood_ratio(ranks(-rankings[first]), predicted[leaders], NOISE_LEVELS)
    )
    patterns, counts = _tally(which.reshape(studies, people))
    shares, exceedances = [], []
    batch = max(1, _BATCH // patterns.shape[1])
    for start in range(0, studies, batch):
        here = slice(start, start + batch)
        posterior = sample(rng, evidence, patterns[here], counts[here], draws)
        shares.append(posterior.shares.mean(0))
        exceedances.append(posterior.protected_exceedance())
    return Selection(group, np.concatenate(shares), np.concatenate(exceedances))


def _tally(which: NDArray[np.intp]) -> tuple[NDArray[np.intp], NDArray[np.int64]]:
    """The distinct entries (E, P) of each row of (E, N), and their counts, padded with zeros."""
    which = np.sort(which, axis=1)
    slot = (np.diff(which, axis=1, prepend=-1) > 0).cumsum(1) - 1
    where = np.arange(len(which))[:, None], slot
    patterns = np.zeros((len(which), slot.max() + 1), dtype=np.intp)
    counts = np.zeros(patterns.shape, dtype=np.int64)
    patterns[where] = which
    np.add.at(counts, where, 1)
    return patterns, counts
