"""What the report holds on one stage."""

from collections.abc import Sequence
from dataclasses import dataclass

from vuma.report.tables import Table

MOST_FINDINGS = 3  # that one stage puts at the top of the page


@dataclass(frozen=True)
class StudyReport:
    """One study's finding and tables, and the names of its figures, whichever the run drew."""

    name: str
    finding: str
    tables: Sequence[Table]
    figures: Sequence[str] = ()


@dataclass(frozen=True)
class Section:
    """`findings` open the page."""

    stage: str
    title: str
    question: str
    method: str
    studies: Sequence[StudyReport]
    findings: Sequence[str]


def leading(studies: Sequence[StudyReport], most: int = MOST_FINDINGS) -> list[str]:
    """The findings of the first studies, each with its name."""
    return [f"{study.finding} (Study {study.name}.)" for study in studies[:most]]
