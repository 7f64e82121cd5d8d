"""The report on sequences of questions."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from vuma.display import percent
from vuma.figures.names import words
from vuma.report.run import Run
from vuma.report.sections.section import Picture, StageReport, StudyReport
from vuma.report.tables import (
    Column,
    ReportTable,
    filled,
    named,
    setting_columns,
    setting_text,
    varying,
)
from vuma.report.wording import listed, uncapital

_SETTINGS = ("budget", "confidence", "hypotheses", "questions", "sparsity", "priors")
_COLUMNS = {  # header, factor and decimals
    "expected_cost": ("Expected cost", 1, 3),
    "expected_questions": ("Expected questions", 1, 3),
    "worst_case_questions": ("Most questions", 1, 0),
    "accuracy": ("Right guess (%)", 100, 1),
    "information": ("Information (bits)", 1, 3),
    "payoff": ("Expected payoff", 1, 3),
    "reached": ("Confidence reached (%)", 100, 1),
    "share_short": ("Spaces short (%)", 100, 0),
    "mean_excess": ("Mean excess", 1, 3),
    "mean_excess_se": ("SE", 1, 3),
    "max_excess": ("Largest excess", 1, 3),
    "share_proved": ("Optimum proved (%)", 100, 0),
}


def section(run: Run) -> StageReport:
    studies = [_study(run, name) for name in run.config["plans"]]
    return StageReport(
        "plans",
        "Plans",
        "What is lost by looking only one question ahead?",
        "A greedy plan asks the question that its norm finds most useful, given the answers so "
        "far. Its ties go to the cheapest question, and then to the first in the file. Branch and "
        "bound finds the optimal plan. If it runs out of nodes, its plan is only the best found.",
        studies,
    )


def _study(run: Run, name: str) -> StudyReport:
    source = f"plans/{name}/summary"
    summary = run.table(source)
    swept = varying(summary, _SETTINGS)
    goals = [rows for _, rows in summary.groupby(swept, sort=False, dropna=False)] if swept else []
    if "share_short" in summary:
        finding = _shortfall(summary)
    elif goals:
        finding = (
            f"At the last of {len(goals)} settings ({setting_text(goals[-1].iloc[0], swept)}), "
        )
        finding += uncapital(_comparison(goals[-1]))
    else:
        finding = _comparison(summary)
    last = (goals or [summary])[-1].iloc[0]
    if last.get("reached", 1) < 1 - 1e-9:
        finding += (
            f" The best plan reaches the confidence of {percent(last['confidence'])} in only "
            f"{percent(last['reached'])} of cases, and otherwise runs out of questions."
        )
    if "expected_cost" in summary and not _priced(summary):
        summary = summary.drop(columns="expected_cost")
    columns = filled(
        *setting_columns(summary, swept),
        named("Planner", summary["planner"]),
        *(Column(h, summary[c] * by, d) for c, (h, by, d) in _COLUMNS.items() if c in summary),
        *(
            Column(words(c).capitalize(), summary[c])
            for c in ("first_question", "proved")
            if c in summary
        ),
    )
    trees = [f"_{number + 1}" for number in range(len(goals))] or [""]
    shows = "Tree diagrams of the question that each plan asks after each answer"
    figures = [
        Picture(f"plans_{name}_summary", "Charts of each greedy plan beside the best", [source]),
        *(Picture(f"plans_{name}_trees{end}", shows, [f"plans/{name}/trees"]) for end in trees),
    ]
    return StudyReport(
        run.label("plans", name),
        finding,
        [ReportTable("summary", "The plans", source, columns)],
        figures,
    )


def _priced(summary: pd.DataFrame) -> bool:
    costs = summary.get("expected_cost", summary["expected_questions"])
    return not np.allclose(costs, summary["expected_questions"])


def _greedy(summary: pd.DataFrame) -> pd.DataFrame:
    return summary[~summary["planner"].isin(["optimal", "optimal_information", "optimal_payoff"])]


def _comparison(summary: pd.DataFrame) -> str:
    """The optimum beside the best greedy plan, for one goal."""
    paid = summary["planner"].eq("optimal_payoff").any()
    optimal = summary[summary["planner"] == ("optimal_payoff" if paid else "optimal")].iloc[0]
    greedy = _greedy(summary)
    show: Callable[[float], str] = "{:.2f}".format
    if paid:
        column, phrase, show = "payoff", "earns {} on average", "{:.4g}".format
    elif _priced(summary):
        column, phrase = "expected_cost", "costs {} on average"
    elif "confidence" in summary and pd.isna(optimal["confidence"]):
        column, phrase, show = "accuracy", "guesses right {} of the time", "{:.1%}".format
    else:
        column, phrase = "expected_questions", "asks {} questions on average"
    plan = "The optimal plan" if optimal["proved"] else "The best plan found (not proved optimal)"
    text = f"{plan} {phrase.format(show(optimal[column]))}"
    if greedy.empty:
        return f"{text}."
    gaps = (greedy[column] - optimal[column]).abs().round(9)
    nearest = greedy[gaps == gaps.min()]
    norms = (
        "every norm" if 1 < len(nearest) == len(greedy) else listed(map(words, nearest["planner"]))
    )
    if not gaps.min():
        return f"{text}, and so does the greedy plan of {norms}."
    return f"{text}, against {show(nearest[column].iloc[0])} for the best greedy plan ({norms})."


def _shortfall(summary: pd.DataFrame) -> str:
    means = _greedy(summary).groupby("planner", sort=False)[["share_short", "mean_excess"]].mean()
    if means.empty:
        return "No norm can score these spaces."
    best = means.iloc[means["mean_excess"].argmin()]
    norms = listed(map(words, means.index[np.flatnonzero(np.isclose(means, best).all(axis=1))]))
    optimum = "the optimum" if summary["share_proved"].min() == 1 else "the best plan found"
    return (
        f"The best greedy plan ({norms}) falls short of {optimum} in "
        f"{percent(best['share_short'])} of the random spaces. Averaged over all of them, it asks "
        f"{best['mean_excess']:.2g} more questions."
    )
