"""The figure of a sweep over the settings of games."""

import math

import numpy as np
import pandas as pd
from matplotlib.colors import SymLogNorm
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from vuma.figures.heat_maps import heat_map
from vuma.figures.sparse import LINES
from vuma.figures.style import PAGE, colours, label, new_figure
from vuma.studies.intervals import Z95

# The first of these that varies runs along the horizontal axis.
_SETTINGS = {
    "sparsity": "Sparsity",
    "explicit": "Rules held",
    "hypotheses": "Hypotheses",
    "available_queries": "Queries available",
    "skip_useless": "Useless queries",
    "copy": "Space",
}
_RIVALS = {
    "negative_test": "the negative test",
    "random": "random queries",
    "limited_bisection": "limited bisection",
    "optimal": "the optimal strategy",
}
_LABELLED_COLUMNS, _LABELLED_ROWS = 9, 16  # larger maps have no room for numbers


def draw_sweep(summary: pd.DataFrame, shuffled: pd.DataFrame | None = None) -> Figure:
    """Mean queries against one varied setting, or the positive test's lead over several."""
    table = summary.assign(copy="original")
    if shuffled is not None:
        table = pd.concat([table, shuffled.assign(copy="shuffled")], ignore_index=True)
    table["skip_useless"] = table["skip_useless"].map({False: "asked", True: "skipped"})
    across, *others = (key for key in _SETTINGS if table[key].nunique() > 1)
    if others not in ([], ["copy"]):
        return _maps(table, across, others)
    return _means(table, across)


def _means(table: pd.DataFrame, across: str) -> Figure:
    copies = table.groupby("copy")
    width = PAGE if len(copies) > 1 else PAGE * 0.75
    figure, (panels,) = new_figure(width, 3, columns=len(copies), sharey=True, squeeze=False)
    for axes, (copy, rows) in zip(panels, copies, strict=True):
        for place, (strategy, colour) in enumerate(colours(rows["strategy"]).items()):
            line = rows[rows["strategy"] == strategy].sort_values(across)
            y, margin = line["mean_queries"], Z95 * line["mean_queries_se"]
            style = {"yerr": margin, "color": colour, "label": label(strategy)}
            if across == "skip_useless":
                bars = axes.bar(np.arange(2) + (place - 3) * 0.13, y, 0.12, **style)
                axes.bar_label(bars, fmt="%.2f", size="x-small", padding=2, rotation=90)
                axes.set_xticks([0, 1], line[across])
            else:
                dashes = LINES.get(strategy, "-")
                axes.errorbar(line[across], y, marker="o", ms=3, lw=1.3, ls=dashes, **style)
                axes.xaxis.set_major_locator(MaxNLocator(6, integer=across != "sparsity"))
        axes.margins(y=0.15)
        axes.set(xlabel=_SETTINGS[across], title=f"The {copy} space" * (len(copies) > 1))
    panels[0].set(ylabel="Mean queries per game", ylim=(0, None))
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside right center")
    return figure


def _maps(table: pd.DataFrame, across: str, others: list[str]) -> Figure:
    cells = table.set_index(["strategy", *others, across]).sort_index()
    rows, columns = cells.loc["random"]["extra_queries"].unstack().shape
    labelled = columns <= _LABELLED_COLUMNS and rows <= _LABELLED_ROWS
    height = 2.4 + 0.48 * min(max(rows, 3), _LABELLED_ROWS)
    figure, grid = new_figure(PAGE, height, 2, 2, sharex=True, sharey=True)
    reach = max(1, cells.loc[list(_RIVALS), "extra_queries"].abs().max())
    scale = SymLogNorm(1, vmin=-reach, vmax=reach)
    for axes, (rival, name) in zip(grid.flat, _RIVALS.items(), strict=True):
        lead = cells.loc[rival]["extra_queries"].unstack()
        clear = (lead.abs() > Z95 * cells.loc[rival]["extra_queries_se"].unstack()).to_numpy()
        texts = np.vectorize(_number)(lead, clear) if labelled else None
        mesh = heat_map(axes, lead, "RdBu", texts, norm=scale)
        axes.set_ylim(0, rows)
        if not labelled:
            axes.plot(*(np.argwhere(~clear) + 0.5).T[::-1], "k.", markersize=2)
        axes.set_title(f"Against {name}")

    for axis, values, most in (
        (grid[1, 0].xaxis, lead.columns, _LABELLED_COLUMNS),
        (grid[1, 0].yaxis, lead.index, _LABELLED_ROWS),
    ):
        places = np.arange(0, len(values), math.ceil(len(values) / most))
        axis.set_ticks(places + 0.5, list(map(_tick, values[places])))
    for index in range(2):
        grid[1, index].set_xlabel(_SETTINGS[across])
        grid[index, 0].set_ylabel(",\n".join(_SETTINGS[key] for key in others))
    marks = [sign * 10**power for power in range(5) for sign in (-1, 1) if 10**power <= reach]
    figure.colorbar(
        mesh,
        ax=grid,
        location="bottom",
        shrink=0.6,
        aspect=40,
        ticks=[0, *marks],
        format="{x:g}",
        label="Mean queries that the positive test saves\n"
        f"({'brackets' if labelled else 'dots'}: the 95% interval includes 0)",
    ).minorticks_off()
    return figure


def _number(value: float, clear: bool) -> str:
    text = f"{value:z.{1 if abs(value) < 9.95 else 0}f}".replace("-", "\N{MINUS SIGN}")
    return text if clear else f"({text})"


def _tick(value: object) -> str:
    return ", ".join(map(str, value)) if isinstance(value, tuple) else str(value)
