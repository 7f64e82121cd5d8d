"""The base rates under which each norm best gives the cards that people turn in Wason's task.

This is what footnote 7 of Nelson (2005) proposes, through the selection function of Oaksford and
Chater (2003). G-squared takes the four cards as independent, as they did.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import chdtrc, log_expit, xlogy

from vuma.behaviour.trials import Responses
from vuma.beliefs import Floats, yes_or_no
from vuma.display import Result
from vuma.errors import InputError, check_type
from vuma.norms.catalogue import Norms, resolve
from vuma.norms.names import NELSON
from vuma.norms.questions import Norm
from vuma.scoring import merit
from vuma.studies.participants.cohorts import Cohorts
from vuma.studies.participants.estimates import means_by
from vuma.studies.tasks import CARDS, card_likelihoods

PARAMETERS = ["condition", "norm", "p", "q", "g2", "p_value", "people", "gap"]
RATES = ["condition", "norm", "question", "observed", "predicted"]

_OFFSET, _SLOPE = 2.37, 9.06  # of the selection function
_STEP, _ZOOMS = 0.005, 6  # of the first grid; each later one is a third as wide
_EDGE = 1e-4  # how near a base rate may come to 0 or 1


@dataclass(frozen=True, eq=False, repr=False)
class BaseRates(Result):
    """A row for each condition and norm, and one for each of their cards."""

    parameters: pd.DataFrame
    rates: pd.DataFrame

    @property
    def finding(self) -> str:
        g2 = self.parameters.groupby("norm", sort=False)["g2"].sum().round(1)
        closest = g2.index[g2 == g2.min()]
        rows = self.parameters[self.parameters["norm"].isin(closest)]
        misfit = rows["p_value"].min() * rows["condition"].nunique() < 0.01
        return (
            f"The lowest G-squared, {g2.min():,.1f}, is that of {' and '.join(closest)}, whose "
            f"rates miss people's by up to {100 * rows['gap'].max():.1f} points."
            + " That is more than chance explains, so even this is no fit."
            * bool(misfit)
        )

    def _shown(self) -> tuple[str, pd.DataFrame]:
        return self.finding, self.parameters


def fit_base_rates(
    responses: Responses,
    norms: Norms = NELSON,
    *,
    p: float | None = None,
    q: float | None = None,
    error: float = 0.1,
    prior: float = 0.5,
) -> BaseRates:
    """The base rates under which each norm best gives the cards turned in Wason's task.

    Parameters
    ----------
    responses
        Selections of the cards A, K, 2 and 3, or the rates at which they were turned. Each
        condition is fitted by itself.
    norms
        Names, such as "impact" or "sharma_mittal(2, 5)", or functions of a prior and a likelihood.
    p, q
        P(A) and P(2). Whichever is not given is fitted.
    error
        The probability of an exception to the rule, if it holds.
    prior
        The probability that the rule holds.

    Returns
    -------
    BaseRates
        The tables `parameters` and `rates`.

    Examples
    --------
    >>> file, cards = "resources/ragni2018/abstract_rates.csv", ["A", "K", "2", "3"]
    >>> fit = vuma.fit_base_rates(vuma.read_responses(file, cards, "rating"), "impact")
    >>> fit.parameters.columns[:5].tolist()
    ['condition', 'norm', 'p', 'q', 'g2']
    """
    check_type("responses", responses, Responses, "what read_responses gives")
    cohorts = Cohorts.by_condition(responses) or Cohorts.everyone(responses)
    people, observed = _rates(responses, cohorts)
    turned = people[:, None] * np.hstack([observed, 1 - observed])
    saturated = xlogy(turned, turned / people[:, None]).sum(1)
    free = np.array([p is None, q is None])
    axes = [np.arange(1, round(1 / _STEP)) * _STEP if x is None else [x] for x in (p, q)]
    grid, around = _points(*axes), _points(*[np.linspace(-1, 1, 7)] * 2) * free
    parameters, rates = [], []
    for norm in resolve(norms, [(2, 2)]):
        log_p = _log_probabilities(norm, grid, error, prior)
        if np.isnan(log_p).all():
            raise InputError(f"No base rates fit with p = {p}, q = {q} and an error of {error}.")
        best = grid[np.nanargmax(turned @ log_p.T, axis=1)]
        for zoom in range(_ZOOMS):
            near = (best[:, None] + around * _STEP / 3**zoom).clip(_EDGE, 1 - _EDGE)
            fits = np.einsum("ec,enc->en", turned, _log_probabilities(norm, near, error, prior))
            best = near[np.arange(len(near)), np.nanargmax(fits, axis=1)]
        log_p = _log_probabilities(norm, best, error, prior)
        g2, predicted = (
            np.maximum(2 * (saturated - (turned * log_p).sum(1)), 0),
            np.exp(log_p[:, :4]),
        )
        found = (
            *best.T,
            g2,
            chdtrc(4 - free.sum(), g2),
            people.astype(int),
            np.abs(observed - predicted).max(1),
        )
        parameters += [(c, norm.name, *x) for c, *x in zip(cohorts.labels, *found, strict=True)]
        rates += [
            (cohorts.labels[e], norm.name, CARDS[card], observed[e, card], predicted[e, card])
            for e, card in np.ndindex(observed.shape)
        ]
    return BaseRates(
        pd.DataFrame(parameters, columns=PARAMETERS), pd.DataFrame(rates, columns=RATES)
    )


def _rates(responses: Responses, cohorts: Cohorts) -> tuple[Floats, Floats]:
    """The people (E,) in each condition, and the share (E, 4) of them who turn each card."""
    offer, *others = responses.offers
    if others or sorted(offer.questions) != sorted(CARDS):
        raise InputError(f"`fit` needs responses to one model, with the cards {', '.join(CARDS)}.")
    values = offer.given[:, [offer.questions.index(card) for card in CARDS]]
    if responses.kind.single or values.min() < 0 or values.max() > 1:
        raise InputError("`fit` needs selections, or the rates of selection from 0 to 1.")
    own = cohorts.mean(values[responses.trials["given"]])
    people, rates, _ = means_by(cohorts.condition, own, cohorts.counts)
    return people[:, 0].astype(float), rates.clip(0, 1)


def _points(ps: ArrayLike, qs: ArrayLike) -> Floats:
    return np.stack(np.meshgrid(ps, qs), axis=-1).reshape(-1, 2)


def _log_probabilities(norm: Norm, points: Floats, error: float, prior: float) -> Floats:
    """ln P (..., 8) of turning each card, then leaving it. NaN at impossible `points` (..., 2)."""
    likelihood = card_likelihoods(points[..., 0], points[..., 1], error)
    possible = (likelihood >= 0).all((-3, -2, -1))
    values = np.maximum(merit(yes_or_no(prior), likelihood[possible], [norm])[0], 0)
    values = np.where(np.isinf(values).any(1, keepdims=True), np.isinf(values), values)
    values[values.sum(1) == 0] = 1
    logit = np.full((*possible.shape, 4), np.nan)
    logit[possible] = _SLOPE * values / values.sum(1, keepdims=True) - _OFFSET
    return np.concatenate([log_expit(logit), log_expit(-logit)], axis=-1)
