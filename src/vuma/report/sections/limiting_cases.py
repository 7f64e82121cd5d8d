"""The report on limiting cases."""

import re
from typing import Any

import numpy as np
import pandas as pd

from vuma.figures.names import capital, words
from vuma.report.run import Run
from vuma.report.sections.section import Picture, StageReport, StudyReport
from vuma.report.tables import Column, ReportTable, named

_SOURCE = "limiting_cases/cases"
_PRINTED_PRIORS = (0.5, 0.6, 0.7, 0.8, 0.9, 0.995)  # the rows of Nelson's Tables B1 to B6


def section(run: Run) -> StageReport:
    pairs = run.table(_SOURCE).groupby(["norm_a", "norm_b"], sort=False)
    peaks = run.table(_SOURCE).loc[pairs["dstr"].idxmax()]
    strongest, mildest = (peaks.iloc[i] for i in (peaks["dstr"].argmax(), peaks["dstr"].argmin()))
    finding = (
        f"The strongest disagreement found is {strongest['dstr']:.1f} out of 100, "
        f"{_pair(strongest)}."
    )
    if mildest["dstr"] < strongest["dstr"]:
        finding += f" The mildest, {_pair(mildest)}, peaks at {mildest['dstr']:.1f}."
    columns = [named("Prefers a", peaks["norm_a"]), named("Prefers b", peaks["norm_b"])]
    tables = [
        ReportTable("peaks", "Each pair's strongest disagreement", _SOURCE, columns + _case(peaks)),
        *(_by_prior(str(a), str(b), cases) for (a, b), cases in pairs),
    ]
    shows = "Line chart of the strongest disagreement at each prior, for each pair of norms"
    figure = Picture("limiting_cases", shows, [_SOURCE])
    study = StudyReport(run.label("limiting_cases", ""), finding, tables, [figure])
    return StageReport(
        "limiting_cases",
        "Limiting cases",
        "How strongly can two norms disagree?",
        "A norm's preference between two questions is its difference in usefulness, as a "
        "percentile of such differences in random environments. At each prior, a search finds the "
        "questions a and b with the highest DStr. The tables give their chance of a yes under "
        "the first and the second hypothesis.",
        [study],
    )


def _pair(case: "pd.Series[Any]") -> str:
    return f"between {words(case['norm_a'])} and {words(case['norm_b'])}"


def _case(cases: pd.DataFrame) -> list[Column]:
    features = [(question, given) for question in "ab" for given in ("first", "second")]
    return [
        Column("Prior (%)", cases["prior"] * 100, 1),
        *(Column(f"{q}, {h} (%)", cases[f"{q}_given_{h}"] * 100, 2) for q, h in features),
        Column("DStr", cases["dstr"], 2),
    ]


def _by_prior(a: str, b: str, cases: pd.DataFrame) -> ReportTable:
    """One pair's cases with every norm's preference, at Nelson's priors or as many others."""
    printed = cases["prior"].isin(_PRINTED_PRIORS)
    if printed.sum() == len(_PRINTED_PRIORS):
        cases = cases[printed]
    else:
        spread = np.linspace(0, len(cases) - 1, len(_PRINTED_PRIORS)).round().astype(int)
        cases = cases.iloc[np.unique(spread)]
    preferences = [
        Column(capital(words(column.removesuffix("_preference"))), cases[column], 2)
        for column in cases.columns
        if column.endswith("_preference")
    ]
    name = re.sub(r"[^\w.-]+", "_", f"{a}-{b}")
    title = f"{capital(words(a))} (prefers a) against {words(b)}, with each norm's preference for a"
    return ReportTable(name, title, _SOURCE, _case(cases) + preferences, folded=True)
