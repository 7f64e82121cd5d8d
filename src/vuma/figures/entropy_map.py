"""The heat map of people's responses against the Sharma-Mittal norms."""

import math
import textwrap

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from vuma.figures.heat_maps import heat_map
from vuma.figures.style import PAGE, new_figure

_MOST_TICKS = 20
_LANDMARKS = {
    (1, 1): ("o", "Information gain"),
    (math.inf, 2): ("s", "Probability gain"),
    (2, 2): ("^", "Quadratic entropy"),
}


def draw_entropy_map(fit: pd.DataFrame, title: str) -> Figure:
    """`mean_spearman` over order and degree. Its colours are fixed, so a flat map looks flat."""
    grid = fit.pivot(index="degree", columns="order", values="mean_spearman")
    figure, axes = new_figure(PAGE * 0.68, 4.2)
    cells = heat_map(axes, grid, "RdBu", vmin=-1, vmax=1)
    axes.invert_yaxis()
    figure.colorbar(cells, label="Mean Spearman correlation", ticks=[-1, -0.5, 0, 0.5, 1])
    for axis, values in ((axes.xaxis, grid.columns), (axes.yaxis, grid.index)):
        every = slice(None, None, -math.ceil(len(values) / _MOST_TICKS))
        names = [f"{value:.3g}".replace("inf", "\N{INFINITY}") for value in values]
        axis.set_ticks((np.arange(len(values)) + 0.5)[every], names[every])
    for text in axes.get_xticklabels():
        text.set_rotation(90 * (len(text.get_text()) > 1))  # upright, infinity would read as 8
    for (order, degree), (marker, name) in _LANDMARKS.items():
        if order in grid.columns and degree in grid.index:
            x, y = np.argmax(grid.columns == order) + 0.5, np.argmax(grid.index == degree) + 0.5
            axes.plot(x, y, marker, color="white", mec="black", ms=5, label=name)
    if axes.lines:
        figure.legend(loc="outside lower center", ncols=3, handletextpad=0)
    low, high = fit["mean_spearman"].min(), fit["mean_spearman"].max()
    span = f"Correlations from {low:z.2f} to {high:z.2f}".replace("-", "\N{MINUS SIGN}")
    lines = [*textwrap.wrap(title, 45), *[span] * pd.notna(low)]
    axes.set(xlabel="Order", ylabel="Degree", title="\n".join(lines))
    return figure
