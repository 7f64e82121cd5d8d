"""The report on people's responses. It shows totals, and never a person's id."""

from typing import Any

import pandas as pd

from vuma.figures.names import capital, words
from vuma.report.run import Run
from vuma.report.sections.reading import reading
from vuma.report.sections.section import FEW, Section, StudyReport
from vuma.report.tables import Column, Table, filled, named, setting_columns, varying
from vuma.report.wording import counted, listed, percent


def section(run: Run) -> Section:
    studies = [_study(run, name) for name in run.config["participants"]]
    fitted = [study for study in studies if not _summary(run, study.name)["averaged"]]
    return Section(
        "participants",
        "Participants",
        "Which norm do people follow?",
        "Responses are compared with each norm's order of the questions, by exact matches and by "
        "Spearman's correlation. Each p is exact, two-sided and multiplied by the number of groups "
        "of norms. A noisy-choice model, with a random responder as its baseline, estimates the "
        "share of people who follow each group. A group leads when the protected probability that "
        "its share is the largest (exceedance) passes 0.95. Norms that the design cannot tell "
        "apart form one group and repeat its share.",
        studies,
        (fitted or studies)[:FEW],
    )


def _summary(run: Run, name: str) -> "pd.Series[Any]":
    return run.table(f"participants/{name}/summary").iloc[0]


def _study(run: Run, name: str) -> StudyReport:
    folder, summary = f"participants/{name}", _summary(run, name)
    norms = run.table(f"{folder}/norms")
    if summary["averaged"]:
        findings, tables = [_closest(norms)], [_norm_table(folder, norms, "Correlations")]
    else:
        findings = [_leader(summary, run.table(f"{folder}/groups"))]
        title = f"{counted(norms['responses'].max(), 'response')} against each norm"
        matches = [
            Column("Exact matches", norms["exact_matches"], 0),
            Column("By chance", norms["chance_mean"], 1),
            Column("p", norms["p_value"], 3, tiny=True),
        ]
        tables = [
            _norm_table(folder, norms, title, *matches),
            _share_table(folder, run.table(f"{folder}/groups")),
            _pattern_table(folder, run.table(f"{folder}/patterns")),
        ]
    if summary["unreported"]:
        findings.append(
            f"The shares leave out {counted(summary['unreported'], 'person', 'people')} whose "
            "responses are unreported."
        )
    sentences, read = reading(run, folder)
    findings, tables = findings + sentences, tables + read
    figures = [f"participants_{name}_{kind}" for kind in ("norms", "sharma_mittal")]
    return StudyReport(name, " ".join(findings), tables, figures)


def _group(group: str) -> str:
    return "random responding" if group == "random" else words(group).replace(" / ", " or ")


def _leader(summary: "pd.Series[Any]", groups: pd.DataFrame) -> str:
    top = groups.iloc[groups["share"].argmax()]
    people = counted(summary["people"] - summary["unreported"], "person", "people")
    if (leads := groups["group"] == summary["leading_group"]).any():
        top = groups[leads].iloc[0]
    share = (
        f"{percent(top['share'])} of {people} "
        f"(95% interval {top['share_low']:.0%} to {top['share_high']:.0%})"
    )
    if not leads.any():
        return f"No norm wins. The largest estimated share, {share}, is for {_group(top['group'])}."
    alike = ", which this design cannot tell apart" * bool(top["norms"] > 1)
    return f"The largest share, an estimated {share}, follows {_group(top['group'])}{alike}."


def _closest(norms: pd.DataFrame) -> str:
    column, name = "mean_pearson", "Pearson's r"
    if norms[column].isna().all():
        column, name = "mean_spearman", "Spearman's rho"
    r = norms[column].round(9)
    return (
        f"The mean responses correlate best with {listed(map(words, norms['norm'][r == r.max()]))} "
        f"({name} = {r.max():.2f}). They are means over people, so nothing is tested."
    )


def _norm_table(folder: str, norms: pd.DataFrame, title: str, *matches: Column) -> Table:
    columns = filled(
        named("Norm", norms["norm"]),
        *matches,
        Column("Mean Spearman", norms["mean_spearman"], 2),
        Column("Mean Pearson", norms["mean_pearson"], 2),
    )
    return Table("norms", title, f"{folder}/norms", columns)


def _share_table(folder: str, groups: pd.DataFrame) -> Table:
    columns = [
        Column("Group", [capital(_group(group)) for group in groups["group"]]),
        Column("Share (%)", groups["share"] * 100, 1),
        Column("From (%)", groups["share_low"] * 100, 1),
        Column("To (%)", groups["share_high"] * 100, 1),
        Column("Protected exceedance", groups["protected_exceedance"], 3),
    ]
    return Table("shares", "Shares of people, with 95% intervals", f"{folder}/groups", columns)


def _pattern_table(folder: str, patterns: pd.DataFrame) -> Table:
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
    return Table("patterns", title, f"{folder}/patterns", columns, folded=True)
