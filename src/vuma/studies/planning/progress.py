"""Word of how a long piece of planning is getting on. The clock never affects a result."""

import logging
from collections.abc import Iterator, Sequence
from time import monotonic
from typing import TypeVar

T = TypeVar("T")

INTERVAL = 10.0  # seconds

log = logging.getLogger(__name__)


class Progress:
    """Logs the work done and the time left, at most once in an interval."""

    def __init__(self, subject: str = "Planning") -> None:
        self._subject = subject
        self._done, self._parts = 0, 1
        self._started = self._spoke = monotonic()

    def over(self, parts: Sequence[T]) -> Iterator[T]:
        """Each of the parts of the work in turn."""
        self._parts = len(parts)
        for self._done, part in enumerate(parts):
            self.tick()
            yield part

    def tick(self, share: float = 0.0) -> None:
        """Note that this share of the current part's budget is spent."""
        now = monotonic()
        if now - self._spoke < INTERVAL:
            return
        elapsed, done = now - self._started, (self._done + min(share, 1)) / self._parts
        part = f"{self._done + 1:,} of {self._parts:,}, " if self._parts > 1 else ""
        text = f"{self._subject}: {part}{_duration(elapsed)} so far"
        if done:
            text += f", and at this pace up to {_duration(elapsed / done - elapsed)} more"
        if self._spoke == self._started:
            # Where nobody asked for progress, a warning, which Python shows by itself.
            level = logging.INFO if log.isEnabledFor(logging.INFO) else logging.WARNING
            advice = "A lower max_nodes shortens a search, but may leave it unproved"
            log.log(level, "%s. %s.", text, advice)
        else:
            log.info("%s.", text)
        self._spoke = now


def _duration(seconds: float) -> str:
    return f"{seconds:.0f} s" if seconds < 120 else f"{seconds / 60:,.0f} min"
