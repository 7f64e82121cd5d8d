"""The experiment that best tells norms apart: by their preferences, or with the fewest people."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from vuma.beliefs import BeliefModel, Payoffs, yes_is_second
from vuma.errors import InputError
from vuma.norms.catalogue import Norms, resolve
from vuma.norms.positive_testing import with_yes_second
from vuma.norms.questions import Norm
from vuma.norms.utility import with_payoffs
from vuma.scoring import usefulness_in, usefulness_of
from vuma.seeds import generator
from vuma.studies.design.constraints import (
    MAX_NORMS,
    NOISE,
    Aim,
    Constraints,
    check_aim,
    environment_names,
    sample_refusal,
)
from vuma.studies.design.fewest_people import FewestPeople
from vuma.studies.design.plan import SEED, Plan, Response
from vuma.studies.design.search import Found, Objective, anneal
from vuma.studies.design.separation import (
    BY_A_TIE,
    COLUMNS,
    Separation,
    design_scales,
    known_reason,
    separations_on,
    strongest,
)
from vuma.studies.design.story import Story
from vuma.ties import ranks

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Design:
    """Its environments, the separation of each pair of norms, and how each ranks the questions.

    With several environments, the tables start with a column `model` that names one.
    """

    models: Mapping[str, BeliefModel]
    separation: pd.DataFrame
    predictions: pd.DataFrame

    @property
    def model(self) -> BeliefModel:
        """The only environment."""
        if len(self.models) > 1:
            raise InputError(f"This design has {len(self.models)} environments, in `models`.")
        return next(iter(self.models.values()))

    @property
    def score(self) -> float:
        """The separation of the weakest pair of norms."""
        return float(self.separation["separation"].min())


def optimise(
    norms: Norms,
    constraints: Constraints | None = None,
    seed: int = SEED,
    *,
    objective: Aim = "separation",
    response: Response = Plan.response,
    noise: float = NOISE,
    name: str = "design",
    story: Story | None = None,
    payoffs: Payoffs | None = None,
    searches: int | None = None,
    sweeps: int = 100,
    reference_trials: int = 100_000,
) -> Design:
    """The best design of several independent searches, with the names of `story`.

    It separates the weakest pair of norms most or, for `power`, needs the fewest people at this
    `noise`. Pairs that it cannot tell apart get a reason, and it does its best for the rest.
    By default there is a search for each free probability of a question, up to six.
    `payoffs`, with a column for each of the story's hypotheses, become the models'.
    """
    constraints, chosen = constraints or Constraints(), with_payoffs(resolve(norms), payoffs)
    names, choices = [norm.name for norm in chosen], response == "choice"
    if not 2 <= len(names) <= MAX_NORMS:
        raise InputError(f"A design needs 2 to {MAX_NORMS} different norms, not {names}.")
    check_aim(objective, response, noise)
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
    scales = design_scales(chosen, seed, reference_trials, *shape)

    aim: Objective
    if objective == "power":
        aim = FewestPeople(chosen, scales, constraints.questions, choices, noise)
    elif flat := [norm.name for norm in chosen if norm not in scales]:
        raise InputError(
            f"{flat[0]} ties on every pair of random questions, so it has no preference scale. "
            "Use `objective: power`, which needs none."
        )
    else:
        aim = Separation(list(scales.values()), choices)
    searched = list(map(with_yes_second, chosen)) if yes_is_second(labels[2])[0] else chosen
    found = []
    for search in range(searches):
        random = generator(seed, "design search", search)
        found.append(anneal(searched, aim, constraints, sweeps, random))
        log.info("Finished search %d of %d.", search + 1, searches)
    best = max(found, key=lambda result: result.record)

    stems = environment_names(name, constraints.environments)
    models = {
        stem: BeliefModel(*labels, prior, likelihood, payoffs)
        for stem, prior, likelihood in zip(stems, best.prior, best.likelihood, strict=True)
    }
    table = strongest({stem: separations_on(m, scales, choices) for stem, m in models.items()})
    for pair, (a, b) in enumerate(combinations(names, 2)):
        reason = BY_A_TIE
        if not best.separated[pair]:
            reason = _reason(a, b, pair, names, constraints, found)
            log.warning("%s and %s are not separated. %s", a, b, reason)
        row = (table["norm_a"] == a) & (table["norm_b"] == b) & (table["separation"] == 0)
        table.loc[row, "reason"] = reason
    table, predictions = table.rename(columns={"environment": "model"}), _predict(models, chosen)
    if len(models) > 1:
        return Design(models, table[["model", *COLUMNS]], predictions)
    return Design(models, table[COLUMNS], predictions.drop(columns="model"))


def _predict(models: Mapping[str, BeliefModel], norms: Sequence[Norm]) -> pd.DataFrame:
    tables = (
        {
            "model": name,
            "norm": np.repeat([norm.name for norm in norms], len(model.questions)),
            "question": model.questions * len(norms),
            "usefulness": usefulness_of(model, norms).ravel(),
            "rank": ranks(usefulness_in(model, norms)).ravel(),
        }
        for name, model in models.items()
    )
    return pd.concat(map(pd.DataFrame, tables), ignore_index=True)


def _reason(
    a: str, b: str, pair: int, names: list[str], constraints: Constraints, found: list[Found]
) -> str:
    """Why the best design leaves norms `a` and `b` together."""
    if any(result.separable[pair] for result in found):
        return (
            f"Other designs separate them, but none was found whose {constraints.questions} "
            "questions also separate the other norms: allow more questions or environments."
        )
    prior = constraints.fixed_prior() or sum(constraints.prior_limits(), ())
    shape = constraints.hypotheses, constraints.answers
    if known := known_reason(a, b, *shape, equal_priors=len(set(prior)) == 1):
        return known
    for name in (a, b):
        if all(result.indifferent[names.index(name)] for result in found):
            return f"Within these limits, {name} tied on all the questions that were tried."
    return "Within these limits, the search found no two questions that they order oppositely."
