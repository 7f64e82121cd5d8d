"""Which norm do people follow? The whole analysis of one study's responses."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from vuma.behaviour.evidence import Weighing
from vuma.behaviour.groups import RANDOM, Groups
from vuma.behaviour.noise import Indices
from vuma.behaviour.noise_models import noise_models
from vuma.behaviour.trials import Exclusion, Responses
from vuma.behaviour.verdict import DECISIVE, Outcome, People
from vuma.beliefs import BeliefModel, Floats
from vuma.errors import InputError
from vuma.norms.catalogue import NormLike, resolve
from vuma.norms.names import check_families
from vuma.seeds import generator
from vuma.studies.participants.findings import NOT_FITTED, findings
from vuma.studies.participants.matches import Agreement
from vuma.studies.participants.misfit import FIT_COLUMNS, fit_table
from vuma.studies.participants.shares import FITTED, Population
from vuma.studies.participants.stimuli import Stimuli
from vuma.studies.participants.summaries import Unreported, pattern_table, question_table

MAX_ROWS = 700_000  # participants times norms
MAX_RESPONSES = 10_000_000  # with each row counted for all the people it stands for

_FIRST_COLUMNS = ["norm", "group", "exact_matches", "mean_spearman", "p_value", "share"]


class Analysis(NamedTuple):
    """A study's tables. docs/participants.md describes their columns."""

    norms: pd.DataFrame
    groups: pd.DataFrame
    participants: pd.DataFrame
    patterns: pd.DataFrame
    questions: pd.DataFrame
    exclusions: pd.DataFrame
    summary: pd.DataFrame
    reading: pd.DataFrame
    fit: pd.DataFrame
    noise_models: pd.DataFrame
    comparisons: pd.DataFrame


def analyse(
    responses: Responses,
    models: Mapping[str, BeliefModel],
    norms: Sequence[NormLike],
    seed: int = 0,
    unreported: Unreported | None = None,
    averaged: bool = False,
    *,
    noise_model: str = "both",
    normalise: str = "none",
    families: Mapping[str, Sequence[str]] | None = None,
) -> Analysis:
    """Compare `responses` to the named `models` with each of `norms` that can score them.

    `unreported` people count in n and the means, but not in the fit. If the responses are
    `averaged` over people, they are only described: nothing is tested or fitted.
    """
    stimuli, unreported = Stimuli(responses, models), unreported or Unreported(0)
    listed = resolve(norms)
    _check_size(stimuli, len(listed), unreported.count)
    check_families(families or {}, [norm.name for norm in listed])
    if not (usable := resolve(listed, stimuli.models)):
        raise InputError("None of the norms can score all the models that people responded to.")
    names, kind, counts = [norm.name for norm in usable], responses.kind, responses.counts

    sample = stimuli.sample(generator(seed, "people to simulate"), usable)
    noises = noise_models(noise_model, [b.usefulness for b in sample.blocks], normalise=normalise)
    agreement = Agreement(stimuli, len(names))
    weighings = [
        Weighing(kind, noise, len(counts), len(names)) for noise in noises * (not averaged)
    ]
    for block in stimuli.blocks(usable):
        agreement.add(block)
        for weighing in weighings:
            weighing.add(block)
    groups = Groups.of(names, agreement.likeness.alike, families)
    population, found = None, NOT_FITTED | {"verdict": "" if averaged else Outcome.NO_PREDICTION}
    if groups.random and not averaged:
        people = People(kind, counts, np.zeros(len(counts), dtype=np.intp), sample)
        evidence = [weighing.evidence(groups.followed) for weighing in weighings]
        population = Population(generator(seed, "participants"), people, groups, noises, evidence)
        found = findings(stimuli, sample, usable, population)

    unseen = unreported.spearman(names, groups.alike)
    by_group = _group_table(groups, population)
    by_norm = _norm_table(agreement, groups, by_group, unreported, unseen)
    by_norm["winner"] = by_norm["norm"] == found["winner"]
    if averaged:
        by_norm[["chance", "chance_mean", "chance_sd", "z", "p_value", "spearman_error"]] = np.nan
    patterns, questions = [], []
    for block in stimuli.blocks(usable):
        patterns.append(pattern_table(stimuli, block, names, unreported.count, unseen))
        questions.append(question_table(stimuli, block, names))
    summary = {"response": kind.name, "averaged": averaged}
    summary |= _head_count(responses, stimuli.trials, unreported.count)
    return Analysis(
        norms=by_norm,
        groups=by_group,
        participants=_participant_table(agreement, groups, population),
        patterns=pd.concat(patterns, ignore_index=True),
        questions=pd.concat(questions, ignore_index=True),
        exclusions=pd.DataFrame(responses.exclusions, columns=Exclusion._fields).assign(
            file=responses.excluded.get("file")
        ),
        summary=pd.DataFrame([summary | {"groups": len(set(groups.group))} | found]),
        reading=pd.DataFrame(responses.reading, columns=["item", "value"]),
        fit=fit_table(stimuli, sample, population)
        if population
        else pd.DataFrame(columns=FIT_COLUMNS),
        noise_models=population.noise_table()
        if population
        else pd.DataFrame(columns=["noise_model"]),
        comparisons=_comparison_table(agreement, groups, population),
    )


