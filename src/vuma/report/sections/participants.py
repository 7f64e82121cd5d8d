"""The report on people's responses. It shows totals, and never a person's id."""

from typing import Any

import pandas as pd

from vuma.behaviour.verdict import DECISIVE
from vuma.figures.names import capital, words
from vuma.report.run import Run
from vuma.report.sections.base_rates import base_rates
from vuma.report.sections.conditions import conditions
from vuma.report.sections.games import games
from vuma.report.sections.reading import reading
from vuma.report.sections.section import FEW, Section, StudyReport
from vuma.report.sections.verdict import group_words, verdict
from vuma.report.tables import Column, Table, filled, named, setting_columns, varying
from vuma.report.wording import counted, listed


def section(run: Run) -> Section:
    studies = [_study(run, name) for name in run.config["participants"]]
    fitted = [study for study in studies if not _summary(run, study.name)["averaged"]]
    return Section(
        "participants",
        "Participants",
        "Which norm do people follow?",
        "Responses are compared with each norm's order of the questions, by exact matches and by "
        "Spearman's correlation. People, not trials, are the unit of every test, and each p is "
        "two-sided and multiplied by the number of distinct predictions. A model of noisy "
        "responding, with a random responder as its baseline, estimates the share of people who "
        "follow each norm. Norms that the design cannot tell apart form one group. A group leads "
        "only if the protected probability that its share is the largest (exceedance) passes "
        f"{DECISIVE}, under each noise model that the data leave open, and the fitted population "
        "reproduces the responses.",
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
        findings = verdict(run, folder)
        title = f"{counted(norms['responses'].max(), 'response')} against each norm"
        matches = [
            Column("Exact matches", norms["exact_matches"], 0),
            Column("By chance", norms["chance_mean"], 1),
            Column("p", norms["p_value"], 3, tiny=True),
        ]
        tables = [
            _norm_table(folder, norms, title, *matches),
            *(_fitted_tables(run, folder, norms) if len(run.table(f"{folder}/fit")) else ()),
            _pattern_table(folder, run.table(f"{folder}/patterns")),
        ]
    if summary["unreported"]:
        findings.append(
            f"The shares leave out {counted(summary['unreported'], 'person', 'people')} whose "
            "responses are unreported."
        )
    sentences, more = base_rates(run, folder)
    if sentences:
        rest = ["The rest is at the model's own base rates.", *findings]
        findings, tables = sentences + ([] if summary["averaged"] else rest), more + tables
    for part in (conditions, games, reading):
        sentences, more = part(run, folder)
        findings, tables = findings + sentences, tables + more
    kinds = ("norms", "fit", "conditions", "steps", "rates", "sharma_mittal")
    figures = [f"participants_{name}_{kind}" for kind in kinds]
    return StudyReport(name, " ".join(findings), tables, figures)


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


def _fitted_tables(run: Run, folder: str, norms: pd.DataFrame) -> list[Table]:
    groups, noise = run.table(f"{folder}/groups"), run.table(f"{folder}/noise_models")
    shares = [
        Column("Group", [capital(group_words(group, norms)) for group in groups["group"]]),
        Column("Share (%)", groups["share"] * 100, 1),
        Column("From (%)", groups["share_low"] * 100, 1),
        Column("To (%)", groups["share_high"] * 100, 1),
        Column("Protected exceedance", groups["protected_exceedance"], 3),
    ]
    models = [
        named("Noise model", noise["noise_model"]),
        Column("Weight", noise["weight"], 2),
        Column("Largest share", [capital(group_words(g, norms)) for g in noise["largest_group"]]),
        Column("Protected exceedance", noise["protected_exceedance"], 3),
        Column("Noise", noise["noise"], 2),
        Column("R-hat", noise["r_hat"], 3),
        Column("Effective size", noise["effective_size"], 0),
    ]
    title = "The fit under each noise model"
    return [
        Table("shares", "Shares of people, with 95% intervals", f"{folder}/groups", shares),
        Table("noise", title, f"{folder}/noise_models", models, folded=True),
    ]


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
