"""Which norm do people follow? The whole analysis of one study's responses."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from vuma.behaviour.order import NOISE_LEVELS
from vuma.behaviour.population import Draws
from vuma.behaviour.trials import Exclusion, Responses
from vuma.beliefs import BeliefModel, Floats
from vuma.errors import InputError
from vuma.norms.catalogue import NormLike
from vuma.seeds import generator
from vuma.studies.participants.agreement import correlations
from vuma.studies.participants.comparison import (
    Comparison,
    participant_totals,
    trials_per_participant,
)
from vuma.studies.participants.predictions import asked_models, predicted_ranks, usable_norms
from vuma.studies.participants.selection import DECISIVE, group_norms
from vuma.studies.participants.shares import Fit, fit_shares, share_intervals, shortest_interval
from vuma.studies.participants.summaries import (
    Unreported,
    match_table,
    mean_and_error,
    pattern_table,
    question_table,
)

RANDOM = "random"  # the random responder, in tables
MAX_ROWS = 700_000  # participants times norms
MAX_RESPONSES = 10_000_000  # with each row counted for all the people it stands for

_FIRST_COLUMNS = ["norm", "group", "exact_matches", "mean_spearman", "p_value", "share"]
_FITTED = ["share", "share_low", "share_high", "exceedance", "protected_exceedance"]


class Analysis(NamedTuple):
    """A study's tables. docs/participants.md describes their columns."""

    norms: pd.DataFrame
    groups: pd.DataFrame
    participants: pd.DataFrame
    patterns: pd.DataFrame
    questions: pd.DataFrame
    exclusions: pd.DataFrame
    reading: pd.DataFrame
    summary: pd.DataFrame


@dataclass(frozen=True)
class _Agreement:
    """How each of N participants agrees with each of K norms, over their trials."""

    trials: NDArray[np.intp]  # (N,)
    matches: Floats  # (N, K) a count
    spearman: Floats  # (N, K) a mean
    pearson: Floats  # (N, K) a mean; NaN but for ratings


def analyse(
    responses: Responses,
    models: Mapping[str, BeliefModel],
    norms: Sequence[NormLike],
    seed: int = 0,
    unreported: Unreported | None = None,
    averaged: bool = False,
) -> Analysis:
    """Compare `responses` to the named `models` with each of `norms` that can score them.

    `unreported` people count in n and the means, but not in the fit. If the responses are
    `averaged` over people, they are only described: nothing is tested or fitted.
    """
    trials = trials_per_participant(responses)
    unreported = unreported or Unreported(0)
    if unreported.count and (len(responses.offers) > 1 or trials.max() > 1):
        raise InputError("`unreported` is for a study of one model, with one response a person.")
    if len(trials) * (len(norms) + 1) > MAX_ROWS:
        raise InputError(
            f"With {len(norms)} norms a study takes up to {MAX_ROWS // (len(norms) + 1):,} "
            f"participants, not {len(trials):,}. Give people who respond alike one row and a count."
        )
    if responses.counts @ trials.astype(float) + unreported.count > MAX_RESPONSES:
        raise InputError(f"A study takes up to {MAX_RESPONSES:,} responses, counts included.")
    asked = asked_models(responses, models)
    usable = usable_norms(norms, asked)
    names = [norm.name for norm in usable]
    predicted = predicted_ranks(asked, usable, responses.kind)
    comparisons = [
        Comparison.of(responses, given, model, usable, ranks)
        for given, (model, ranks) in enumerate(zip(asked, predicted, strict=True))
    ]
    indifferent = [np.full(ranks.shape[1], ranks[0].mean()) for ranks in predicted]
    leaders, group = group_norms(np.hstack(predicted), np.hstack(indifferent))

    rng = generator(seed, "participants")
    fit = None if averaged else fit_shares(rng, responses, comparisons, leaders)
    groups = _group_table(names, group, len(leaders), fit)
    agreement = _agreement(responses, comparisons, trials)
    unseen = unreported.spearman(names, group)
    # Whether the unreported matched is known only for the norms that their source considered.
    considered = ~np.isnan(unseen) | (not unreported.mean_spearman)
    by_norm = pd.concat(
        [
            pd.DataFrame({"norm": names}),
            match_table(
                comparisons, responses.kind, unreported.count * considered, len(set(group))
            ),
            _correlation_table(agreement, responses.counts, unreported.count, unseen),
            groups.loc[group, ["group", *_FITTED]].reset_index(drop=True),
        ],
        axis=1,
    )
    is_alone = (np.bincount(group)[group] == 1) & (group < len(leaders))
    by_norm["winner"] = is_alone & (by_norm["protected_exceedance"] > DECISIVE)
    if averaged:
        by_norm[["chance", "chance_mean", "chance_sd", "z", "p_value", "spearman_error"]] = np.nan
    patterns = [
        pattern_table(c, names, responses.kind, unreported.count, unseen) for c in comparisons
    ]
    questions = [question_table(c, names, responses.counts) for c in comparisons]
    return Analysis(
        norms=by_norm[_FIRST_COLUMNS + [c for c in by_norm if c not in _FIRST_COLUMNS]],
        groups=groups,
        participants=_participant_table(responses, names, group, agreement, fit),
        patterns=pd.concat(patterns, ignore_index=True),
        questions=pd.concat(questions, ignore_index=True),
        exclusions=pd.DataFrame(responses.exclusions, columns=Exclusion._fields),
        reading=pd.DataFrame(responses.reading, columns=["item", "value"]),
        summary=pd.DataFrame(
            [
                {"response": responses.kind.name, "averaged": averaged}
                | _head_count(responses, trials, unreported.count)
                | _verdict(by_norm, groups, fit.draws if fit else None)
            ]
        ),
    )


