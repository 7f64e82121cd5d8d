"""The figure of limiting cases."""

import math

import pandas as pd
from matplotlib.figure import Figure

from vuma.figures.pairs import draw_matrix
from vuma.figures.style import PAGE, colours, label, new_figure

_MOST_PANELS = 8
_DASHES = ("-", (0, (4, 2)), (0, (1, 1.5)), (0, (5, 1.5, 1, 1.5)))


def draw_dstr(cases: pd.DataFrame) -> Figure:
    """DStr against the prior: a panel for each norm, and a line for each norm that follows it.

    Too many norms for that are drawn as a matrix of each pair's highest DStr.
    """
    panels = cases.groupby("norm_a", sort=False)
    if len(panels) > _MOST_PANELS:
        pairs = cases.groupby(["norm_a", "norm_b"], sort=False).dstr.max().reset_index()
        return draw_matrix(pairs, pairs.dstr.rename("Highest DStr at any of the priors (0 to 100)"))
    colour = colours([*cases.norm_a, *cases.norm_b])
    dashes = {norm: _DASHES[i % len(_DASHES)] for i, norm in enumerate(cases.norm_b.unique())}
    columns = min(len(panels), 4)
    rows = math.ceil(len(panels) / columns)
    figure, grid = new_figure(
        min(PAGE, 2 + 1.8 * columns), 0.9 + 2 * rows, rows, columns, sharey=True, squeeze=False
    )
    for axes, (norm, panel) in zip(grid.flat, panels, strict=False):
        for other, line in panel.sort_values("prior").groupby("norm_b"):
            axes.plot(
                line.prior,
                line.dstr,
                color=colour[str(other)],
                linestyle=dashes[other],
                marker="o" if len(line) < 15 else "",
                markersize=3,
                label=label(str(other)),
            )
        axes.set(title=label(str(norm), 20), xlabel="P(first hypothesis)", ylim=(-2, 103))
    for axes in grid.flat[len(panels) :]:
        axes.remove()
    for axes in grid[:, 0]:
        axes.set_ylabel("Highest DStr (0 to 100)")
    lines = {line.get_label(): line for line in grid[0, 0].lines}
    handles = [lines[label(norm)] for norm in dashes]
    figure.legend(handles=handles, title="Against", loc="outside lower center", ncols=columns)
    return figure
