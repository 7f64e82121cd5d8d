"""The report on designed experiments."""

from dataclasses import replace

import pandas as pd

from vuma.figures.names import words
from vuma.report.run import Run
from vuma.report.sections.models import model_table, probability_table
from vuma.report.sections.section import Picture, StageReport, StudyReport
from vuma.report.tables import Column, ReportTable, filled, named
from vuma.report.wording import listed
from vuma.studies.design.separation import BY_A_TIE

_OPEN = 3  # models of a set, after which the page folds them


def section(run: Run) -> StageReport:
    studies = [_study(run, name) for name in run.config["designs"]]
    return StageReport(
        "designs",
        "Designs",
        "Which stimuli would tell the norms apart?",
        "Two norms' separation is their highest disagreement strength (DStr, 0 to 100) over the "
        "design's pairs of questions. A search on the grid of allowed probabilities raises the "
        "weakest pair's separation or, in a design for power, lowers the number of people needed. "
        "It proves no optimum. Stimulus sheets, their key and training trials are in each "
        "design's folder under results/designs.",
        studies,
    )


def _finding(pairs: pd.DataFrame) -> str:
    names = [f"{words(a)} from {words(b)}" for a, b in pairs[["norm_a", "norm_b"]].to_numpy()]
    unopposed = (pairs["separation"] == 0) & (pairs["reason"] != BY_A_TIE)
    together = [name for name, same in zip(names, unopposed, strict=True) if same]
    if together:
        return f"The design cannot tell {listed(together, 3)}."
    return (
        "Every two norms predict different responses in this design. Its weakest separation, of "
        f"{names[pairs['separation'].argmin()]}, is {pairs['separation'].min():.1f} out of 100."
    )


def _models(run: Run, name: str) -> list[ReportTable]:
    if not run.models[name].is_dir():
        return model_table(run, name, f"designs/{name}/model", folded=False)
    return [
        replace(table, name=f"model_{number}", title=f"{stem}. {table.title}")
        for number, (stem, model) in enumerate(run.environments(name).items(), 1)
        for table in probability_table(
            model, f"designs/{name}/models/{stem}", folded=number > _OPEN
        )
    ]


def _study(run: Run, name: str) -> StudyReport:
    source = f"designs/{name}/separation"
    pairs = run.table(source)
    columns = filled(
        *([Column("Environment", pairs["model"])] if "model" in pairs else []),
        named("Norm", pairs["norm_a"]),
        Column("Prefers", pairs["question_a"]),
        named("Other norm", pairs["norm_b"]),
        Column("Which prefers", pairs["question_b"]),
        Column("Separation", pairs["separation"], 1),
        Column("Why no separation", pairs["reason"]),
    )
    tables = [
        *_models(run, name),
        ReportTable(
            "separation", "The separation of each pair of norms", source, columns, folded=True
        ),
    ]
    shows = "Each norm's ranks of the questions, beside bars for each pair of norms' separation"
    figure = Picture(f"designs_{name}", shows, [f"designs/{name}/predictions", source])
    return StudyReport(run.label("designs", name), _finding(pairs), tables, [figure])
