"""The experiment whose weakest pair of norms is separated most."""

import logging
from dataclasses import dataclass

import numpy as np
import pandas as pd

from vuma.beliefs import BeliefModel, Payoffs, yes_is_second
from vuma.errors import InputError
from vuma.norms.catalogue import Norms, resolve
from vuma.norms.positive_testing import with_yes_second
from vuma.norms.utility import with_payoffs
from vuma.scoring import usefulness_in, usefulness_of
from vuma.seeds import generator
from vuma.studies.design.constraints import MAX_NORMS, Constraints, sample_refusal
from vuma.studies.design.search import Found, anneal
from vuma.studies.design.separation import known_reason, separations_on
from vuma.studies.design.story import Story
from vuma.studies.preference import preference_scale, reference_sample
from vuma.ties import ranks

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Design:
    """A belief model, the separation of each pair of norms, and how each ranks the questions."""

    model: BeliefModel
    separation: pd.DataFrame
    predictions: pd.DataFrame

    @property
    def score(self) -> float:
        """The separation of the weakest pair of norms."""
        return float(self.separation["separation"].min())


def optimise(
    norms: Norms,
    constraints: Constraints,
    seed: int,
    *,
    story: Story | None = None,
    payoffs: Payoffs | None = None,
    searches: int | None = None,
    sweeps: int = 100,
    reference_trials: int = 100_000,
) -> Design:
    """The best design of several independent searches, with the names of `story`.

    Pairs of norms that it cannot separate get a reason, and the weakest of the rest is maximised.
    By default there is a search for each free probability of a question, up to six.
    `payoffs`, with a column for each of the story's hypotheses, become the model's.
    """
    chosen = with_payoffs(resolve(norms), payoffs)
    names = [norm.name for norm in chosen]
    if not 2 <= len(names) <= MAX_NORMS:
        raise InputError(f"A design needs 2 to {MAX_NORMS} different norms, not {names}.")
    shape = constraints.hypotheses, constraints.answers
    if searches is None:
        searches = min(shape[0] * (shape[1] - 1), 6)
    if min(searches, sweeps, reference_trials) < 1:
        raise InputError("searches, sweeps and reference_trials must be at least 1.")
    if refusal := sample_refusal(*shape, reference_trials):
        raise InputError(f"{refusal}.")
    if payoffs and payoffs.values.shape[1] != shape[0]:
        raise InputError(f"The payoffs need a column for each of the {shape[0]} hypotheses.")
    labels = (story or Story()).names(constraints.questions, *shape)
    sample = reference_sample(seed, reference_trials, *shape)
    scales = [preference_scale(norm, *sample) for norm in chosen]
    del sample

    searched = list(map(with_yes_second, chosen)) if yes_is_second(labels[2])[0] else chosen
    found = []
    for search in range(searches):
        random = generator(seed, "design search", search)
        found.append(anneal(searched, scales, constraints, sweeps, random))
        log.info("Finished search %d of %d.", search + 1, searches)
    best = max(found, key=lambda result: result.record)
    model = BeliefModel(*labels, best.prior, best.likelihood, payoffs)
    table = separations_on(model, chosen, scales)
    for pair in np.flatnonzero(table["separation"] == 0).tolist():
        a, b = table["norm_a"][pair], table["norm_b"][pair]
        table.loc[pair, "reason"] = reason = _reason(a, b, pair, names, constraints, found)
        log.warning("%s and %s are not separated. %s", a, b, reason)
    predictions = {
        "norm": np.repeat(names, constraints.questions),
        "question": model.questions * len(names),
        "usefulness": usefulness_of(model, chosen).ravel(),
        "rank": ranks(usefulness_in(model, chosen)).ravel(),
    }
    return Design(model, table, pd.DataFrame(predictions))


def _reason(
    a: str, b: str, pair: int, names: list[str], constraints: Constraints, found: list[Found]
) -> str:
    """Why the best design leaves norms `a` and `b` together."""
    if any(result.separable[pair] for result in found):
        return (
            f"Other designs separate them, but none was found whose {constraints.questions} "
            "questions also separate the other norms: allow more questions."
        )
    prior = constraints.fixed_prior() or sum(constraints.prior_limits(), ())
    shape = constraints.hypotheses, constraints.answers
    if known := known_reason(a, b, *shape, equal_priors=len(set(prior)) == 1):
        return known
    for name in (a, b):
        if all(result.indifferent[names.index(name)] for result in found):
            return f"Within these limits, {name} tied on all the questions that were tried."
    return "Within these limits, the search found no two questions that they order oppositely."
