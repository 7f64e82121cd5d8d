"""Preference strength and disagreement strength (DStr), as in Nelson's (2005) Appendix B."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from vuma.beliefs import Floats
from vuma.errors import InputError
from vuma.norms.catalogue import NormLike, Norms, get_norm, resolve
from vuma.norms.questions import Norm
from vuma.scoring import merit
from vuma.seeds import generator
from vuma.ties import compare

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
        order = np.argsort(difference, axis=None)  # in order, the look-ups stay in the cache
        above = np.empty(difference.shape, dtype=np.intp)
        above.put(order, np.searchsorted(known, difference.take(order)).clip(1))
        # Not np.interp, whose slopes overflow between the tiny differences of a high degree.
        within = (difference - known[above - 1]) / (known[above] - known[above - 1])
        percentile: Floats = (above - 1 + within) * (100 / last)
        return percentile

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
