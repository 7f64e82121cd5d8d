"""The report on how useful people's questions were, and on the length of their games."""

import pandas as pd

from vuma.display import counted, percent
from vuma.figures.names import words
from vuma.report.run import Run
from vuma.report.sections.account import Account
from vuma.report.tables import Column, ReportTable, filled, named
from vuma.report.wording import listed


def games(run: Run, folder: str) -> Account:
    summary, rows = run.table(f"{folder}/summary").iloc[0], run.table(f"{folder}/efficiency")
    compared = any(len(run.table(f"{folder}/{table}")) for table in ("contrasts", "slopes"))
    if summary["averaged"] or not (summary["response"] == "choice" or compared):
        return Account()
    columns = [
        Column("Condition", rows["condition"]),
        named("Norm", rows["norm"]),
        Column("Efficiency", rows["efficiency"], 3),
        Column("Standard error", rows["efficiency_se"], 3),
        Column("Random asker", rows["random_efficiency"], 3),
        Column("Useless (%)", 100 * rows["useless_share"], 1),
    ]
    title = "Efficiency: the usefulness of the question asked, over that of the best on offer"
    tables = [
        ReportTable("efficiency", title, f"{folder}/efficiency", columns, folded=len(rows) > 12)
    ]
    everyone = rows[(rows["condition"] == rows["condition"][0]) & rows["efficiency"].notna()]
    reached = listed(
        f"{row['efficiency']:.2f} under {words(row['norm'])} ({row['random_efficiency']:.2f})"
        for _, row in everyone.iterrows()
    )
    sentences = [f"Mean efficiency (and a random asker's) was {reached}."] * bool(reached)
    sentences += [
        f"On average, {percent(rows['useless_share'][0])} of a person's questions were useless."
    ]
    if len(lengths := run.table(f"{folder}/lengths")):
        tables.append(_length_table(folder, lengths))
        sentences += _lengths(lengths)
    ended = run.table(f"{folder}/games")["ended"]
    for reason, times in ended[ended.notna() & (ended != "")].value_counts().items():
        sentences.append(f"{counted(times, 'game')} ended early, since {reason}.")
    methods = [
        "Efficiency was the usefulness of the question chosen or put first, over that of the best "
        "on offer, averaged within and then over people. A question was useless if no answer to it "
        "could change the belief."
    ]
    if len(ended):
        methods.append("Games were replayed, to score each question in the asker's own state.")
    return Account([], sentences, methods, tables)


def _lengths(lengths: pd.DataFrame) -> list[str]:
    people = lengths[(lengths["asker"] == "people") & lengths["questions"].notna()]
    best = lengths[lengths["asker"] == "optimal"]
    if lengths["model"].nunique() > 1 or people.empty or best.empty:
        return []
    means = people["questions"]
    span = " to ".join(dict.fromkeys(f"{mean:.1f}" for mean in (means.min(), means.max())))
    plan = "the optimal plan" if best["proved"].iloc[0] is True else "the best plan found"
    return [
        f"A solved game took {span} questions on average{', by condition' * (len(people) > 1)}, "
        f"where {plan} needs {best['questions'].iloc[0]:.1f}."
    ]


def _length_table(folder: str, lengths: pd.DataFrame) -> ReportTable:
    names = {"people": "Participants", "optimal": "Best plan"}
    columns = filled(
        Column("Model", lengths["model"]),
        Column("Asker", [names.get(asker, f"Greedy {words(asker)}") for asker in lengths["asker"]]),
        Column("Condition", lengths["condition"]),
        Column("Solved (%)", 100 * lengths["solved_share"], 0),
        Column("Questions", lengths["questions"], 2),
        Column("Standard error", lengths["questions_se"], 2),
    )
    return ReportTable("lengths", "The length of solved games", f"{folder}/lengths", columns)
