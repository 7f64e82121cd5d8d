"""How far a set of questions separates each pair of norms, and why some pairs stay together."""

import logging
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import combinations

import numpy as np
import pandas as pd

from vuma.beliefs import BeliefModel, Floats, Payoffs, Shape
from vuma.defaults import REFERENCE_TRIALS
from vuma.norms.catalogue import Norms, resolve
from vuma.norms.names import parse
from vuma.norms.questions import Norm
from vuma.norms.utility import with_payoffs
from vuma.scoring import merit
from vuma.studies.design.constraints import sample_refusal
from vuma.studies.design.search import Mask
from vuma.studies.preference import (
    NoScaleError,
    PreferenceScale,
    Scales,
    disagreement_strength,
    preference_scale,
    reference_sample,
)
from vuma.ties import best, compare

COLUMNS = ["norm_a", "norm_b", "separation", "question_a", "question_b", "reason"]
BY_A_TIE = "One of them ties questions that the other does not, and that tells them apart."

_UNSEPARATED = 20  # the cost of each pair of norms that a design does not separate at all
_AGAIN = 0.1  # the weight of a pair's separation in environments other than its best
_UNOPPOSED = ("They order no two questions oppositely.", "They would choose the same question.")

log = logging.getLogger(__name__)


def disagreements(scales: Sequence[PreferenceScale], a: Floats, b: Floats) -> Floats:
    """The DStr (P, ...) of each pair of K norms between questions of merit `a` and `b` (K, ...)."""
    preference = np.stack([s.preference(x, y) for s, x, y in zip(scales, a, b, strict=True)])
    first, second = np.triu_indices(len(scales), 1)
    return disagreement_strength(preference[first], preference[second])


def between_favourites(a: Mask, b: Mask) -> Mask:
    """Whether two questions are the two choices (P, ...) of each pair of K norms.

    `a` and `b` (K, ...) say whether each norm puts the one question first, and the other.
    """
    first, second = np.triu_indices(len(a), 1)
    return (a[first] & b[second]) | (b[first] & a[second])


@dataclass
class Separation:
    """The objective of a search for the design whose weakest pair of norms is separated most."""

    scales: Sequence[PreferenceScale]
    choices: bool
    population: int = 512
    hot: float = 8.0  # in points of DStr
    cold: float = 0.01

    def terms(self, a: Floats, b: Floats) -> Floats:
        return disagreements(self.scales, a, b)

    def judge(self, merits: Floats, terms: Floats) -> tuple[Mask, Floats]:
        if self.choices:
            top = compare(merits, merits.max(axis=2, keepdims=True)) == 0
            first, second = np.triu_indices(merits.shape[2], 1)
            terms = terms * between_favourites(top[:, :, first], top[:, :, second])
        by_environment = terms.max(axis=2)
        largest = by_environment.max(axis=1)
        # The score, with a way uphill where that is 0 or flat.
        unseparated = largest == 0
        weakest = np.where(unseparated, largest.max(axis=0), largest).min(axis=0)
        # Among designs with the same weakest pair, the one that serves the other pairs best.
        others = 1e-3 * np.log1p(largest).mean(axis=0)
        # Or the environments that the score can do without would separate nothing.
        again = _AGAIN * (by_environment.sum(axis=1) - largest).mean(axis=0)
        return ~unseparated, weakest + others + again - _UNSEPARATED * unseparated.sum(axis=0)


def design_scales(
    norms: Sequence[Norm], seed: int, trials: int, hypotheses: int, answers: int
) -> Scales:
    """The preference scales of those `norms` that have one.

    No answer in the reference sample is conclusive, so probability of certainty is 0 on all of it.
    Such a norm is scaled on the same sample, with each first answer made to prove a hypothesis.
    """
    prior, likelihood = reference_sample(seed, trials, hypotheses, answers)
    scales: dict[Norm, PreferenceScale] = {}
    for conclusive in (False, True):
        if conclusive and len(scales) < len(norms):
            likelihood[..., 1:, 0] = 0
            likelihood /= likelihood.sum(-1, keepdims=True)
        for norm in (norm for norm in norms if norm not in scales):
            with suppress(NoScaleError):
                scales[norm] = preference_scale(norm, prior, likelihood)
    return {norm: scales[norm] for norm in norms if norm in scales}


def separations(
    models: Mapping[str, BeliefModel],
    norms: Norms,
    seed: int,
    reference_trials: int = REFERENCE_TRIALS,
    choices: bool = False,
) -> pd.DataFrame:
    """Each pair's largest separation in any `environment`, without norms that have no scale."""

    @cache
    def scales(shape: Shape, payoffs: Payoffs | None) -> Scales:
        if refusal := sample_refusal(*shape[:2], reference_trials):
            log.warning("No separations: %s.", refusal)
            return {}
        usable = with_payoffs(resolve(norms, [shape]), payoffs)
        found = design_scales(usable, seed, reference_trials, *shape[:2])
        for norm in (norm for norm in usable if norm not in found):
            log.warning("%s has no preference scale, and so no separations.", norm.name)
        return found

    tables = {}
    for name, model in models.items():
        shape = model.shape._replace(certain=False)  # the sample is not certain
        tables[name] = separations_on(model, scales(shape, model.payoffs), choices)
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


def separations_on(model: BeliefModel, scales: Scales, choices: bool = False) -> pd.DataFrame:
    """Each pair's largest DStr, at which `norm_a` prefers `question_a`; or the reason for 0.

    `choices` show only each norm's best question, so no other counts.
    """
    norms = list(scales)
    if len(norms) < 2:
        return pd.DataFrame(columns=COLUMNS)
    tables = (model.yes_first if norm.needs_yes else model.likelihood for norm in norms)
    merits = np.vstack([merit(model.prior, t, [n]) for t, n in zip(tables, norms, strict=True)])
    # A question at a time, so that memory does not grow with the square of their number.
    shown = best(merits) | (not choices)
    rows = (
        disagreements(list(scales.values()), one[:, None], merits)
        * between_favourites(top[:, None], shown)
        for one, top in zip(merits.T, shown.T, strict=True)
    )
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
            table.append((*names, 0.0, "", "", reason or _UNOPPOSED[choices]))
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
