"""The report on people's responses. It shows totals, and never a person's id."""

from vuma.report.run import Run
from vuma.report.sections.base_rates import base_rates
from vuma.report.sections.conditions import conditions
from vuma.report.sections.games import games
from vuma.report.sections.matches import matches
from vuma.report.sections.reading import reading
from vuma.report.sections.section import Picture, StageReport, StudyReport
from vuma.report.sections.shares import shares

_FIGURES = {  # what each shows, and its tables
    "norms": ("Charts of how closely the responses follow each norm", "norms groups questions"),
    "fit": ("Scatter plot of the observed shares of responses against the fitted ones", "fit"),
    "conditions": (
        "Dot plots of the people in each condition, with each condition's mean",
        "condition_shares conditions efficiency people weights",
    ),
    "steps": ("Line charts of the questions' efficiency at each step of a game", "steps lengths"),
    "rates": ("Observed against predicted rates of turning each card", "rates parameters"),
    "sharma_mittal": (
        "Heat map of the responses' correlation with each Sharma-Mittal norm",
        "sharma_mittal",
    ),
}


def section(run: Run) -> StageReport:
    return StageReport(
        "participants",
        "Participants",
        "Which norm do people follow?",
        "People's responses are compared with each norm's order of the questions. A norm is said "
        "to lead only if clearly more people follow it than any other listed norm, and the listed "
        "norms together account for the responses. Each study has its own methods paragraph.",
        [_study(run, name) for name in run.config["participants"]],
    )


def _study(run: Run, name: str) -> StudyReport:
    folder, settings = f"participants/{name}", run.config["participants"][name]
    label = run.label("participants", name)
    read, matched = reading(run, folder, label.simulated), matches(run, folder)
    fitted, rates = shares(run, folder, settings["normalise"]), base_rates(run, folder)
    compared, played = conditions(run, folder, settings["blend"]), games(run, folder)

    # The verdict comes first. Means have none, and then a failure at any base rates does.
    ahead = [fitted, matched, rates] if fitted.finding else [rates, matched]
    told = [*ahead, compared, played, read]
    brief = (fitted, rates if rates.finding else matched, compared, read)
    finding = " ".join(sentence for part in brief for sentence in part.finding)
    results = [part.results for part in (*ahead, compared, played)]
    done = (read, matched, fitted, rates, played, compared)
    paragraphs = {
        "Results": [" ".join(sentences) for sentences in results if sentences],
        "Methods": [" ".join(sentence for part in done for sentence in part.methods)],
        "Data": [" ".join(read.results)],
    }
    if label.simulated:
        paragraphs["Results"][0] = f"These participants are simulated. {paragraphs['Results'][0]}"
    figures = [
        Picture(f"participants_{name}_{kind}", shows, [f"{folder}/{t}" for t in tables.split()])
        for kind, (shows, tables) in _FIGURES.items()
    ]
    tables = [table for part in told for table in part.tables]
    return StudyReport(label, finding, tables, figures, paragraphs)
