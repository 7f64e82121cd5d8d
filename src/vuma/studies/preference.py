"""Preference strength and disagreement strength (DStr), as in Nelson's (2005) Appendix B."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from vuma.beliefs import Floats
from vuma.errors import InputError
from vuma.norms.catalogue import NormLike, Norms, get_norm, resolve
from vuma.norms.questions import Norm
from vuma.scoring import merit
from vuma.seeds import generator
from vuma.ties import compare

_OCTAVES = 64  # below the largest difference, which have buckets of their own
_FINER_BITS = 40  # of a float's 52, which leaves 4,096 buckets to an octave

log = logging.getLogger(__name__)


class NoScaleError(InputError):
    """The norm ties on the whole reference sample, so its preferences have no strength."""


def reference_sample(
    seed: int, trials: int, hypotheses: int = 2, answers: int = 2
) -> tuple[Floats, Floats]:
    """Uniformly random priors (trials, H), each with two questions (trials, 2, H, A)."""
    random = generator(seed, "reference sample", hypotheses, answers)
    prior = random.dirichlet(np.ones(hypotheses), trials)
    return prior, random.dirichlet(np.ones(answers), (trials, 2, hypotheses))


@dataclass(frozen=True)
class PreferenceScale:
    """A norm's differences in usefulness on the reference sample, ascending from 0."""

    differences: Floats

    def strength(self, difference: ArrayLike) -> Floats:
        """The percentile, 0 to 100, of each difference, by linear interpolation. 0 if negative."""
        known, last = self.differences, len(self.differences) - 1
        difference = np.clip(difference, 0, known[last])
        # A bisection from the start of each one's bucket, which is faster than np.searchsorted.
        starts, steps = self._buckets
        below = starts.take(self._bucket(difference))
        for step in steps:
            below += step * (known.take(below + step, mode="clip") < difference)
        # Not np.interp, whose slopes overflow between the tiny differences of a high degree.
        low = known[below]
        percentile: Floats = (below + (difference - low) / (known[below + 1] - low)) * (100 / last)
        return percentile

    def _bucket(self, difference: Floats) -> NDArray[np.int64]:
        """A float's leading bits, which rise with it. The tiniest differences share bucket 0."""
        floor = self.differences[-1].view(np.int64) - (_OCTAVES << 52)
        bits: NDArray[np.int64] = np.maximum(difference.view(np.int64), floor) - floor
        return bits >> _FINER_BITS

    @cached_property
    def _buckets(self) -> tuple[NDArray[np.intp], list[int]]:
        """The place before each bucket, and halving steps that reach across the fullest."""
        counts = np.bincount(self._bucket(self.differences[1:]))
        return counts.cumsum() - counts, [2**n for n in range(int(counts.max()).bit_length())][::-1]

    def preference(self, a: Floats, b: Floats) -> Floats:
        """How strongly the norm prefers merit `a` to merit `b`, from -100 to 100. A tie is 0."""
        sign, difference = _differences(a, b)
        return sign * self.strength(difference)


def preference_scale(norm: NormLike, prior: Floats, likelihood: Floats) -> PreferenceScale:
    """The scale of `norm` on a reference sample, whose ties are dropped."""
    norm = get_norm(norm)
    _, differences = _differences(*merit(prior, likelihood, [norm])[0].T)
    differences = differences[(differences > 0) & np.isfinite(differences)]
    if not differences.size:
        raise NoScaleError(
            f"{norm.name} ties on every pair of random questions, so it has no preference scale."
        )
    return PreferenceScale(np.sort(np.append(differences, 0.0)))


Scales = Mapping[Norm, PreferenceScale]


def scales_of(norms: Norms, prior: Floats, likelihood: Floats) -> Scales:
    """The preference scale of each norm that has one on this reference sample."""
    scales = {}
    for norm in resolve(norms, [(likelihood.shape[-2], likelihood.shape[-1])]):
        try:
            scales[norm] = preference_scale(norm, prior, likelihood)
        except NoScaleError as reason:
            log.warning("Left out: %s", reason)
    return scales


def disagreement_strength(first: Floats, second: Floats) -> Floats:
    """DStr: the geometric mean of two norms' signed preferences if they are opposed, else 0."""
    return np.sqrt(np.maximum(-first * second, 0.0)) + 0.0


def _differences(a: Floats, b: Floats) -> tuple[Floats, Floats]:
    """The sign and the size of a - b, both 0 in a tie."""
    sign = compare(a, b).astype(float)
    return sign, np.abs(np.subtract(a, b, out=np.zeros(sign.shape), where=sign != 0))
