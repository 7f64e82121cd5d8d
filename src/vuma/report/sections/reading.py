"""The report on what was read from a study's files, and what was left out."""

from vuma.report.run import Run
from vuma.report.tables import Column, Table
from vuma.report.wording import counted


def reading(run: Run, folder: str) -> tuple[list[str], list[Table]]:
    """The sentences and tables for the study whose results are in `folder`."""
    summary = run.table(f"{folder}/summary").iloc[0]
    read = run.table(f"{folder}/reading").astype(str)
    said = dict(zip(read["item"], read["value"], strict=True))
    columns = [Column("Item", read["item"]), Column("Value", read["value"])]
    table = Table("reading", "What was read", f"{folder}/reading", columns)
    findings = [f"The responses were read from {said['Responses']}."]
    if "Not used" in said:
        findings.append(f"These columns may matter, but were not used: {said['Not used']}.")
    if not summary["excluded_responses"]:
        return findings + ["No response was excluded."] * (not summary["averaged"]), [table]
    finding = (
        f"{counted(summary['excluded_responses'], 'response was', 'responses were')} excluded, "
        f"which leaves out {counted(summary['excluded_people'], 'person', 'people')} entirely."
    )
    exclusions = run.table(f"{folder}/exclusions")
    reasons = exclusions["reason"].str.replace(r" \(file \d+\)$", "", regex=True)
    counts = exclusions["people"].groupby(reasons).sum().sort_values(ascending=False, kind="stable")
    columns = [Column("Reason", counts.index), Column("Responses", counts, 0)]
    excluded = Table("exclusions", "Excluded responses", f"{folder}/exclusions", columns)
    return [*findings, finding], [table, excluded]
