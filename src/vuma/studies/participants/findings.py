"""A study's verdict, and what it amounts to: the columns of its summary."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from vuma.behaviour.fit import Sample
from vuma.norms.catalogue import resolve
from vuma.norms.names import CATALOGUE
from vuma.norms.questions import Norm
from vuma.studies.participants.misfit import UNEXPLAINED, unexplained
from vuma.studies.participants.shares import Population
from vuma.studies.participants.stimuli import Stimuli

_OF_THE_NOISE = [
    "omnibus_risk",
    "noise",
    "noise_low",
    "noise_high",
    "atypical_share",
    "habit_share",
]
_NEARLY = 0.9  # of situations, in which a norm must equal another to amount to it
_PAIRWISE = 200  # hypotheses; beyond them, a norm that compares every pair is too slow to try

NOT_FITTED: dict[str, object] = {
    **dict.fromkeys(["leading_group", "winner"], ""),
    **dict.fromkeys(_OF_THE_NOISE, np.nan),
    **dict.fromkeys(["verdict", "closest_group", "same_as_unlisted"], ""),
    "only_avoids_useless": False,
    "noise_model": "",
    **dict.fromkeys(["noise_model_weight", "r_hat", "effective_size"], np.nan),
    **dict.fromkeys(["fit_p", "fit_gap", "fit_gap_by_chance", *UNEXPLAINED], np.nan),
}


def findings(
    stimuli: Stimuli, sample: Sample, norms: Sequence[Norm], population: Population
) -> dict[str, object]:
    """The values of `NOT_FITTED`, for a study that was."""
    groups, leader, fit = population.groups, population.leader, population.fit
    by_model = population.noise_table()
    preferred = by_model.iloc[population.preferred]
    closest = [norms[k] for k in groups.distinct if groups.group[k] == population.closest]
    alike = pd.DataFrame([likeness(stimuli, sample, norm) for norm in closest])
    unlisted = alike.drop(columns=list(groups.norms), errors="ignore")
    # Listed in a group of its own, `any_informative` has had its chance.
    rival = "any_informative" in np.compress(groups.group != population.closest, groups.norms)
    return NOT_FITTED | {
        "leading_group": groups.labels[leader] if leader >= 0 else "",
        "winner": "".join(np.compress(groups.alone & (groups.group == leader), groups.norms)),
        **{column: preferred[column] for column in _OF_THE_NOISE},
        "verdict": str(population.outcome),
        "closest_group": groups.labels[population.closest],
        "same_as_unlisted": ", ".join(unlisted.columns[unlisted.max() == 1]),
        "only_avoids_useless": alike["any_informative"].min() >= _NEARLY and not rival,
        "noise_model": preferred["noise_model"],
        "noise_model_weight": preferred["weight"],
        "r_hat": by_model["r_hat"].max(),
        "effective_size": by_model["effective_size"].min(),
        "fit_p": fit.p_value[0],
        "fit_gap": fit.gap[0],
        "fit_gap_by_chance": fit.chance_gap[0],
        **unexplained(stimuli, stimuli.blocks(norms), population),
    }


def likeness(stimuli: Stimuli, sample: Sample, norm: Norm) -> "pd.Series[float]":
    """How like `norm` each of the catalogue's is, which no check of the fit can see.

    That is the share of situations in which it predicts the same, of those in which either of the
    two predicts anything.
    """
    hypotheses = max(len(model.hypotheses) for model in stimuli.models)
    others = [
        each
        for each in resolve(CATALOGUE)
        if not any(each.refusal(*model.shape) for model in stimuli.models)
        and (hypotheses <= _PAIRWISE or not each.max_hypotheses)
    ]
    trials = [b.trial[np.unique(b.situation, return_index=True)[1]] for b in sample.blocks]
    differ, telling = np.zeros(len(others)), np.zeros(len(others))
    for block in stimuli.blocks([replace(norm, name=""), *others], np.concatenate(trials)):
        predicted = stimuli.kind.predict(block.usefulness)
        tells = np.ptp(predicted, axis=-1) > 0
        differ += (predicted[:, 1:] != predicted[:, :1]).any(-1).sum(0)
        telling += (tells[:, 1:] | tells[:, :1]).sum(0)
    return pd.Series(1 - differ / np.maximum(telling, 1), [each.name for each in others])
