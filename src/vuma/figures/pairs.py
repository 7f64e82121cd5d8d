"""A value for every pair of many norms, on one page however many they are."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axis import Axis
from matplotlib.figure import Figure

from vuma.figures.heat_maps import heat_map
from vuma.figures.names import shortened
from vuma.figures.style import PAGE, label, new_figure

_MOST_NAMES = 64


def draw_matrix(pairs: pd.DataFrame, below: pd.Series, above: pd.Series | None = None) -> Figure:
    """Each pair's values, in the two triangles of a square. A series' name labels its colours."""
    norms = pd.Index(dict.fromkeys([*pairs.norm_a, *pairs.norm_b]))
    a, b = norms.get_indexer(pairs.norm_a), norms.get_indexer(pairs.norm_b)
    figure, axes = new_figure(PAGE, PAGE + 0.6)
    for values, cells, shades, side in (
        (below, (b, a), "viridis", "bottom"),
        (above, (a, b), "Oranges", "top"),
    ):
        if values is not None:
            square = np.full((len(norms), len(norms)), np.nan)
            square[cells] = values
            top = max(values.max(), 1)
            image = heat_map(axes, square, shades, vmin=0, vmax=top, square=True, rasterized=True)
            figure.colorbar(image, location=side, shrink=0.5, pad=0.02, label=values.name)
    for axis in (axes.xaxis, axes.yaxis):
        name_norms(axis, list(norms))
    axes.tick_params("x", labelrotation=90)
    return figure


def name_norms(axis: Axis, norms: Sequence[str]) -> None:
    """Label an axis as wide as a page with these norms, or as many as fit, evenly spaced."""
    step = math.ceil(len(norms) / _MOST_NAMES)
    names = [shortened(label(norm, 200), 32, tail=14) for norm in norms[::step]]
    size = "small" if len(names) <= 32 else "xx-small"
    axis.set_ticks(np.arange(0, len(norms), step) + 0.5, names, size=size)
