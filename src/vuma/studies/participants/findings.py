"""A study's verdict, and what it amounts to: the columns of its summary."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from vuma.behaviour.fit import Sample
from vuma.norms.catalogue import resolve
from vuma.norms.names import CATALOGUE
from vuma.studies.participants.misfit import UNEXPLAINED, unexplained
from vuma.studies.participants.predictions import Rule
from vuma.studies.participants.shares import OF_THE_NOISE, Population
from vuma.studies.participants.stimuli import Stimuli

_NEARLY = 0.9  # of situations, in which a norm must equal another to amount to it
_WORK = 20_000_000  # pairs of probabilities, which is what the diagnosticities cost

NOT_FITTED: dict[str, object] = {
    **dict.fromkeys(["leading_group", "winner"], ""),
    **dict.fromkeys(OF_THE_NOISE, np.nan),
    **dict.fromkeys(["verdict", "closest_group", "same_as_unlisted"], ""),
    "only_avoids_useless": False,
    "noise_model": "",
    **dict.fromkeys(["noise_model_weight", "r_hat", "effective_size"], np.nan),
    **dict.fromkeys(["fit_p", "fit_gap", "fit_gap_by_chance", *UNEXPLAINED], np.nan),
}


def findings(
    stimuli: Stimuli, sample: Sample, norms: Sequence[Rule], population: Population
) -> dict[str, object]:
    """The values of `NOT_FITTED`, for a study that was."""
    groups = population.groups
    closest = [norms[k] for k in groups.distinct if groups.group[k] == population.closest]
    alike = pd.DataFrame([likeness(stimuli, sample, norm) for norm in closest])
    unlisted = alike.drop(columns=list(groups.norms), errors="ignore")
    # Listed in a group of its own, `any_informative` has had its chance.
    rival = "any_informative" in np.compress(groups.group != population.closest, groups.norms)
    meaning = {
        "same_as_unlisted": ", ".join(unlisted.columns[unlisted.max() == 1]),
        "only_avoids_useless": alike["any_informative"].min() >= _NEARLY and not rival,
    }
    pattern = unexplained(stimuli, stimuli.openings(norms), population)
    return NOT_FITTED | population.summary() | meaning | pattern


def likeness(stimuli: Stimuli, sample: Sample, norm: Rule) -> "pd.Series[float]":
    """How like `norm` each of the catalogue's is, which no check of the fit can see.

    That is the share of situations in which it predicts the same, of those in which either of the
    two predicts anything.
    """
    shapes = {model.shape for model in stimuli.models}
    pairs = max(
        m.likelihood.size * (1 if m.shape.certain else len(m.prior)) for m in stimuli.models
    )
    others = [
        each
        for each in resolve(CATALOGUE)
        if not any(each.refusal(*shape) for shape in shapes)
        and (pairs <= _WORK or not each.max_hypotheses)
    ]
    met = [b.trial[np.unique(b.situation, return_index=True)[1]] for b in sample.blocks]
    trials = np.concatenate(met)
    trials = trials[:: -(-len(trials) // max(_WORK // pairs, 20))]
    differ, telling = np.zeros(len(others)), np.zeros(len(others))
    for block in stimuli.blocks([replace(norm, name=""), *others], trials):
        predicted = stimuli.kind.predict(block.usefulness)
        tells = np.ptp(predicted, axis=-1) > 0
        differ += (predicted[:, 1:] != predicted[:, :1]).any(-1).sum(0)
        telling += (tells[:, 1:] | tells[:, :1]).sum(0)
    return pd.Series(1 - differ / np.maximum(telling, 1), [each.name for each in others])
