"""How far a set of questions separates each pair of norms, and why some pairs stay together."""

import logging
from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from vuma.beliefs import BeliefModel, Floats
from vuma.norms.catalogue import Norms, resolve
from vuma.norms.names import parse
from vuma.norms.questions import Norm
from vuma.norms.utility import with_payoffs
from vuma.scoring import merit
from vuma.studies.design.constraints import sample_refusal
from vuma.studies.preference import (
    PreferenceScale,
    disagreement_strength,
    reference_sample,
    scales_of,
)

COLUMNS = ["norm_a", "norm_b", "separation", "question_a", "question_b", "reason"]

log = logging.getLogger(__name__)


def disagreements(scales: Sequence[PreferenceScale], a: Floats, b: Floats) -> Floats:
    """The DStr (P, ...) of each pair of K norms between questions of merit `a` and `b` (K, ...)."""
    preference = np.stack([s.preference(x, y) for s, x, y in zip(scales, a, b, strict=True)])
    first, second = np.triu_indices(len(scales), 1)
    return disagreement_strength(preference[first], preference[second])


def separations(
    model: BeliefModel, norms: Norms, seed: int, reference_trials: int = 100_000
) -> pd.DataFrame:
    """The separation of each pair of `norms` by any model, without those that have no scale."""
    _, hypotheses, answers = model.likelihood.shape
    if refusal := sample_refusal(hypotheses, answers, reference_trials):
        log.warning("No separations: %s.", refusal)
        return pd.DataFrame(columns=COLUMNS)
    sample = reference_sample(seed, reference_trials, hypotheses, answers)
    usable = resolve(norms, [model.shape._replace(certain=False)])  # the sample is not certain
    scales = scales_of(with_payoffs(usable, model.payoffs), *sample)
    return separations_on(model, list(scales), list(scales.values()))


def separations_by_set(
    models: Mapping[str, BeliefModel], norms: Norms, seed: int, reference_trials: int = 100_000
) -> pd.DataFrame:
    """Each pair's separation in the `environment` where it is largest, if there are several."""
    tables = {name: separations(m, norms, seed, reference_trials) for name, m in models.items()}
    return strongest(tables)


def strongest(tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """Of these environments' separations, each pair's largest."""
    named = [
        table.assign(environment=name if len(tables) > 1 else "") for name, table in tables.items()
    ]
    whole = pd.concat([table for table in named if len(table)] or named, ignore_index=True)
    largest = whole.groupby(["norm_a", "norm_b"], sort=False)["separation"].idxmax()
    kept = whole.loc[largest].reset_index(drop=True)
    kept.loc[kept["separation"] == 0, "environment"] = ""
    return kept


def separations_on(
    model: BeliefModel, norms: Sequence[Norm], scales: Sequence[PreferenceScale]
) -> pd.DataFrame:
    """Each pair's largest DStr, at which `norm_a` prefers `question_a`; or the reason for 0."""
    if len(norms) < 2:
        return pd.DataFrame(columns=COLUMNS)
    tables = (model.yes_first if norm.needs_yes else model.likelihood for norm in norms)
    merits = np.vstack([merit(model.prior, t, [n]) for t, n in zip(tables, norms, strict=True)])
    # A question at a time, so that memory does not grow with the square of their number.
    rows = (disagreements(scales, one[:, None], merits) for one in merits.T)
    largest, rivals = zip(*((row.max(axis=1), row.argmax(axis=1)) for row in rows), strict=True)
    _, hypotheses, answers = model.likelihood.shape
    equal_priors = bool(np.ptp(model.prior) == 0)
    table = []
    for pair, (i, j) in enumerate(combinations(range(len(norms)), 2)):
        q = int(np.argmax([row[pair] for row in largest]))
        a, b = sorted((q, rivals[q][pair]), key=lambda question: -merits[i, question])
        names = norms[i].name, norms[j].name
        if largest[q][pair] > 0:
            table.append((*names, largest[q][pair], model.questions[a], model.questions[b], ""))
        else:
            reason = known_reason(*names, hypotheses, answers, equal_priors)
            table.append((*names, 0.0, "", "", reason or "They order no two questions oppositely."))
    return pd.DataFrame(table, columns=COLUMNS)


def known_reason(a: str, b: str, hypotheses: int, answers: int, equal_priors: bool) -> str | None:
    """The theorem by which two norms order all questions of this kind alike, if there is one."""
    pair = {_plain_name(a), _plain_name(b)}
    if {a, b} == {"information_gain", "kl_distance"}:
        return "A question's expected KL distance equals its information gain."
    if len(pair) == 1:
        return "They are one norm under two names, apart from its units."
    if pair == {"impact", "likelihood_difference"}:
        return "Impact is the likelihood difference times a number that the prior fixes."
    if pair == {"positive_test", "positivity"} and equal_priors:
        return "With equally likely hypotheses, all are the likeliest, so the two are one."
    if hypotheses == 2 and equal_priors:
        alike = {"probability_gain", "impact", "likelihood_difference"}
        if pair <= alike | ({"take_the_difference"} if answers <= 3 else set()):
            return "With two equally likely hypotheses, each is a fixed multiple of the other."
    if pair == {"probability_gain", "take_the_difference"} and answers == 2:
        return "With yes/no questions, probability gain never falls as take-the-difference rises."
    return None


def _plain_name(name: str) -> str:
    """One name for the norms that score every question alike."""
    if name.startswith("sharma_mittal("):
        order, degree = parse(name)[1]
        special = {(1.0, 1.0): "information_gain", (np.inf, 2.0): "probability_gain"}
        return special.get((order, degree), f"{order} {degree}")
    return "information_gain" if name == "kl_distance" else name
