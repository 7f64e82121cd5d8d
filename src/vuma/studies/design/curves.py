"""Power against sample size, and where on that curve the next simulations are best spent."""

from collections.abc import Sequence

import numpy as np

from vuma.studies.intervals import Z95

# Three rungs double the sample.
LADDER = (
    *(4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 40, 50, 60, 80),
    *(100, 130, 160, 200, 250, 300, 400, 500, 650, 800, 1000),
)

_STRIDE = 3
_SATURATED = 0.97  # a curve that reaches this power is not followed to larger samples


class Curve:
    """How many simulated studies of each size there were, and how many of them succeeded."""

    def __init__(self) -> None:
        self.studies: dict[int, int] = {}
        self._successes: dict[int, int] = {}

    def add(self, size: int, studies: int, successes: int) -> None:
        self.studies[size] = self.studies.get(size, 0) + studies
        self._successes[size] = self._successes.get(size, 0) + successes

    def power(self, size: int) -> float:
        return self._successes[size] / self.studies[size]

    def crossing(self, target: float) -> tuple[int | None, int | None]:
        """The largest sample that falls short of `target`, and the next one that was tried."""
        short = max((size for size in self.studies if self.power(size) < target), default=None)
        return short, min((size for size in self.studies if size > (short or 0)), default=None)

    def along(self, sizes: Sequence[int], simulations: int, target: float) -> dict[int, int]:
        """The studies to simulate next, by size, on a walk up `sizes` to `target` or beyond."""
        for size in sorted(sizes):
            if size not in self.studies:
                return {size: simulations}
            if self.power(size) >= max(_SATURATED, target):
                break
        return {}

    def towards(self, target: float, simulations: int, start: int, settle: bool) -> dict[int, int]:
        """The studies to simulate next, by size, in a search for where power crosses `target`.

        Small batches find two neighbouring rungs on either side. To `settle` them, each gets
        studies until the rest of the `simulations` would hardly move it to the target's other side.
        """
        first = min(simulations, max(15, simulations // 20))
        if not self.studies:
            return {start: first}
        short, enough = self.crossing(target)
        if between := [size for size in LADDER if (short or 0) < size < (enough or np.inf)]:
            if short and enough:
                return {between[len(between) // 2]: first}
            return {between[:_STRIDE][-1] if short else between[-_STRIDE:][0]: first}
        wanted = {}
        for size in filter(None, (short, enough) if settle else ()):
            done = self.studies[size]
            # Of the power so far, about the power that all the simulations would give.
            variance = target * (1 - target) * (1 / done - 1 / simulations)
            if (self.power(size) - target) ** 2 < Z95**2 * variance:
                wanted[size] = min(done, 2 * first, simulations - done)
        return wanted
