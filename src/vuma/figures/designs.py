"""Figures of a design, and of the sample that it needs."""

import textwrap
from collections.abc import Sequence
from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullLocator, StrMethodFormatter

from vuma.figures.heat_maps import heat_map
from vuma.figures.names import shortened
from vuma.figures.style import PAGE, PaperFigure, colours, label, new_figure

_MODELS = ("#332288", "#BBBBBB", "#88CCEE", "#DDCC77", "#117733", "#882255")


def draw_design(predictions: pd.DataFrame, separation: pd.DataFrame) -> Figure:
    """Each norm's ranking of the questions, and each pair's separation."""
    if "model" in predictions:
        figure, bars = _rankings_in_set(predictions, len(separation))
    else:
        questions = [_short(question) for question in predictions.question.unique()]
        wide = max(1.3, 0.27 * len(questions))
        figure, (left, bars) = new_figure(
            PAGE - 1.3 + wide,
            max(1.3, 0.2 * len(separation)) + 0.6 + 0.045 * max(map(len, questions)),
            columns=2,
            width_ratios=[wide, 2],
            gridspec_kw={"wspace": 0.06},
        )
        _rankings(left, predictions, label_width=16)
        left.set(title="Predicted rank", xlabel="Question")
    _separation_bars(bars, separation.assign(model=""))
    bars.set_title(f"Score {separation.separation.min():.1f}")
    return figure


