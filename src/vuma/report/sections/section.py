"""What the report holds on one stage, and on each of its studies."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from vuma.report.run import Label
from vuma.report.tables import ReportTable


@dataclass(frozen=True)
class Picture:
    """A figure, if the run drew it: what it `shows`, and the results that hold its `numbers`."""

    name: str
    shows: str
    numbers: Sequence[str]


@dataclass(frozen=True)
class StudyReport:
    """A short finding, which can stand alone, and then all that it rests on."""

    label: Label
    finding: str
    tables: Sequence[ReportTable]
    figures: Sequence[Picture] = ()
    paragraphs: Mapping[str, Sequence[str]] = field(default_factory=dict)  # by their heading


@dataclass(frozen=True)
class StageReport:
    """The `overview` and the `figures` are of all the studies together."""

    stage: str
    title: str
    question: str
    method: str
    studies: Sequence[StudyReport]
    overview: str = ""
    figures: Sequence[Picture] = ()
