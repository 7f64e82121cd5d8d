"""What a run prints: a line for each job, its warnings, and where the report is.

It rewrites the events that Snakemake documents for loggers. Whatever it does not know passes as
Snakemake wrote it, and Snakemake's log in .snakemake/log/ keeps everything.
"""

import logging
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from vuma.pipeline.fingerprint import SCRATCH
from vuma.pipeline.job import warnings_in
from vuma.pipeline.recipes import mistake_mark

REPORT = Path("results/report.html")

_TARGET = "all"  # the rule that only asks for the others
_MOST_WARNINGS = 5  # for one job
_SILENT_EVENTS = {"workflow_started", "resources_info", "job_started", "group_info"}
_ROUTINE = re.compile(
    r"Building DAG|Using shell|host: |Select jobs|Complete log|Elapsed time|Reasons:|Shutting down"
    r"|Config file .* by additional config|Group jobs: inactive|Will exit after finishing"
    r"|Exiting because a job|Trying to restart"
    r"|Removing output files of failed|This was a dry-run|Job rate limit|Assuming unrestricted"
    r"|Job \S+ has been submitted|\d+ jobs have \w+ provenance|WorkflowError:\nAt least one job"
    r"|RuleException:\nCalledProcessError(?s:.*)snakemake.scripts(?s:.*)non-zero exit status 1\b"
)
_WRONG_CONFIG = re.compile(
    r'WorkflowError in file "[^"]*Snakefile", line \d+:\n(.*?)(\n  File ".*)?', re.DOTALL
)
_REASONS = {
    "Missing output files": "its results are missing",
    "Input files updated by another job": "it follows from a job that would run",
    "Forced execution": "it is forced",
}


def job_name(rule: str, wildcards: dict[str, str]) -> str:
    return " ".join([rule, *wildcards.values()])


class Terminal(logging.Handler):
    """Stands before Snakemake's `screen`, which still applies --quiet and the colours."""

    def __init__(self, screen: logging.Handler, dry: bool, reports: Callable[[], bool]) -> None:
        """`reports` says if the run includes the report."""
        super().__init__()
        self._screen, self._dry, self._reports = screen, dry, reports
        self._jobs: dict[int, Any] = {}
        self._running: set[int] = set()
        self._failed: dict[int, None] = {}
        self._stale: dict[str, str] = {}
        self._warned: set[str] = set()
        self._total, self._ending = 0, ""

    def emit(self, record: Any) -> None:
        try:
            lines = self._lines(record)
        except Exception:  # an event that a later Snakemake has changed must not stop a run
            lines = None
        if lines is None:
            self._screen.handle(record)
        elif lines and self._screen.filter(record):
            self._print("\n".join(lines), record.levelno)

    def close(self) -> None:
        """Snakemake closes its handlers after its last word."""
        if self._failed:
            names = ", ".join(dict.fromkeys(self._title(job) for job in self._failed))
            self._print(f"Stopped at {names}. Mend the cause above, and run again.", logging.ERROR)
        elif self._ending:
            report = f" The report is {REPORT.resolve()}" if self._reports() else ""
            self._print(self._ending + report * (not self._dry), logging.INFO)
        self._failed, self._ending = {}, ""
        super().close()

    def _lines(self, record: Any) -> list[str] | None:
        """What to print for a record, or None for Snakemake's own words."""
        text = str(record.msg)
        match event := str(getattr(record, "event", "")):
            case "stale":
                self._stale[record.job] = record.why
            case "run_info":
                self._total = record.stats["total"] - record.stats.get(_TARGET, 0)
                if self._dry:
                    self._ending = f"{self._total:,} job{'s' * (self._total != 1)} would run."
            case "job_info":
                return self._started(record)
            case "job_finished":
                return self._finished(record.job_id)
            case "progress":
                self._ending = "Done." if record.done == record.total else ""
            case "job_error" | "group_error":
                return self._stopped(record)
            case _ if text.startswith("Nothing to be done"):
                self._ending = "Nothing to be done."
            case _ if wrong := _WRONG_CONFIG.fullmatch(text):
                return [wrong[1].strip()]
            case _ if event not in _SILENT_EVENTS and not _ROUTINE.match(text):
                return None
        return []

    def _started(self, job: Any) -> list[str]:
        if job.rule_name == _TARGET:
            return []
        again = job.jobid in self._jobs
        self._jobs[job.jobid] = job
        self._running.add(job.jobid)
        self._failed.pop(job.jobid, None)
        name = self._title(job.jobid)
        if self._dry:
            known = (words for start, words in _REASONS.items() if start in job.reason)
            return [f"{name}: {self._stale.get(name) or next(known, job.reason)}"]
        count = f"{len(self._jobs):>{len(str(self._total))}}/{self._total}"
        return [f"[{count}] {name}{' (again)' * again}"]

    def _finished(self, number: int) -> list[str]:
        self._running.discard(number)
        for log in self._jobs[number].log if number in self._jobs else ():
            new = [text for text in warnings_in(Path(log)) if text not in self._warned]
            self._warned.update(new)
            if len(new) > _MOST_WARNINGS:
                new[_MOST_WARNINGS:] = [f"{len(new) - _MOST_WARNINGS:,} more are in {log}"]
            for text in new:
                self._print(f"Warning from {self._title(number)}: {text}", logging.WARNING)
        return []

    def _stopped(self, record: Any) -> list[str] | None:
        """A job that ran here has said why. One on a cluster leaves a user's mistake in a file."""
        jobs = getattr(record, "job_error_info", None) or [vars(record)]
        if not (numbers := [job["jobid"] for job in jobs if job["jobid"] in self._running]):
            return []  # Snakemake repeats each failure at the end
        self._running.difference_update(numbers)
        self._failed |= dict.fromkeys(numbers)
        inputs = (Path(file) for job in jobs for file in job["input"])
        marks = [mistake_mark(file) for file in inputs if file.is_relative_to(SCRATCH)]
        if marks and self._jobs[numbers[0]].local:
            return []
        return [mark.read_text("utf-8") for mark in marks if mark.exists()] or None

    def _title(self, number: int) -> str:
        return job_name(self._jobs[number].rule_name, self._jobs[number].wildcards)

    def _print(self, text: str, level: int) -> None:
        record = logging.LogRecord("vuma", level, "", 0, text, None, None)
        record.event = "vuma"  # Snakemake would colour a record without an event as a warning
        self._screen.handle(record)
