"""The figure of how the norms order each model's questions."""

import math
import textwrap
from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from vuma.figures.heat_maps import heat_map
from vuma.figures.names import shortened
from vuma.figures.pairs import name_norms
from vuma.figures.style import PAGE, label, new_figure
from vuma.ties import ranks

_MOST_MODELS, _MOST_QUESTIONS = 12, 12
_MANY_NORMS, _MOST_WIDE_PANELS = 20, 4  # many norms need the page's width for each model


def draw_ranks(scores: Mapping[str, pd.DataFrame]) -> Figure:
    """A panel for each of the first models: its best questions, shaded by each norm's rank."""
    shown = dict(list(scores.items())[:_MOST_MODELS])
    norms = list(dict.fromkeys(norm for table in shown.values() for norm in table.columns[1:]))
    if wide := len(norms) > _MANY_NORMS:
        shown = dict(list(shown.items())[:_MOST_WIDE_PANELS])
    columns = 1 if wide else min(len(shown), 3 if len(norms) < 9 else 2)
    rows = math.ceil(len(shown) / columns)
    lines = np.zeros(rows * columns)
    lines[: len(shown)] = [min(len(table), _MOST_QUESTIONS) for table in shown.values()]
    heights = lines.reshape(rows, columns).max(axis=1)
    figure, grid = new_figure(
        PAGE if wide else min(PAGE, 2.2 + 1.8 * columns),
        1.5 + wide + 0.35 * rows + 0.15 * heights.sum(),
        rows,
        columns,
        squeeze=False,
        height_ratios=heights,
    )
    for index, (axes, (name, table)) in enumerate(zip(grid.flat, shown.items(), strict=False)):
        place = table.iloc[:, 1:].apply(lambda values: ranks(values.to_numpy(float)))
        kept = sorted(place.min(axis=1).nsmallest(_MOST_QUESTIONS).index)
        height = 1 - (place - 1) / max(len(table) - 1, 1)
        cells = heat_map(axes, height.reindex(kept, columns=norms), "Blues", vmin=0, vmax=1)
        if len(place.columns) < len(norms):  # or a norm that is left out would seem to rank last
            axes.patch.set(hatch="////", edgecolor="#BBBBBB")
        top = (place == place.min()).reindex(kept, columns=norms, fill_value=False)
        y, x = top.to_numpy(bool).nonzero()
        axes.plot(x + 0.5, y + 0.5, "o", color="white", markeredgecolor="black", markersize=3.5)
        names = [shortened(text, 16) for text in table.question[kept]]
        axes.set_yticks(np.arange(len(kept)) + 0.5, names)
        lowest = index + columns >= len(shown)
        if lowest and wide:
            name_norms(axes.xaxis, norms)
            axes.tick_params("x", labelrotation=90)
        elif lowest:
            axes.set_xticks(np.arange(len(norms)) + 0.5, map(label, norms), rotation=45, ha="right")
        cut = f" ({len(kept)} of {len(table):,})" if len(kept) < len(table) else ""
        axes.set_title(textwrap.fill(name + cut, 28), size="small")
    for axes in grid.flat[len(shown) :]:
        axes.remove()
    bar = figure.colorbar(cells, ax=figure.axes, location="top", shrink=0.4, aspect=30)
    bar.set_ticks([0, 1], labels=["Ranked last", "Ranked first"])
    if len(shown) < len(scores):
        figure.supxlabel(f"The first {len(shown)} of {len(scores):,} models", size="small")
    return figure
