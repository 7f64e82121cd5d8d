"""The report on how often responses match each norm, and how they correlate with it."""

from typing import Any

import pandas as pd

from vuma.behaviour.groups import RANDOM
from vuma.behaviour.kinds import KINDS
from vuma.display import counted
from vuma.figures.names import capital, words
from vuma.report.run import Run
from vuma.report.sections.account import Account
from vuma.report.tables import Column, ReportTable, chances, filled, named, setting_columns, varying
from vuma.report.wording import listed, stated

_TOLD = 6  # norms in a sentence


def matches(run: Run, folder: str) -> Account:
    summary, norms = run.table(f"{folder}/summary").iloc[0], run.table(f"{folder}/norms")
    compared = f"The norms compared were {listed(map(words, norms['norm']), 20)}."
    if summary["averaged"]:
        asked = run.table(f"{folder}/questions").drop_duplicates(["model", "question"])
        return _of_means(folder, norms, len(asked), compared)
    title = f"{counted(norms['responses'].max(), 'response')} against each norm"
    exact = [
        Column("Exact matches", norms["exact_matches"], 0),
        Column("By chance", norms["chance_mean"], 1),
        chances("p", norms["p_value"]),
    ]
    methods = [
        compared,
        KINDS[summary["response"]].match,
        "Matches were tested against chance with people as the unit, two-sided, and each p was "
        "multiplied by the number of distinct predictions.",
    ]
    tables = [
        _norm_table(folder, norms, title, *exact),
        _pattern_table(folder, run.table(f"{folder}/patterns")),
    ]
    return Account([], _counts(norms), methods, tables)


def _counts(norms: pd.DataFrame) -> list[str]:
    """Norms of one group predict the same, and are told together."""
    tested = norms[(norms["group"] != RANDOM) & norms["p_value"].notna()]
    tested = tested.sort_values("exact_matches", ascending=False, kind="stable")
    alike = list(tested.groupby(["group", "exact_matches", "chance_mean"], sort=False))
    if not alike:
        return []

    def count(row: "pd.Series[Any]", names: str) -> str:
        return (
            f"{row['exact_matches']:,.0f} matched {names} ({row['chance_mean']:,.1f} by chance, "
            f"{stated('p', row['p_value'])})"
        )

    said = (count(r.iloc[0], listed(map(words, r["norm"]), 3)) for _, r in alike[:_TOLD])
    return [f"Of {counted(norms['responses'].max(), 'response')}, {'; '.join(said)}."]


def _of_means(folder: str, norms: pd.DataFrame, questions: int, compared: str) -> Account:
    column, name = "mean_pearson", "Pearson's r"
    if norms[column].isna().all():
        column, name = "mean_spearman", "Spearman's rho"
    r = norms[column].round(2)
    closest = (
        f"The mean responses to {counted(questions, 'question')} correlate best with "
        f"{listed(map(words, norms['norm'][r == r.max()]))} ({name} = {r.max():.2f})."
    )
    if r.isna().any():
        closest += f" {name} is undefined for {listed(map(words, norms['norm'][r.isna()]))}."
    untested = "They are means over people, so no norm can be said to lead."
    others = r[r < r.max()].sort_values(ascending=False, kind="stable")
    rest = listed(f"{r[row]:.2f} for {words(norms['norm'][row])}" for row in others.index)
    method = (
        "Each question's mean response was correlated with its usefulness under each norm. "
        "Pearson's r is undefined for a norm with an infinite value."
    )
    return Account(
        [closest, untested],
        [closest, *[f"The correlation is {rest}."] * bool(rest), untested],
        [compared, method],
        [_norm_table(folder, norms, "Correlations")],
    )


def _norm_table(folder: str, norms: pd.DataFrame, title: str, *exact: Column) -> ReportTable:
    columns = filled(
        named("Norm", norms["norm"]),
        *exact,
        Column("Mean Spearman", norms["mean_spearman"], 2),
        Column("Mean Pearson", norms["mean_pearson"], 2),
    )
    return ReportTable("norms", title, f"{folder}/norms", columns)


def _pattern_table(folder: str, patterns: pd.DataFrame) -> ReportTable:
    columns = [
        *setting_columns(patterns, varying(patterns, ["model"])),
        Column("Pattern", patterns["pattern"]),
        Column("Responses", patterns["responses"], 0),
        Column("Share (%)", patterns["share"] * 100, 0),
        *(
            Column(capital(words(column.removeprefix("spearman_"))), patterns[column], 2)
            for column in patterns.columns
            if column.startswith("spearman_")
        ),
    ]
    title = "Patterns of response, and their Spearman correlation with each norm"
    return ReportTable("patterns", title, f"{folder}/patterns", columns, folded=True)
