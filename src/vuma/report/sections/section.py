"""What the report holds on one stage."""

from collections.abc import Sequence
from dataclasses import dataclass

from vuma.report.tables import Table

FEW = 3  # studies


@dataclass(frozen=True)
class StudyReport:
    """One study's finding and tables, and the names of its figures, whichever the run drew."""

    name: str
    finding: str
    tables: Sequence[Table]
    figures: Sequence[str] = ()


@dataclass(frozen=True)
class Section:
    """The `featured` studies open the page with their findings, unless an `overview` does."""

    stage: str
    title: str
    question: str
    method: str
    studies: Sequence[StudyReport]
    featured: Sequence[StudyReport]
    overview: str = ""
    figures: Sequence[str] = ()  # of all the studies together

    def folds(self, study: StudyReport) -> bool:
        """Whether the page shows only the study's finding, until the reader opens it."""
        return len(self.studies) > FEW and all(study is not other for other in self.featured)
