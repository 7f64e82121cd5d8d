"""The report on twenty-questions games."""

import pandas as pd

from vuma.display import counted
from vuma.figures.names import capital, words
from vuma.report.run import Run
from vuma.report.sections.section import Picture, StageReport, StudyReport
from vuma.report.tables import Column, ReportTable, named, setting_columns, setting_text, varying
from vuma.report.wording import listed, uncapital
from vuma.studies.intervals import Z95

_SETTINGS = ("hypotheses", "available_queries", "sparsity", "explicit", "skip_useless")
_RIVALS = {
    "negative_test": "the negative test",
    "limited_bisection": "limited bisection",
    "optimal": "the optimal strategy",
}
_SPELT_OUT = 2  # settings, each of which then gets a sentence


def section(run: Run) -> StageReport:
    studies = [_study(run, name) for name in run.config["sparse"]]
    return StageReport(
        "sparse",
        "Sparse spaces",
        "When is it best to ask for a yes?",
        "A simulated learner holds a few of the rules that are still possible, and asks yes/no "
        "queries until none separates the rest, as in Perfors and Navarro (2009). Every strategy "
        "for choosing the queries plays the same games. A space is a table of rules by queries, "
        "and a shuffled copy has its sparsity without its correlations.",
        studies,
    )


def _study(run: Run, name: str) -> StudyReport:
    source, copy = f"sparse/{name}/summary", f"sparse/{name}/shuffled/summary"
    summary = run.table(source)
    swept = varying(summary, _SETTINGS)
    findings = [_finding(summary, swept)]
    tables = [_table("queries", "Mean queries per game", source, summary, swept)]
    if f"{copy}.csv" in run.results:
        shuffled = run.table(copy)
        findings.append(
            f"The space's sparsity is {summary['sparsity'].iloc[0]:.2f}. On a shuffled copy, "
            + (uncapital(_finding(shuffled, swept)) if swept else f"the {_means(shuffled)}.")
        )
        tables.append(_table("shuffled", "The same on the shuffled copy", copy, shuffled, swept))
    if len(alike := run.table(f"sparse/{name}/inseparable")):
        groups = counted(alike["group"].nunique(), "group")
        findings.append(f"No query separates the rows within {groups} ({len(alike):,} rows).")
        members = alike.groupby("group")["hypothesis"].agg(lambda names: listed(names, 12))
        columns = [Column("Group", members.index, 0), Column("Rows", members)]
        title = "Rows that no query separates"
        tables.append(
            ReportTable("inseparable", title, f"sparse/{name}/inseparable", columns, True)
        )
    figures = [
        Picture(
            f"sparse_{name}_curves",
            "Line charts of the rules that remain after each query, a line for each strategy",
            [f"sparse/{name}/curves", f"sparse/{name}/shuffled/curves"],
        ),
        Picture(
            f"sparse_{name}_sweep",
            "Charts of the queries that each strategy needs as the settings vary",
            [source, copy],
        ),
    ]
    return StudyReport(run.label("sparse", name), " ".join(findings), tables, figures)


def _finding(summary: pd.DataFrame, swept: list[str]) -> str:
    if not swept:
        return f"To find a secret rule in simulated games, the {_means(summary)}."
    settings = [part for _, part in summary.groupby(swept, sort=False)]
    if len(settings) <= _SPELT_OUT:
        return " ".join(
            f"With {setting_text(s.iloc[0], swept)}, the {_means(s)}." for s in settings
        )
    records = []
    for rival in ("negative_test", "limited_bisection"):
        rows = summary[summary["strategy"] == rival]
        extra, margin = rows["extra_queries"], Z95 * rows["extra_queries_se"]
        records.append(
            f"beats {_RIVALS[rival]} in {(extra > margin).sum()} "
            f"and loses to it in {(extra < -margin).sum()}"
        )
    record = ". It clearly ".join(records)
    return f"Among {len(settings)} settings, the positive test clearly {record}."


def _means(summary: pd.DataFrame) -> str:
    means = dict(zip(summary["strategy"], summary["mean_queries"], strict=True))
    rivals = listed(f"{means[rival]:.1f} for {text}" for rival, text in _RIVALS.items())
    return f"positive test takes {means['positive_test']:.1f} queries on average, against {rivals}"


def _table(
    name: str, title: str, source: str, summary: pd.DataFrame, swept: list[str]
) -> ReportTable:
    if swept:
        strategies = summary.groupby("strategy", sort=False)
        columns = [
            *setting_columns(strategies.get_group("positive_test"), swept),
            *(Column(capital(words(str(s))), rows["mean_queries"], 2) for s, rows in strategies),
        ]
    else:
        columns = [
            named("Strategy", summary["strategy"]),
            Column("Queries", summary["mean_queries"], 2),
            Column("SE", summary["mean_queries_se"], 3),
            Column("Beyond the positive test", summary["extra_queries"], 2),
            Column("Paired SE", summary["extra_queries_se"], 3),
        ]
    return ReportTable(
        name, f"{title} ({counted(summary['games'].iloc[0], 'game')})", source, columns
    )
