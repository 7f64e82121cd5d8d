"""Where the fitted population and the people differ."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from vuma.behaviour.blocks import Block
from vuma.behaviour.fit import Sample
from vuma.behaviour.noise import log_chance
from vuma.studies.participants.shares import Population
from vuma.studies.participants.stimuli import Stimuli

FIT_COLUMNS = ["model", "measure", "observed", "predicted", "low", "high"]
UNEXPLAINED = [f"unexplained_{what}" for what in ("pattern", "model", "people", "expected")]


def fit_table(stimuli: Stimuli, sample: Sample, population: Population) -> pd.DataFrame:
    """Shares of people, beside the fit's mean and its 95% range."""
    groups, fit = population.groups, population.fit
    rows = [
        (offer.model, measure)
        for offer, width in zip(stimuli.responses.offers, sample.widths, strict=True)
        for measure in (stimuli.kind.share_words(offer.questions) if width else ())
    ]
    rows += [("", f"matched {groups.norms[k].replace('_', ' ')}") for k in groups.distinct]
    table = pd.DataFrame(rows, columns=FIT_COLUMNS[:2])
    span = np.quantile(fit.simulated[:, 0], [0.025, 0.975], axis=0)
    table[FIT_COLUMNS[2:]] = np.column_stack([fit.observed[0], fit.predicted[0], *span])
    return table.dropna(subset="observed", ignore_index=True)


def unexplained(
    stimuli: Stimuli, blocks: Iterable[Block], population: Population
) -> dict[str, object]:
    """The response that most people gave and no norm predicts, and how many the fit expects."""
    kind, groups, most = stimuli.kind, population.groups, 0.0
    found: list[object] = [np.nan] * len(UNEXPLAINED)
    for block in blocks:
        weight = stimuli.responses.counts[block.person] / np.bincount(block.person)[block.person]
        people = np.bincount(block.response, weight)
        predicted = kind.predict(block.usefulness[0, groups.distinct])
        for each in predicted:
            people[kind.matches(block.rankings, each)] = 0
        if people.max() > most:
            most, ranking = people.max(), block.rankings[[people.argmax()]]
            noise, offer = (
                population.noises[population.preferred],
                stimuli.responses.offers[block.offer],
            )
            log_p = kind.log_likelihood(noise, block.usefulness, np.zeros(1, np.intp), ranking)[0]
            people = population.posteriors[population.preferred].people[0].sum(0)
            chance = np.sum(people[:, :-1].T * np.exp(log_p[groups.followed]))
            chance += people[:, -1].sum() * np.exp(log_chance(ranking[0]))
            # A ranking with ties has the probability of all orderings that fit it, not its own.
            whole = kind.single or len(np.unique(ranking)) == ranking.size
            expected = chance * weight.sum() if whole else np.nan
            found = [kind.words(ranking[0], offer.questions), offer.model, most, expected]
    return dict(zip(UNEXPLAINED, found, strict=True))
