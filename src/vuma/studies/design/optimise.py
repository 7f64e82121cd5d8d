"""The experiment that best tells norms apart: by their preferences, or with the fewest people."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from numbers import Integral

import numpy as np
import pandas as pd

from vuma.beliefs import BeliefModel, Payoffs, yes_is_second
from vuma.defaults import REFERENCE_TRIALS, SEED, SWEEPS
from vuma.display import Result
from vuma.errors import InputError, check_type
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
from vuma.studies.design.plan import Plan, Response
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
from vuma.studies.preference import Scales
from vuma.ties import ranks

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False, repr=False)
class Design(Result):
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

    @property
    def finding(self) -> str:
        weakest = self.separation.nsmallest(1, "separation").iloc[0]
        pair = f"{weakest['norm_a']} and {weakest['norm_b']}"
        if not self.score:
            return f"The separation of {pair} is 0. {weakest['reason']}"
        return f"The weakest pair of norms, {pair}, has a separation of {self.score:.1f} in 100."

    def _shown(self) -> tuple[str, pd.DataFrame]:
        return self.finding, self.separation.drop(columns="reason")

    def _below(self) -> str:
        return f"{super()._below()}. Stimuli: model{'s' * (len(self.models) > 1)}"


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
    sweeps: int = SWEEPS,
    reference_trials: int = REFERENCE_TRIALS,
) -> Design:
    """The experiment that best tells norms apart.

    Pairs of norms that it cannot tell apart get a reason, and it does its best for the rest.

    Parameters
    ----------
    norms
        Two or more. Names, such as "impact" or "sharma_mittal(2, 5)", or functions of a prior and a
        likelihood.
    constraints
        The number of questions, hypotheses and environments, and the probabilities allowed.
    seed
        The same seed gives the same result.
    objective
        "separation" separates the weakest pair of norms most; "power" needs the fewest people.
    response
        "rank" or "choice".
    noise
        The noise of the people whom "power" has in mind, from 0 to 1.
    name
        The start of each environment's name.
    story
        Names for the hypotheses, questions and answers.
    payoffs
        A column for each of the story's hypotheses. They become the models' payoffs.
    searches
        Independent searches, of which the best is kept. By default one for each free probability of
        a question, up to six.
    sweeps
        The length of each search.
    reference_trials
        Random trials behind each norm's preference scale.

    Returns
    -------
    Design
        Its `model` or `models`, its `score`, and the tables `separation` and `predictions`.

    Examples
    --------
    >>> norms = ["information_gain", "probability_gain"]
    >>> design = vuma.optimise(norms, vuma.Constraints(questions=2), sweeps=10)
    >>> len(design.model.questions), design.score > 50
    (2, True)
    """
    check_type("constraints", constraints, Constraints | None, "a vuma.Constraints")
    constraints, chosen = constraints or Constraints(), with_payoffs(resolve(norms), payoffs)
    names, choices = [norm.name for norm in chosen], response == "choice"
    if not 2 <= len(names) <= MAX_NORMS:
        raise InputError(f"A design needs 2 to {MAX_NORMS} different norms, not {names}.")
    check_aim(objective, response, noise)
    shape = constraints.hypotheses, constraints.answers
    if searches is None:
        searches = min(shape[0] * (shape[1] - 1), 6)
    if not all(isinstance(n, Integral) and n > 0 for n in (searches, sweeps, reference_trials)):
        raise InputError("searches, sweeps and reference_trials must be whole, and at least 1.")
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
    reasons = {}
    for pair, (a, b) in enumerate(combinations(names, 2)):
        reasons[a, b] = BY_A_TIE
        if not best.separated[pair]:
            reasons[a, b] = _reason(a, b, pair, names, constraints, found)
            log.warning("%s and %s are not separated. %s", a, b, reasons[a, b])
    tables = _separation(models, scales, choices, reasons), _predict(models, chosen)
    return Design(models, *(t if len(models) > 1 else t.drop(columns="model") for t in tables))


def _separation(
    models: Mapping[str, BeliefModel],
    scales: Scales,
    choices: bool,
    reasons: Mapping[tuple[str, str], str],
) -> pd.DataFrame:
    """A row for each pair in `reasons`, which explain a 0. A norm without a scale has only 0."""
    known = strongest({name: separations_on(m, scales, choices) for name, m in models.items()})
    table = pd.DataFrame(list(reasons), columns=COLUMNS[:2]).merge(known, how="left")
    separation = table.pop("separation").astype(float).fillna(0)
    table = table.fillna("").rename(columns={"environment": "model"})
    reason = np.where(separation == 0, list(reasons.values()), "")
    return table.assign(separation=separation, reason=reason)[["model", *COLUMNS]]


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