def _rankings_in_set(predictions: pd.DataFrame, pairs: int) -> tuple[Figure, Axes]:
    """Rows of panels, one for each environment, and below them the axes for the separations."""
    parts = [part for _, part in predictions.groupby("model", sort=False)]
    questions = [_short(question) for question in predictions.question.unique()]
    rows = -(-len(parts) // min(5, 20 // len(questions)))
    columns = -(-len(parts) // rows)
    panel = 0.22 * predictions.norm.nunique() + 0.45 + 0.045 * max(map(len, questions))
    heights = [rows * panel + 0.25, 0.8 + 0.2 * pairs]
    figure = PaperFigure((PAGE, sum(heights)), layout="constrained")
    halves = figure.add_gridspec(2, height_ratios=heights)
    above, below = figure.add_subfigure(halves[0]), figure.add_subfigure(halves[1])
    above.suptitle("Predicted rank of each question", size="medium")
    for place, part in enumerate(parts):
        axes = above.add_subplot(rows, columns, place + 1)
        _rankings(axes, part, label_width=30)
        axes.tick_params(labelleft=place % columns == 0)
        axes.set_title(f"Environment {place + 1}", size="small")
    return figure, below.add_subplot()


def _rankings(axes: Axes, predictions: pd.DataFrame, label_width: int) -> None:
    ranks = _grid(predictions, "norm", "question", "rank")
    _heat_map(axes, ranks, 1 - (ranks.to_numpy() - 1) / (len(ranks.columns) - 1))
    axes.set_yticks(np.arange(len(ranks)) + 0.5, [label(norm, label_width) for norm in ranks.index])
    _slanted(axes, [_short(question) for question in ranks.columns])


def draw_separations(separation: pd.DataFrame) -> Figure:
    """Each pair's separation, with a bar for each model."""
    pairs = len(separation.drop_duplicates(["norm_a", "norm_b"]))
    models = separation.model.nunique()
    figure, axes = new_figure(PAGE * 0.85, 1.1 + pairs * (0.07 + 0.125 * models))
    _separation_bars(axes, separation)
    if models:
        names = [_short(name) for name in separation.model.unique()]
        figure.legend(axes.containers, names, loc="outside upper center", ncols=3)
    return figure


def draw_curves(curves: pd.DataFrame) -> Figure:
    """Power against sample size: a panel for each model, noise model and level of noise."""
    figure, panels = _panels(curves, 2.2, 1.8, sharex=True, sharey=True)
    colour = colours(curves.norm)
    marker = dict(zip(colour, cycle("os^vDPX<>"), strict=False))
    lines = {}
    for axes, panel in panels:
        for target in (80, 95):
            axes.axhline(target, color="#BBBBBB", linewidth=0.6, zorder=0)
        for norm, curve in panel.groupby("norm", sort=False):
            name, sizes = str(norm), curve.participants
            band = 100 * curve.low, 100 * curve.high
            axes.fill_between(sizes, *band, color=colour[name], alpha=0.12, linewidth=0)
            (lines[name],) = axes.plot(
                sizes,
                100 * curve.power,
                color=colour[name],
                marker=marker[name],
                markersize=3.5,
                markerfacecolor="none",
                linewidth=1,
            )
        axes.set(xscale="log", ylim=(-4, 103))
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 3)))
        axes.xaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
        axes.xaxis.set_minor_locator(NullLocator())
        axes.set(xlabel="Simulated participants", ylabel="Power (%)")
        axes.label_outer()
    columns = int(figure.get_figwidth() // 2)
    figure.legend(lines.values(), map(label, lines), loc="outside lower center", ncols=columns)
    figure.set_figheight(figure.get_figheight() + 0.18 * len(lines) / columns)
    return figure


def draw_recovery(recovery: pd.DataFrame) -> Figure:
    """The model-recovery matrix of each model under each noise."""
    side = 0.27 * recovery.groupby("model").recovered.nunique().max()
    figure, panels = _panels(recovery, side + 0.1, side + 1.3, margin=1.5)
    for axes, panel in panels:
        percent = 100 * _grid(panel, "generating", "recovered", "share")
        _heat_map(axes, percent.round(), percent.to_numpy() / 100)
        _slanted(axes, [_group(name).replace("\n", " ") for name in percent.columns])
        place = axes.get_subplotspec()
        if place is not None and place.is_first_col():
            axes.set_yticks(np.arange(len(percent)) + 0.5, map(_group, percent.index))
    figure.supylabel("Norm that everyone follows")
    people = recovery.participants.iloc[0]
    figure.supxlabel(f"Winner (% of simulated studies of {people} participants)")
    return figure


def _panels(
    table: pd.DataFrame, width: float, height: float, margin: float = 0.6, **options: bool
) -> tuple[Figure, list[tuple[Axes, pd.DataFrame]]]:
    """A titled panel for each model, noise model and noise, with its rows."""
    panels = ["model", "noise_model", "noise"]
    table = table.iloc[np.lexsort([pd.factorize(table[key])[0] for key in panels[::-1]])]
    parts = [part for _, part in table.groupby(panels, sort=False)]
    columns = table.noise.nunique() if table.noise.nunique() > 1 else table.noise_model.nunique()
    rows = len(parts) // columns
    size = max(margin + width * columns, 4), 0.4 + height * rows
    figure, grid = new_figure(*size, rows, columns, squeeze=False, **options)
    for axes, part in zip(grid.flat, parts, strict=True):
        model, noise_model, noise = part[panels].iloc[0]
        axes.set_title(f"{_short(model)}\n{noise_model} noise {noise:g}".strip())
    return figure, list(zip(grid.flat, parts, strict=True))


def _separation_bars(axes: Axes, separation: pd.DataFrame) -> None:
    # Two models may list the same two norms in either order.
    names: dict[frozenset[str], str] = {}
    pairs = [
        names.setdefault(frozenset((a, b)), f"{label(a)} / {label(b)}")
        for a, b in zip(separation.norm_a, separation.norm_b, strict=True)
    ]
    row = {pair: place for place, pair in enumerate(names.values())}
    models = separation.assign(row=[row[pair] for pair in pairs]).groupby("model", sort=False)
    for place, ((_, model), colour) in enumerate(zip(models, cycle(_MODELS), strict=False)):
        height = 0.8 / len(models)
        bars = axes.barh(
            model.row - 0.4 + (place + 0.5) * height, model.separation, height, color=colour
        )
        axes.bar_label(bars, fmt="%.1f", padding=2, size="x-small")
    if not row:
        axes.text(50, 0, "No preference scales: see the log", ha="center")
    axes.set_yticks(range(len(row)), row)
    axes.set(xlabel="Separation (DStr)", xlim=(0, 115), ylim=(max(len(row), 1) - 0.4, -0.6))
    axes.set_xticks(range(0, 101, 25))
    axes.spines.bottom.set_bounds(0, 100)


def _grid(table: pd.DataFrame, rows: str, columns: str, values: str) -> pd.DataFrame:
    """A pivot that keeps the table's order."""
    grid = table.pivot(index=rows, columns=columns, values=values)
    return grid.reindex(index=table[rows].unique(), columns=table[columns].unique())


def _heat_map(axes: Axes, numbers: pd.DataFrame, darkness: np.ndarray) -> None:
    heat_map(axes, darkness, "Blues", numbers.map("{:g}".format), vmin=0, vmax=1.1)


def _slanted(axes: Axes, names: Sequence[str]) -> None:
    places = np.arange(len(names)) + 0.5
    axes.set_xticks(places, names, rotation=50, ha="right", rotation_mode="anchor")


def _group(name: str) -> str:
    """A group of norms, on two lines at most."""
    return textwrap.fill(label(name, 1_000), 20, max_lines=2, placeholder=" …")


def _short(name: str) -> str:
    """A user's name for something, cut in the middle, since names often differ at the end."""
    return shortened(name, 24, tail=10)
