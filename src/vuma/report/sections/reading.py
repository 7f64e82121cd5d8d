"""The report on who took part, what was read from a study's files, and what was left out."""

from vuma.display import counted
from vuma.report.run import Run
from vuma.report.sections.account import Account
from vuma.report.tables import Column, ReportTable

_RESPONSES = {
    "rank": ("ranking",),
    "ordering": ("ranking",),
    "rating": ("set of ratings", "sets of ratings"),
}


def reading(run: Run, folder: str, simulated: bool) -> Account:
    """Its `results` are for the researcher to check, and not for a paper."""
    summary = run.table(f"{folder}/summary").iloc[0]
    read = run.table(f"{folder}/reading").astype(str)
    said = dict(zip(read["item"], read["value"], strict=True))
    columns = [Column("Item", read["item"]), Column("Value", read["value"])]
    account = Account(
        results=[f"The responses were read from {said['Responses']}."],
        tables=[ReportTable("reading", "What was read", f"{folder}/reading", columns, True)],
    )
    if "Not used" in said:
        account.finding.append(f"These columns may matter, but were not used: {said['Not used']}.")

    people = counted(summary["people"], "simulated " * simulated + "participant")
    if summary["averaged"]:
        account.methods.append("The data are means over " + "simulated " * simulated + "people.")
    else:
        kind = _RESPONSES.get(summary["response"], [summary["response"]])
        responses = counted(summary["responses"], *kind)
        models = counted(summary["models"], "belief model")
        account.methods.append(f"The data are {responses} of questions in {models}, from {people}.")
    if unreported := summary["unreported"]:
        account.methods.append(f"Of these, {unreported:,} are known only to match no norm.")

    if not summary["excluded_responses"]:
        account.results.append("No response was excluded.")
        return account
    excluded = counted(summary["excluded_responses"], "response was", "responses were")
    lost = counted(summary["excluded_people"], "person", "people")
    entirely = f", which leaves out {lost} entirely" * bool(summary["excluded_people"])
    account.methods.append(f"Besides, {excluded} excluded{entirely}.")
    account.finding.append(f"{excluded} excluded.")
    exclusions = run.table(f"{folder}/exclusions")
    reasons = exclusions["reason"].str.replace(r" \(file \d+\)$", "", regex=True)
    counts = exclusions["people"].groupby(reasons).sum().sort_values(ascending=False, kind="stable")
    columns = [Column("Reason", counts.index), Column("Responses", counts, 0)]
    title = "Excluded responses"
    account.tables.append(ReportTable("exclusions", title, f"{folder}/exclusions", columns))
    return account
