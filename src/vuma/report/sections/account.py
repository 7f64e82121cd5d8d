"""What one analysis adds to the report on a study of participants."""

from dataclasses import dataclass, field

from vuma.report.tables import ReportTable


@dataclass
class Account:
    """Sentences for the short `finding`, and for a paper's `results` and `methods`."""

    finding: list[str] = field(default_factory=list)
    results: list[str] = field(default_factory=list)
    methods: list[str] = field(default_factory=list)
    tables: list[ReportTable] = field(default_factory=list)
