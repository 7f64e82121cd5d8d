"""The objective of a design for power: a quick stand-in for the people that the analysis needs.

The expected responses of a norm's followers are a point, on axes where distance is Hellinger's and
random responding is the origin. The analysis must rule out every rival: random responding, and each
other norm under either noise model and at any noise, which is a ray from the origin. The people
that this takes grow with the sum, over rivals, of one over the squared distance.

benchmarks/design_for_power.py checks it against the real analysis.
"""

from collections.abc import Sequence

import numpy as np

from vuma.behaviour.order import Order
from vuma.behaviour.softmax import made_finite, matching_noise
from vuma.beliefs import Floats
from vuma.norms.questions import Norm
from vuma.norms.underflow import in_proportion
from vuma.studies.design.search import Mask
from vuma.studies.preference import Scales
from vuma.ties import compare

FAINT = 30  # a weaker preference than this is not trusted to show at the stated noise

_NEAREST = 0.01  # added to a squared distance, so that none is 0
_TOGETHER = 3.0  # the cost of each pair of norms that predict the same, in logs of people
_OTHERS = 0.1  # the weight of the average case beside the worst, which gives the search a slope


class FewestPeople:
    """Fitness is minus the log of the people needed under the worst norm and noise model.

    Arrays have the axes of `search.Objective`, and M counts the order model, then softmax.
    """

    population, hot, cold = 128, 0.1, 0.001

    def __init__(
        self, norms: Sequence[Norm], scales: Scales, questions: int, choices: bool, noise: float
    ) -> None:
        self._in_logs = [k for k, norm in enumerate(norms) if norm.merit]
        self._choices, self._noise = choices, noise
        # Noise is relative to the design's own gaps, so those could shrink beyond anyone's notice.
        faint = [np.percentile(scales[n].differences, FAINT) if n in scales else 0 for n in norms]
        self._least_temperature = np.array(faint)[:, None] / (2 * np.arctanh(1 - noise))
        self._phi = float(Order(noise).dispersion(questions)[0])
        self._first, self._second = np.triu_indices(questions, 1)
        # (Q, pairs): 1 for a pair's first question, and -1 for its second.
        self._sides = (np.eye(questions)[self._first] - np.eye(questions)[self._second]).T
        # Under Mallows's model, the chance that the better of two questions d places apart comes
        # first is h(d + 1) - h(d), where h(d) = d / (1 - phi^d). Ties make half places.
        apart = np.arange(1, 2 * questions + 2) / 2
        h = apart / (1 - self._phi**apart)
        self._lean = np.arcsin(np.append(0, 2 * (h[2:] - h[:-2]) - 1).clip(0, 1)).astype("f4")

    def terms(self, a: Floats, b: Floats) -> Floats:
        return compare(a, b).astype(float)

    def judge(self, merits: Floats, terms: Floats) -> tuple[Mask, Floats]:
        alike, burden = self.burden(merits, terms)
        cost = np.log(burden)
        together = np.triu(alike.transpose(2, 0, 1), 1).sum((1, 2))
        fitness = -cost.max((0, 1)) - _OTHERS * cost.mean((0, 1)) - _TOGETHER * together
        return ~alike[:-1, :-1][np.triu_indices(len(merits), 1)], fitness

    def burden(self, merits: Floats, signs: Floats) -> tuple[Mask, Floats]:
        """Which predict the same (K + 1, K + 1, C), and what people needed grow with (M, K, C).

        The last of the K + 1 responds at random. A norm's burden leaves out those that are like it.
        """
        norms, size = len(merits), merits.shape[-1]
        points = np.array(self.points(merits, signs), np.float32).reshape(2 * norms, -1, size)
        points = np.ascontiguousarray(points.transpose(2, 0, 1))
        products = (points @ points.swapaxes(1, 2)).transpose(1, 2, 0).copy()  # (M K, M K, C)
        length = products[np.arange(2 * norms), np.arange(2 * norms)]
        to_ray = length[:, None] - np.maximum(products, 0) ** 2 / (length + 1e-9)
        to_rival = to_ray.reshape(2, norms, 2, norms, size).min(2).clip(0)

        ordered = np.zeros((norms + 1, norms + 1, size), np.float32)
        ordered[:-1, :-1] = products[:norms, :norms]
        own = ordered[np.arange(norms + 1), np.arange(norms + 1)]
        alike = own[:, None] + own - 2 * ordered <= 1e-5 * own[:, None]
        distance = np.concatenate([to_rival, length.reshape(2, norms, 1, size)], axis=2)
        return alike, (~alike[:-1] / (distance + _NEAREST)).sum(2, dtype=float) + 1e-3

    def points(self, merits: Floats, signs: Floats) -> tuple[Floats, Floats]:
        """Each norm's expected responses (K, E, pairs or Q, C), under each noise model."""
        values = merits.copy()
        for k in self._in_logs:
            rows = values[k].swapaxes(1, 2)
            rows[:] = in_proportion(rows.reshape(-1, rows.shape[-1])).reshape(rows.shape)
        sizes = np.abs(values)
        unit = np.where(sizes < np.inf, sizes, 0).max((1, 2), keepdims=True)
        unit[unit == 0] = 1
        values = made_finite(values / unit, axis=2).astype(np.float32)
        gaps = np.abs(values[:, :, self._first] - values[:, :, self._second]) * (signs != 0)
        by_pair = np.ascontiguousarray(gaps.reshape(len(gaps), -1, gaps.shape[-1]).swapaxes(0, 1))
        beta = matching_noise(by_pair, (by_pair > 0).sum(0), self._noise, 12)
        beta /= np.maximum(beta * self._least_temperature / unit[:, 0, 0], 1)
        beta = beta[:, None, None]

        beaten = self._sides @ signs  # how many questions each beats, less those that beat it
        if not self._choices:
            # A ranking counts as its pairs. They overlap, but alike in all designs of one shape.
            apart = np.abs(beaten[:, :, self._first] - beaten[:, :, self._second]).astype(np.intp)
            return signs * self._lean[apart], signs * np.arcsin(np.tanh(beta * gaps / 2))
        questions = merits.shape[2]
        untied = np.abs(self._sides) @ np.abs(signs)
        better, tied = (untied - beaten) / 2, questions - untied
        ordered = self._phi**better * (1 - self._phi**tied) / tied
        soft = np.exp(beta * (values - values.max(2, keepdims=True)))
        order, softmax = (
            2 * (np.sqrt(weight / weight.sum(2, keepdims=True)) - questions**-0.5)
            for weight in (ordered, soft)
        )
        return order, softmax
