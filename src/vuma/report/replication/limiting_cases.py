"""Measures of limiting cases: Simulation 2 and Tables B1 to B6 of Nelson (2005).

An `environment` is a prior and the four feature probabilities. The first norm prefers Hula.
"""

import math
from functools import lru_cache

import numpy as np
import pandas as pd

from vuma.figures.names import words
from vuma.files.arrays import read_arrays
from vuma.norms.names import NELSON
from vuma.report.replication.measure import Measured, PaperStudy, margin, missing, numbers
from vuma.report.run import Run
from vuma.studies.limiting_cases import preferences
from vuma.studies.preference import Scales, disagreement_strength, scales_of

PRIORS = np.arange(100, 200) / 200  # the paper's


def preference(study: PaperStudy, norm: str, environment: str) -> Measured:
    return Measured(*_preference(study, norm, environment))


def dstr(study: PaperStudy, a: str, b: str, environment: str) -> Measured:
    return Measured(*_dstr(study, a, b, environment))


def optimum(study: PaperStudy, a: str, b: str, prior: str) -> float:
    cases = _cases(study, a, b)
    if float(prior) not in cases.index:
        raise missing(f"the prior {prior}")
    return float(cases["dstr"][float(prior)])


def is_limiting(study: PaperStudy, a: str, b: str, environment: str) -> Measured:
    """Whether the printed environment is as strong as the run's own, on the run's scale."""
    printed, error = _dstr(study, a, b, environment)
    found = optimum(study, a, b, environment.split()[0])
    return Measured(
        abs(found - printed) <= 0.005 + margin(error),
        note=f"On this run's scale its DStr is {printed:.2f}, and the optimum is {found:.2f}.",
    )


def sides(study: PaperStudy, a: str, b: str, other: str) -> float:
    """The share of priors at which `other` prefers the question that `a` prefers."""
    return float(_sides(study, a, b, other).mean())


def last_sides(study: PaperStudy, a: str, b: str, other: str) -> float:
    agrees = _sides(study, a, b, other)
    return float(agrees.index[agrees.to_numpy()].max())


def certain(study: PaperStudy, a: str, b: str) -> float:
    """The share of priors at which `a`'s feature has probability 0 or 1 under the likelier one."""
    cases = _at_every_prior(study, a, b).drop(index=0.5)
    feature = cases["a_given_first" if cases["norm_a"].iloc[0] == a else "b_given_first"]
    return float(feature.isin([0, 1]).mean())


def dstr_gap(study: PaperStudy, norm: str, a: str, b: str) -> float:
    first, second = (_at_every_prior(study, norm, rival)["dstr"] for rival in (a, b))
    return float((first - second).abs().max())


def _cases(study: PaperStudy, a: str, b: str) -> pd.DataFrame:
    table = study.table("cases")
    cases = table[table["norm_a"].isin([a, b]) & table["norm_b"].isin([a, b])]
    if cases.empty:
        raise missing(f"{words(a)} or {words(b)}")
    return cases.set_index("prior")


def _at_every_prior(study: PaperStudy, a: str, b: str) -> pd.DataFrame:
    cases = _cases(study, a, b)
    if not np.isin(PRIORS, cases.index).all():
        raise missing("some of the paper's 100 priors")
    return cases.reindex(PRIORS)


def _sides(study: PaperStudy, a: str, b: str, other: str) -> "pd.Series[bool]":
    cases = _at_every_prior(study, a, b)
    if f"{other}_preference" not in cases:
        raise missing(other)
    cases = cases[cases["dstr"] > 0]
    return cases[f"{other}_preference"] * cases[f"{a}_preference"] > 0


def _preference(study: PaperStudy, norm: str, environment: str) -> tuple[float, float]:
    """A signed percentile on the run's scale, and its binomial standard error."""
    scales = {n: scale for n, scale in _scales(study.run).items() if n.name == norm}
    prior, *features = numbers(environment)
    value = float(preferences(scales, np.array([prior]), np.array(features))[0, 0])
    trials = len(next(iter(scales.values())).differences)
    # Never 0, since a sample cannot place a percentile more finely than by one trial.
    return value, math.sqrt(abs(value) * (100 - abs(value)) / trials + (100 / trials) ** 2)


def _dstr(study: PaperStudy, a: str, b: str, environment: str) -> tuple[float, float]:
    (x, x_error), (y, y_error) = (_preference(study, norm, environment) for norm in (a, b))
    value = float(disagreement_strength(np.array(x), np.array(y)))
    return value, value and value / 2 * math.hypot(x_error / x, y_error / y)


@lru_cache(1)
def _scales(run: Run) -> Scales:
    return scales_of(NELSON, *read_arrays(run.results["limiting_cases/reference_sample.npy"]))
