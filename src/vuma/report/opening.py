"""The report's first screen: what was asked, of which sources, and the main findings."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest

from vuma.report.replication.summary import Replication
from vuma.report.run import Label
from vuma.report.sections.section import StageReport
from vuma.report.wording import listed

MAIN = 3  # findings

_AIMS = {  # in the order in which their findings open a report
    "participants": "which norm people follow",
    "sparse": "when it pays to seek a yes",
    "environments": "how often norms disagree",
    "power": "how many participants a study needs",
    "designs": "which stimuli would tell norms apart",
    "plans": "what is lost by not planning ahead",
    "number_rules": "how sparse people's rules are",
    "limiting_cases": "how strongly norms can disagree",
    "models": "which questions each norm prefers",
}


@dataclass(frozen=True)
class Headline:
    stage: StageReport
    label: Label
    finding: str


def introduction(stages: Sequence[StageReport], replication: Replication | None) -> list[str]:
    """The sentences after the one that says what a norm is."""
    if not stages:
        return ["The config turns on no stage."]
    main = _by_interest(stages)[:MAIN]
    asked = f"This report asks {listed(_AIMS[stage.stage] for stage in main)}."
    sources = []
    if replication:
        sources.append(f"the published work of {' and of '.join(replication.papers)}")
    studies = [study.label for study in main[0].studies if study.label.name]
    if studies and not (replication and len(stages) > MAIN):
        sources.insert(0, listed((f"“{label}”" for label in studies), MAIN))
    return [asked, *[f"It draws on {', and on '.join(sources)}."] * bool(sources)]


def headlines(stages: Sequence[StageReport]) -> list[Headline]:
    """The first studies of the stages in turn. Belief models, which others build on, come last."""
    studies = [
        [Headline(stage, study.label, study.finding) for study in stage.studies]
        for stage in _by_interest(stages)
        if stage.stage != "models"
    ]
    found = list(filter(None, chain.from_iterable(zip_longest(*studies))))
    for stage in stages:
        if stage.stage == "models":
            first = stage.studies[0]
            label = Label("") if stage.overview else first.label
            found.append(Headline(stage, label, stage.overview or first.finding))
    return found[:MAIN]


def _by_interest(stages: Sequence[StageReport]) -> list[StageReport]:
    return sorted(stages, key=lambda stage: list(_AIMS).index(stage.stage))
