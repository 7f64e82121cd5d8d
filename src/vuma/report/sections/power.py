"""The report on sample sizes."""

import pandas as pd

from vuma.display import counted, percent
from vuma.figures.names import words
from vuma.report.run import Run
from vuma.report.sections.section import Picture, StageReport, StudyReport
from vuma.report.tables import Column, ReportTable, filled, named
from vuma.report.wording import listed

_TARGET = 0.8  # the finding quotes the target nearest to this
_FIGURES = {
    "separation": "Chart of how well each model separates each pair of norms",
    "curves": "Line charts of power against the number of simulated participants, for each norm",
    "recovery": "Heat maps of the norm that simulated studies name, by the norm that was followed",
}
_RESPONSES = {"rank": "ranking", "choice": "choice"}


def section(run: Run) -> StageReport:
    studies = [_study(run, name) for name in run.config["power"]]
    return StageReport(
        "power",
        "Power",
        "How many participants does a design need?",
        "All of these participants are simulated, with noise from 0 (faultless) to 1 (random) "
        "that is independent from trial to trial. Power is the share of studies in which the "
        "participant analysis names the norm that leads or, with two conditions, finds the "
        "difference in its share. A sample size is the smallest of those tried that reaches the "
        "target. Nobody knows beforehand which norm people follow, so plan for the worst.",
        studies,
    )


def _study(run: Run, name: str) -> StudyReport:
    source = f"power/{name}/sample_sizes"
    sizes = run.table(source)
    targets = {target: sizes[sizes["target"] == target] for target in sizes["target"].unique()}
    last = targets[max(targets)]
    columns = filled(
        Column("Model", last["model"]),
        named("Norm", last["norm"]),
        Column("Noise", last["noise"]),
        Column("Noise model", last["noise_model"]),
        *(Column(f"For {percent(t)} power", r["participants"], 0) for t, r in targets.items()),
        Column("Note", last["note"]),
    )
    title = "Participants needed, from simulated studies"
    figures = [
        Picture(f"power_{name}_{kind}", shows, [f"power/{name}/{kind}"])
        for kind, shows in _FIGURES.items()
    ]
    text = finding(sizes, run.table(f"power/{name}/curves"))
    return StudyReport(
        run.label("power", name), text, [ReportTable("sizes", title, source, columns)], figures
    )


def finding(sizes: pd.DataFrame, curves: pd.DataFrame) -> str:
    """One sample size for each model, that of its worst case, and what it assumes."""
    levels = sorted(sizes["noise"].unique())
    noise = levels[len(levels) // 2]
    target = min(sizes["target"], key=lambda target: abs(target - _TARGET))
    rows = sizes[(sizes["noise"] == noise) & (sizes["target"] == target)]
    needs = " ".join(
        f"“{model}”, with {_task(own)} a person, {_needs(own)}."
        for model, own in rows.groupby("model", sort=False)
    )
    noise_models = rows["noise_model"].unique()
    worse = "the worse of " * (len(noise_models) > 1)
    return (
        f"{needs} That is for {percent(target)} power under the worst norm, at noise {noise:g} "
        f"under {worse}the {listed(noise_models)} model{'s' * bool(worse)}, from up to "
        f"{curves['simulations'].max():,} simulated studies of each size. "
        f"The population: {words(rows['population'].iloc[0])}."
    )


def _task(rows: pd.DataFrame) -> str:
    return counted(rows["trials"].iloc[0], _RESPONSES[rows["response"].iloc[0]])


def _needs(rows: pd.DataFrame) -> str:
    never = rows["norm"][rows["participants"].isna()].unique()
    rest = rows["participants"][~rows["norm"].isin(never)]
    each = " in each condition" * int(rows["conditions"].iloc[0] > 1)
    people = counted(rest.max(), "participant") + each
    if not never.size:
        return f"needs {people}"
    others = f", and for the other norms takes {people}" * bool(len(rest))
    return f"is not enough at any size tried for {listed(map(words, never))}{others}"
