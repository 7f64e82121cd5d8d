"""The report on random environments."""

from vuma.display import counted, percent
from vuma.figures.names import words
from vuma.report.run import Run
from vuma.report.sections.section import Picture, StageReport, StudyReport
from vuma.report.tables import Column, ReportTable, named, setting_columns, setting_text, varying


def section(run: Run) -> StageReport:
    studies = [_study(run, name) for name in run.config["environments"]]
    return StageReport(
        "environments",
        "Random environments",
        "How often do the norms disagree?",
        "Each trial draws two hypotheses and some yes/no features, with uniformly random "
        "probabilities. Two norms disagree when they order a pair of questions oppositely. A tie "
        "is neither agreement nor disagreement. Standard errors (SE) are over trials.",
        studies,
    )


def _study(run: Run, name: str) -> StudyReport:
    trials_file, pairs_file = (
        f"environments/{name}/{t}" for t in ("any_disagreement", "agreement")
    )
    trials, pairs = run.table(trials_file), run.table(pairs_file)
    swept = varying(trials, ("prior", "likelihood", "questions"))
    least, most = (trials.iloc[i] for i in (trials["share"].argmin(), trials["share"].argmax()))
    among = counted(most["trials"], "random environment")
    if not most["share"]:
        finding = f"No two norms disagree in {among}."
    elif swept:
        low, high = (f"with {setting_text(row, swept)}" for row in (least, most))
        finding = (
            f"Some norms disagree on which of two questions is better in {percent(least['share'])} "
            f"of {among} {low}, and in {percent(most['share'])} {high}."
        )
    else:
        pair = pairs.iloc[pairs["disagree"].argmax()]
        finding = (
            f"Some norms disagree in {percent(most['share'])} of {among}. No two disagree on "
            f"more pairs of questions than {words(pair['norm_a'])} and {words(pair['norm_b'])} "
            f"({percent(pair['disagree'])})."
        )
    by_trial = [
        *setting_columns(trials, swept or ["questions"]),
        Column("Any (%)", trials["share"] * 100, 2),
        Column("SE", trials["share_se"] * 100, 2),
        Column("With an extreme probability (%)", trials["with_extreme"] * 100, 2),
        Column("Without (%)", trials["without_extreme"] * 100, 2),
    ]
    by_pair = [
        *setting_columns(pairs, swept),
        named("Norm", pairs["norm_a"]),
        named("Other norm", pairs["norm_b"]),
        Column("Agree (%)", pairs["agree"] * 100, 2),
        Column("Tie (%)", pairs["tie"] * 100, 2),
        Column("Disagree (%)", pairs["disagree"] * 100, 2),
        Column("SE", pairs["disagree_se"] * 100, 2),
    ]
    tables = [
        ReportTable("trials", "Trials with a disagreement", trials_file, by_trial),
        ReportTable(
            "pairs", "Pairs of questions, by pair of norms", pairs_file, by_pair, folded=True
        ),
    ]
    figures = [
        Picture(
            f"environments_{name}_sweep",
            "Chart of the share of environments with a disagreement, as the settings vary",
            [trials_file],
        ),
        Picture(
            f"environments_{name}_pairs",
            "Chart of how often each pair of norms disagrees or ties",
            [pairs_file],
        ),
    ]
    return StudyReport(run.label("environments", name), finding, tables, figures)