def _agreement(
    responses: Responses, comparisons: Sequence[Comparison], trials: NDArray[np.intp]
) -> _Agreement:
    norms = len(comparisons[0].predicted)
    matches = participant_totals(
        responses, (c.matches[c.which].astype(float) for c in comparisons), norms
    )
    spearman = participant_totals(responses, (c.spearman[c.which] for c in comparisons), norms)
    pearson = np.full(spearman.shape, np.nan)
    if responses.kind.measures:
        each = (correlations(c.values, c.usefulness) for c in comparisons)
        pearson = participant_totals(responses, each, norms)
    return _Agreement(trials, matches, spearman / trials[:, None], pearson / trials[:, None])


def _correlation_table(
    agreement: _Agreement, counts: NDArray[np.int64], unreported: int, unseen: Floats
) -> pd.DataFrame:
    """Means over people, with the `unreported` wherever their mean, `unseen` (K,), is known."""
    mean, error = mean_and_error(agreement.spearman, counts)
    added = np.where(np.isnan(unseen), 0, unreported)
    people = counts.sum() + added
    return pd.DataFrame(
        {
            "mean_spearman": mean + added / people * np.nan_to_num(unseen - mean),
            "spearman_error": np.where(added, np.nan, error),  # their spread is not known
            "spearman_people": people,
            "mean_pearson": mean_and_error(agreement.pearson, counts)[0],
        }
    )


def _group_table(
    names: Sequence[str], group: NDArray[np.intp], groups: int, fit: Fit | None
) -> pd.DataFrame:
    labels = [" / ".join(np.compress(group == g, names)) for g in range(groups)]
    table = pd.DataFrame({"group": [*labels, RANDOM]})
    table["norms"] = np.bincount(group, minlength=groups + 1)
    table[_FITTED] = np.nan
    if fit:
        shares = fit.draws.shares[:, 0]
        exceedances = fit.draws.exceedance()[0], fit.draws.protected_exceedance()[0]
        table[_FITTED] = np.column_stack([shares.mean(0), *share_intervals(shares), *exceedances])
    return table


def _participant_table(
    responses: Responses,
    names: Sequence[str],
    group: NDArray[np.intp],
    agreement: _Agreement,
    fit: Fit | None,
) -> pd.DataFrame:
    """A row for each participant and norm, and one for the participant as a random responder."""
    rows, columns = len(names) + 1, np.append(group, -1)

    def and_random(values: Floats) -> Floats:
        return np.pad(values, ((0, 0), (0, 1)), constant_values=np.nan).ravel()

    return pd.DataFrame(
        {
            "participant": np.array(responses.participants, dtype=object).repeat(rows),
            "count": responses.counts.repeat(rows),
            "trials": agreement.trials.repeat(rows),
            "norm": [*names, RANDOM] * len(responses.participants),
            "exact_matches": pd.Series(and_random(agreement.matches)).astype("Int64"),
            "spearman": and_random(agreement.spearman),
            "pearson": and_random(agreement.pearson),
            "log_likelihood": fit.log_likelihood[:, columns].ravel() if fit else np.nan,
            "posterior": fit.posterior[:, columns].ravel() if fit else np.nan,
        }
    )


def _head_count(responses: Responses, trials: NDArray[np.intp], unreported: int) -> dict[str, int]:
    kept = set(responses.participants)
    # A row without an id is a person of its own.
    lost = {
        each.participant or place: each.people
        for place, each in enumerate(responses.exclusions)
        if each.participant not in kept
    }
    return {
        "people": int(responses.counts.sum()) + unreported,
        "unreported": unreported,
        "models": len(responses.offers),
        "responses": int(responses.counts @ trials) + unreported,
        "excluded_responses": sum(each.people for each in responses.exclusions),
        "excluded_people": sum(lost.values()),
    }


def _verdict(norms: pd.DataFrame, groups: pd.DataFrame, draws: Draws | None) -> dict[str, object]:
    """Which group leads beyond reasonable doubt, if any, and how noisy people are."""
    names = ["omnibus_risk", "noise", "noise_low", "noise_high", "atypical_share"]
    values = np.full(len(names), np.nan)
    if draws:
        typical, atypical = draws.noise[:, 0].T
        noise = np.array([typical.mean(), *shortest_interval(typical)]) * NOISE_LEVELS[-1]
        values = np.array([draws.omnibus_risk()[0], *noise, atypical.mean()])
    return {
        "groups": norms["group"].nunique(),
        "leading_group": "".join(groups["group"][groups["protected_exceedance"] > DECISIVE]),
        "winner": "".join(norms["norm"][norms["winner"]]),
        **dict(zip(names, values, strict=True)),
    }
