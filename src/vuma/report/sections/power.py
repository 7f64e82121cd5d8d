"""The report on sample sizes."""

import pandas as pd

from vuma.figures.names import words
from vuma.report.run import Run
from vuma.report.sections.section import FEW, Section, StudyReport
from vuma.report.tables import Column, Table, filled, named

_TARGET = 0.8


def section(run: Run) -> Section:
    studies = [_study(run, name) for name in run.config["power"]]
    return Section(
        "power",
        "Power",
        "How many participants does a design need?",
        "All of these participants are simulated. In each study everyone follows one norm, and "
        "ranks the questions once, with noise from 0 (faultless) to 1 (random). Power is the "
        "share of studies in which the participant analysis names that norm. Sample sizes are "
        "the smallest of those tried, and a mixed population needs more.",
        studies,
        studies[:FEW],
    )


def _study(run: Run, name: str) -> StudyReport:
    source = f"power/{name}/sample_sizes"
    sizes = run.table(source)
    levels = sorted(sizes["noise"].unique())
    noise = levels[len(levels) // 2]
    typical = sizes[(sizes["noise"] == noise) & (sizes["target"] == _TARGET)]
    models = typical.groupby("model", sort=False)
    needs = ". Model ".join(f"{model} {_needs(rows)}" for model, rows in models)
    finding = f"For {_TARGET:.0%} power in simulations at noise {noise:g}, model {needs}."

    targets = {target: sizes[sizes["target"] == target] for target in sizes["target"].unique()}
    last = targets[max(targets)]
    columns = filled(
        Column("Model", last["model"]),
        named("Norm", last["norm"]),
        Column("Noise", last["noise"]),
        *(Column(f"For {t:.0%} power", rows["participants"], 0) for t, rows in targets.items()),
        Column("Note", last["note"]),
    )
    title = "Participants needed, from simulated studies"
    figures = [f"power_{name}_{kind}" for kind in ("separation", "curves", "recovery")]
    return StudyReport(name, finding, [Table("sizes", title, source, columns)], figures)


def _needs(rows: pd.DataFrame) -> str:
    sizes = rows["participants"].dropna()
    if sizes.empty:
        return "is not enough at any sample size tried"
    span = " to ".join(dict.fromkeys(f"{size:,.0f}" for size in (sizes.min(), sizes.max())))
    never = rows["norm"][rows["participants"].isna()]
    return f"needs {span} participants" + (
        f", and at no size tried can it identify {' or '.join(map(words, never))}"
        if len(never)
        else ""
    )
