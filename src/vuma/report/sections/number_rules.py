"""The report on the number rules that people listed."""

from vuma.display import counted, percent
from vuma.report.run import Run
from vuma.report.sections.section import Picture, StageReport, StudyReport
from vuma.report.tables import Column, ReportTable, filled

_SCOPES = {"shared": "Shared rules", "all": "All rules"}


def section(run: Run) -> StageReport:
    studies = [_study(run, name) for name in run.config["number_rules"]]
    return StageReport(
        "number_rules",
        "Number rules",
        "Are the rules that people think of sparse?",
        "People listed rules that numbers might follow, such as “even”. The numbers that fit each "
        "are counted from its definition. A class such as multiples of X weights its members by "
        "1/rank. A rule that rests on private knowledge has no sparsity. Shared rules are those "
        "that several people listed.",
        studies,
    )


def _study(run: Run, name: str) -> StudyReport:
    rules_file, summary_file = (f"number_rules/{name}/{t}" for t in ("rules", "summary"))
    rules, summary = run.table(rules_file), run.table(summary_file)
    whole = summary[summary["scope"] == "all"].iloc[0]
    finding = f"The file lists {counted(whole['rules'], 'number rule')}"
    if whole["computable"]:
        finding += (
            f". Of the {whole['computable']:,} with a sparsity, {percent(whole['share_sparse'])} "
            f"are at or below {whole['threshold']:g}, and the mean is {whole['mean']:.2f}."
        )
    else:
        finding += ", and none has a sparsity that can be computed."
    by_rule = filled(
        Column("Rule", rules["rule"]),
        Column("People", rules["count"], 0),
        Column("Sparsity", rules["sparsity"], 4),
    )
    means = filled(
        Column("Scope", summary["scope"].map(_SCOPES)),
        Column("Rules", summary["rules"], 0),
        Column("Computable", summary["computable"], 0),
        Column("Sparse (%)", summary["share_sparse"] * 100, 0),
        Column("Mean", summary["mean"], 4),
        Column("Weighted by count", summary["count_weighted_mean"], 4),
        Column("Weighted inversely", summary["inverse_count_weighted_mean"], 4),
    )
    tables = [
        ReportTable("summary", "Mean sparsity", summary_file, means),
        ReportTable("rules", "Each rule's sparsity", rules_file, by_rule, folded=True),
    ]
    shows = "Bar chart of the share of numbers that fit each rule"
    figure = Picture(f"number_rules_{name}", shows, [rules_file])
    return StudyReport(run.label("number_rules", name), finding, tables, [figure])
