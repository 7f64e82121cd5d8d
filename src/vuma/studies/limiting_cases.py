"""Simulation 2 of Nelson (2005): the two questions on which two norms disagree most.

DStr rises with each norm's difference in usefulness. So the question that the first norm prefers
lies on the Pareto front of questions that are good by that norm and bad by the other, and the
second question on the opposite front. The search takes both fronts from a grid, tries their
points against each other, and repeats on finer grids around the best.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from vuma.beliefs import Floats, yes_or_no
from vuma.errors import InputError
from vuma.scoring import merit
from vuma.studies.preference import (
    Scales,
    disagreement_strength,
)

FEATURES = ("a_given_first", "a_given_second", "b_given_first", "b_given_second")

_STEPS = 72  # of the first grid, along each side of the square
_EDGE = 1e-9  # a place this far outside the grid stands for a probability of 0 or 1
# The later grids' steps. Zooming twice, out of step, frees a search that stalled on a ridge.
_ZOOMS = (1, 0.37, 0.14, 0.05, 0.31, 0.11, 0.04, 0.011, 0.002)
_AROUND = np.mgrid[-3:4, -3:4].reshape(2, 1, -1)
_FRONT = 64  # points tried from each front
_LEADERS = 4  # points on each front to zoom in on


def limiting_cases(scales: Scales, priors: Sequence[float], margin: float = 0.0001) -> Floats:
    """The `FEATURES` (priors, 4) of the highest DStr between the two norms of `scales`.

    A feature probability is 0, 1, or at least `margin` from both. Of a question's symmetric
    copies, this gives the one whose yes favours the first hypothesis, and of questions that both
    norms value alike, the weakest. Where the norms cannot disagree, every probability is 0.5.
    """
    if len(scales) != 2 or not all(0 < prior < 1 for prior in priors):
        raise InputError("A limiting case needs two norms, and priors between 0 and 1.")
    axis = _axis(margin)
    return np.array([_search(scales, prior, axis) for prior in priors]).reshape(-1, 4)


def preferences(scales: Scales, priors: Floats, features: Floats) -> Floats:
    """Each norm's preference (K, N) for question a over b, given priors (N,), features (N, 4)."""
    merits = merit(yes_or_no(priors), yes_or_no(features.reshape(-1, 2, 2)), list(scales))
    return np.array([s.preference(*m.T) for s, m in zip(scales.values(), merits, strict=True)])


def case_columns(
    scales: Scales, priors: Sequence[float], found: Sequence[Floats]
) -> dict[str, NDArray[np.generic]]:
    """The table of cases, from the features `found` for each pair of norms in turn."""
    if len(scales) < 2:
        raise InputError("Limiting cases need two norms with a preference scale.")
    names = np.array([norm.name for norm in scales])
    a, b = np.repeat(np.triu_indices(len(names), 1), len(priors), axis=1)
    prior, features, rows = np.resize(priors, len(a)), np.vstack(found), np.arange(len(a))
    signed = preferences(scales, prior, features)
    return {
        "norm_a": names[a],
        "norm_b": names[b],
        "prior": prior,
        **dict(zip(FEATURES, features.T, strict=True)),
        "dstr": disagreement_strength(signed[a, rows], signed[b, rows]),
        **{f"{name}_preference": column for name, column in zip(names, signed, strict=True)},
    }


def scale_columns(scales: Scales) -> dict[str, NDArray[np.generic]]:
    """The difference in usefulness at each whole percentile of each norm's scale."""
    strength = np.arange(101)
    differences = {norm.name: np.percentile(s.differences, strength) for norm, s in scales.items()}
    return {"strength": strength, **differences}


def _axis(margin: float) -> Floats:
    """Probabilities from `margin` to 1 - `margin`, evenly spaced mid-way and dense at the ends."""
    p = np.geomspace(margin, 0.5, 2000)
    spacing = 12 * p + np.log(p / (1 - p))
    lower = np.interp(np.linspace(spacing[0], spacing[-1], _STEPS // 2 + 1), spacing, p)
    return np.concatenate([lower, 1 - lower[-2::-1]])


@cache
def _first_grid() -> Floats:
    """Places (2, N) on the axis: the whole square, and finely its edges, where most optima lie."""
    side = np.array([_STEPS + _EDGE, *range(_STEPS, -1, -1), -_EDGE])
    top, bottom = side[:1], side[-1:]
    fine = np.linspace(_STEPS, 0, 16 * _STEPS + 1)
    grids = (
        np.meshgrid(x, y, indexing="ij") for x, y in [(side, side), (top, fine), (fine, bottom)]
    )
    return np.hstack([np.reshape(grid, (2, -1)) for grid in grids])


def _search(scales: Scales, prior: float, axis: Floats) -> Floats:
    first, second = scales.values()
    norms, belief = list(scales), yes_or_no(prior)
    # To most norms, a question is as good as its mirror image, in which yes and no change places.
    symmetric = not any(norm.needs_yes or norm.own for norm in norms)
    places = _first_grid() if symmetric else np.hstack([_first_grid(), _STEPS - _first_grid()])
    best, best_features = 0.0, np.full(4, 0.5)
    for step in (*_ZOOMS, 0):
        if symmetric:
            canonical = places[0] >= places[1]
            if prior == 0.5:  # the hypotheses can swap too
                canonical &= places.sum(axis=0) >= _STEPS - _EDGE / 2
            places = places[:, canonical]
        yes = np.interp(places.T, np.arange(_STEPS + 1), axis, left=0, right=1)
        x, y = merit(belief, yes_or_no(yes), norms)
        a, b = _front(x, y, places), _front(y, x, places)
        dstr = np.maximum(first.preference(x[a, None], x[b]), 0)
        dstr *= second.preference(y[b], y[a, None])
        i, j = np.unravel_index(dstr.argmax(), dstr.shape)
        if dstr[i, j] > best * (1 + 1e-12):
            best, best_features = dstr[i, j], yes[[a[i], b[j]]].ravel()
        leaders = [*a[_highest(dstr.max(axis=1))], *b[_highest(dstr.max(axis=0))]]
        places = _around(places[:, leaders], step)
    return best_features


def _around(leaders: Floats, step: float) -> Floats:
    """The leaders and grids around them. One step out lands on the margin, two on 0 or 1."""
    grids = (leaders[..., None] + step * _AROUND).reshape(2, -1)
    inside = grids.clip(0, _STEPS)
    beyond = grids - inside
    return np.hstack([leaders, inside + _EDGE * np.sign(beyond) * (np.abs(beyond) > 1.5 * step)])


def _front(high: Floats, low: Floats, places: Floats) -> NDArray[np.intp]:
    """Up to `_FRONT` evenly spread points that no other beats on both `high` and -`low`."""
    gap = places[0] - places[1]
    order = np.lexsort((np.abs(gap), gap < 0, low, -high))
    lowest = np.minimum.accumulate(low[order])
    front: NDArray[np.intp] = order[np.append(True, lowest[1:] < lowest[:-1])]
    if len(front) <= _FRONT:
        return front
    # Spread by distance, or the fine grid on the edges would crowd out the rest.
    along = np.abs(np.diff(places[:, front], prepend=0)).max(axis=0).clip(max=1).cumsum()
    chosen: NDArray[np.intp] = along.searchsorted(np.linspace(along[0], along[-1], _FRONT))
    return front[np.unique(chosen)]


def _highest(values: Floats) -> NDArray[np.intp]:
    return np.argsort(-values, kind="stable")[:_LEADERS]
