"""The tables of a study as a whole: by norm, by group, by pair of groups and by participant."""

import numpy as np
import pandas as pd

from vuma.behaviour.groups import RANDOM, Groups
from vuma.behaviour.noise import Indices
from vuma.behaviour.trials import Responses
from vuma.behaviour.verdict import DECISIVE, Outcome
from vuma.beliefs import Floats
from vuma.studies.participants.matches import Agreement
from vuma.studies.participants.shares import FITTED, Population
from vuma.studies.participants.summaries import Unreported

_FIRST_COLUMNS = ["norm", "group", "exact_matches", "mean_spearman", "p_value", "share"]


def group_table(groups: Groups, population: Population | None) -> pd.DataFrame:
    sizes = np.bincount(groups.group, minlength=len(groups.labels))
    table = pd.DataFrame({"group": groups.labels, "norms": sizes})
    table[FITTED] = population.share_table() if population else np.nan
    return table


def norm_table(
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


def comparison_table(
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


def participant_table(
    agreement: Agreement, groups: Groups, population: Population | None, membership: Floats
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
        table["posterior"] = membership[:, np.append(groups.group, -1)].ravel()
        table["noise"], table["temperature"] = own["noise"].ravel(), own["temperature"].ravel()
    return table


def head_count(responses: Responses, trials: Indices, unreported: int) -> dict[str, int]:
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
