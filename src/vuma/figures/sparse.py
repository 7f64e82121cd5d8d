"""The figure of a game's course: Perfors and Navarro's (2009) Figures 1 and 2."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator

from vuma.figures.style import PAGE, colours, label, new_figure
from vuma.studies.intervals import Z95

# The optimal strategy starts as the positive test does, so it is dotted to leave that in view.
LINES = {"optimal": ":", "ideal_bisection": "--"}
_LONG = 40  # queries; longer games get a logarithmic axis


def draw_curves(curves: pd.DataFrame, shuffled: pd.DataFrame | None = None) -> Figure:
    """Rules remaining and the chance of identification, with a second row for a shuffled copy."""
    tables = [curves] if shuffled is None else [curves, shuffled]
    figure, grid = new_figure(
        PAGE, 0.8 + 2.3 * len(tables), len(tables), 2, sharex=True, sharey="col", squeeze=False
    )
    for (left, right), table, title in zip(
        grid, tables, ("The space", "A shuffled copy of equal sparsity"), strict=False
    ):
        _lines(left, table, "remaining", 1)
        _lines(right, table, "identified", 100)
        left.set(yscale="log", ylabel="Mean rules remaining")
        right.set(ylabel="Rule identified (% of games)", ylim=(-2, 102))
        if shuffled is not None:
            left.set_title(title, loc="left")

    left, right = grid[-1]
    _plain_logarithms(left, "y", (1, 2, 5) if curves["remaining"].max() < 2000 else (1,))
    last = max(map(_queries_of_interest, tables))
    if last > _LONG:
        left.set_xscale("log")
        _plain_logarithms(left, "x", (1, 3))
    else:
        left.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    left.set(xlabel="Queries asked", xlim=(int(last > _LONG), last))
    right.set(xlabel="Queries asked")
    figure.legend(*left.get_legend_handles_labels(), loc="outside lower center", ncols=4)
    return figure


def _lines(axes: Axes, curves: pd.DataFrame, column: str, scale: float) -> None:
    for strategy, colour in colours(curves["strategy"]).items():
        line = curves[curves["strategy"] == strategy]
        x, y, margin = line["queries"], scale * line[column], Z95 * scale * line[f"{column}_se"]
        low, high = (y - margin).clip(lower=int(column == "remaining")), y + margin
        axes.fill_between(x, low, high, color=colour, alpha=0.2, linewidth=0)
        style = LINES.get(strategy, "-") if len(line) > 1 else "o"  # no query was needed
        axes.plot(x, y, style, color=colour, lw=1.3, label=label(strategy))


def _queries_of_interest(curves: pd.DataFrame) -> int:
    """The queries within which all but the slowest strategy end 99% of their games."""
    needed = curves[curves["identified"] >= 0.99].groupby("strategy")["queries"].min()
    return max(1, int(needed.nlargest(2).min()))


def _plain_logarithms(axes: Axes, which: str, leading: tuple[int, ...]) -> None:
    axis = axes.xaxis if which == "x" else axes.yaxis
    axis.set_major_locator(LogLocator(subs=leading))
    axis.set_minor_locator(NullLocator())
    axis.set_major_formatter("{x:,.8g}")
