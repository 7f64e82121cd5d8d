"""The rates at which people turn each card, against each norm's at its best base rates."""

import math
import textwrap

import pandas as pd
from matplotlib.figure import Figure

from vuma.figures.style import PAGE, label, new_figure

_CARDS = {
    "A": ("o", "#332288"),
    "K": ("s", "#44AA99"),
    "2": ("^", "#DDCC77"),
    "3": ("D", "#CC6677"),
}
_IN_A_ROW, _MOST = 3, 12  # panels


def draw_rates(rates: pd.DataFrame, parameters: pd.DataFrame, title: str) -> Figure:
    """A panel for each norm, with a point for each card in each condition."""
    norms = rates["norm"].unique()[:_MOST]
    columns = min(len(norms), _IN_A_ROW)
    rows = math.ceil(len(norms) / columns)
    size = max(3.5, PAGE * columns / _IN_A_ROW), 0.7 + 2.4 * rows
    figure, grid = new_figure(*size, rows, columns, sharex=True, sharey=True, squeeze=False)
    area = 28 if rates["condition"].nunique() < 5 else 8
    for axes, norm in zip(grid.flat, norms, strict=False):
        axes.plot([0, 100], [0, 100], color="#BBBBBB", lw=0.8, zorder=0)
        for card, (marker, colour) in _CARDS.items():
            own = rates[(rates["norm"] == norm) & (rates["question"] == card)]
            x, y = 100 * own["predicted"], 100 * own["observed"]
            axes.scatter(x, y, area, colour, marker=marker, lw=0, alpha=0.85, label=card)
        g2 = parameters["g2"][parameters["norm"] == norm].sum()
        axes.set_title(f"{label(norm, 26)}\nG\N{SUPERSCRIPT TWO} = {g2:,.1f}", size="small")
        axes.set(xlim=(-3, 103), ylim=(-3, 103), aspect=1)
    for place in range(len(norms), grid.size):
        grid.flat[place].remove()
        grid.flat[place - columns].tick_params(labelbottom=True)
    grid[0, 0].legend(title="Card", handletextpad=0, borderaxespad=0, labelspacing=0.2)
    figure.supxlabel("Predicted (% who turn it)")
    figure.supylabel("Observed (%)")
    figure.suptitle(textwrap.fill(title, 25 * columns + 10), size="medium")
    return figure
