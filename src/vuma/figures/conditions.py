"""The conditions of a study side by side, with each person as a point."""

import math
import textwrap
from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from vuma.behaviour.verdict import Outcome
from vuma.figures.means import commonest, margin
from vuma.figures.names import shortened
from vuma.figures.style import PAGE, colours, label, new_figure

_CONDITIONS, _NORMS, _POINTS = 8, 4, 500  # the most that are shown; points, in each condition
_FAILED = (Outcome.MISFIT, Outcome.NOT_CONVERGED)


def draw_conditions(tables: Mapping[str, pd.DataFrame], title: str) -> Figure:
    """A column for each of the commonest norms, with its share above and its efficiency below.

    People's weights in a blend come last.
    """
    conditions, people, weights = tables["conditions"], tables["people"], tables["weights"]
    if len(conditions) > 1:
        conditions = conditions[1:]
    if len(conditions) > _CONDITIONS:
        title += f" (the largest {_CONDITIONS} of {len(conditions)} conditions)"
        conditions = conditions.nlargest(_CONDITIONS, "people").sort_index()
    names = conditions["condition"].tolist()
    failed = conditions.reindex(columns=["verdict"])["verdict"].isin(_FAILED).tolist()
    norms = commonest(tables["norms"], _NORMS)
    columns = len(norms) + bool(len(weights))
    width = min(PAGE * 1.3, 0.7 + columns * max(1.5, 0.3 * len(names)))
    figure, grid = new_figure(max(width, 3.5), 4.8, 2, columns, sharex=True, squeeze=False)
    palette = colours(tables["norms"]["norm"])
    for (above, below), norm in zip(grid.T, norms.itertuples(), strict=False):
        colour = palette[str(norm.norm)]
        own = people[people["norm"] == norm.norm]
        shares, means = (
            table[table[key] == value].set_index("condition").reindex(names)
            for table, key, value in (
                (tables["condition_shares"], "group", norm.group),
                (tables["efficiency"], "norm", norm.norm),
            )
        )
        _people(above, own, "posterior", names, colour)
        _means(above, shares["share"], shares["share_low"], shares["share_high"])
        _people(below, own, "efficiency", names, colour)
        reach = margin(means["efficiency_se"], means["people"])
        _means(below, means["efficiency"], means["efficiency"] - reach, means["efficiency"] + reach)
        below.plot(means["random_efficiency"].tolist(), "_", color="#555555", ms=16)
        above.set_title(textwrap.fill(label(str(norm.group), 99), 18, max_lines=2), size="small")
        for axes in (above, below):
            axes.tick_params(labelleft=axes in grid[:, 0])
    grid[0, 0].set_ylabel("Share of people\n(points: chance of following it)")
    grid[1, 0].set_ylabel("Efficiency\n(dash: a random asker)")
    if len(weights):
        grid[0, -1].remove()
        axes, mean = grid[1, -1], conditions["weight"]
        _people(axes, weights, "weight", names, "#44AA99")
        _means(axes, mean, conditions["weight_low"], conditions["weight_high"])
        axes.set_ylabel("Weight of the blend's first norm")
    short = [shortened(str(n), 18, tail=6) + "*" * f for n, f in zip(names, failed, strict=True)]
    if any(failed):
        figure.supxlabel(
            "* The fit fails, so the shares do not say what people follow", size="small"
        )
    for axes in grid[1]:
        axes.set_xticks(range(len(names)), short, rotation=40, ha="right", rotation_mode="anchor")
        axes.set_xlim(-0.6, len(names) - 0.4)
    figure.suptitle(textwrap.fill(title, math.floor(11 * max(width, 3.5))), size="medium")
    return figure


def _people(axes: Axes, rows: pd.DataFrame, column: str, names: list[str], colour: str) -> None:
    import seaborn as sns  # not before `run_job`, which spares a job most of this import

    place = rows["condition"].map({name: n for n, name in enumerate(names)})
    rows = rows.assign(x=place).dropna(subset=["x", column]).groupby("x").head(_POINTS)
    spread = np.arange(len(rows)) * (5**0.5 - 1) / 2 % 1 - 0.5  # even, and the same every time
    sns.scatterplot(
        x=rows["x"].to_numpy(float) + 0.55 * spread,
        y=rows[column].to_numpy(float),
        ax=axes,
        s=9,
        color=colour,
        alpha=0.55,
        linewidth=0,
    )
    axes.set_ylim(-0.04, 1.04)


def _means(axes: Axes, mean: pd.Series, low: pd.Series, high: pd.Series) -> None:
    axes.vlines(range(len(mean)), low, high, color="black", lw=1.2)
    axes.plot(mean.tolist(), "o", color="black", ms=3.5)