def _check_size(stimuli: Stimuli, norms: int, unreported: int) -> None:
    trials = stimuli.trials
    if unreported and (len(stimuli.models) > 1 or trials.max() > 1):
        raise InputError("`unreported` is for a study of one model, with one response a person.")
    if len(trials) * (norms + 1) > MAX_ROWS:
        raise InputError(
            f"With {norms} norms a study takes up to {MAX_ROWS // (norms + 1):,} "
            f"participants, not {len(trials):,}. Give people who respond alike one row and a count."
        )
    if stimuli.responses.counts @ trials.astype(float) + unreported > MAX_RESPONSES:
        raise InputError(f"A study takes up to {MAX_RESPONSES:,} responses, counts included.")


def _group_table(groups: Groups, population: Population | None) -> pd.DataFrame:
    sizes = np.bincount(groups.group, minlength=len(groups.labels))
    table = pd.DataFrame({"group": groups.labels, "norms": sizes})
    table[FITTED] = population.share_table() if population else np.nan
    return table


def _norm_table(
    agreement: Agreement,
    groups: Groups,
    by_group: pd.DataFrame,
    unreported: Unreported,
    unseen: Floats,
) -> pd.DataFrame:
    # Whether the unreported matched is known only for the norms that their source considered.
    considered = ~np.isnan(unseen) | (not unreported.mean_spearman)
    parts = [
        pd.DataFrame({"norm": groups.norms}),
        agreement.match_table(unreported.count * considered, len(set(groups.alike))),
        agreement.correlation_table(unreported.count, unseen),
        by_group.loc[groups.group, ["group", *FITTED]].reset_index(drop=True),
    ]
    table = pd.concat(parts, axis=1)
    return table[_FIRST_COLUMNS + [column for column in table if column not in _FIRST_COLUMNS]]


def _comparison_table(
    agreement: Agreement, groups: Groups, population: Population | None
) -> pd.DataFrame:
    """One group beats another if both the fit and the plain count of matches say so."""
    table = agreement.pair_table(groups)
    if not population:
        return table.assign(larger_share=np.nan, beats=False)[:0]
    table["larger_share"] = population.larger()[~np.eye(groups.random, dtype=bool)]
    matched = (table["match_difference"] > 0) & (table["p_value"] < 1 - DECISIVE)
    converged = population.outcome != Outcome.NOT_CONVERGED
    return table.assign(beats=matched & (table["larger_share"] > DECISIVE) & converged)


def _participant_table(
    agreement: Agreement, groups: Groups, population: Population | None
) -> pd.DataFrame:
    """A row for each participant and norm, and one for the participant as a random responder."""
    responses, rows = agreement.stimuli.responses, len(groups.norms) + 1

    def and_random(values: Floats) -> Floats:
        return np.pad(values, ((0, 0), (0, 1)), constant_values=np.nan).ravel()

    table = pd.DataFrame(
        {
            "participant": np.array(responses.participants, dtype=object).repeat(rows),
            "count": responses.counts.repeat(rows),
            "trials": agreement.trials.repeat(rows),
            "norm": [*groups.norms, RANDOM] * len(responses.participants),
            "exact_matches": pd.Series(and_random(agreement.matches)).astype("Int64"),
            "spearman": and_random(agreement.per_trial(agreement.spearman)),
            "pearson": and_random(agreement.per_trial(agreement.pearson)),
            **dict.fromkeys(["log_likelihood", "posterior", "noise", "temperature"], np.nan),
        }
    )
    first = responses.trials.drop_duplicates("participant").sort_values("participant")
    for place in first.columns.intersection(["file", "row"]):
        table[place] = first[place].to_numpy().repeat(rows)
    if population:
        own = population.own_fits()
        table["log_likelihood"] = (own["log_ratio"] + agreement.at_random[:, None]).ravel()
        table["posterior"] = population.membership()[:, np.append(groups.group, -1)].ravel()
        table["noise"], table["temperature"] = own["noise"].ravel(), own["temperature"].ravel()
    return table


def _head_count(responses: Responses, trials: Indices, unreported: int) -> dict[str, int]:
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
