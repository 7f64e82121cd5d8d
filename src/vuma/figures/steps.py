"""Logged games: how good people's questions are from step to step, and how many they need."""

import textwrap

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from vuma.figures.means import commonest, margin
from vuma.figures.names import shortened, words
from vuma.figures.style import PAGE, label, new_figure

_COLOURS = ("#332288", "#CC6677", "#44AA99", "#DDCC77", "#882255", "#88CCEE")
_NORMS, _FEWEST = 3, 3  # the most norms that are shown, and the fewest people at a step


def draw_steps(
    steps: pd.DataFrame, lengths: pd.DataFrame, by_norm: pd.DataFrame, title: str
) -> Figure:
    """Efficiency and useless questions by step, beside a random asker in the same states."""
    named = steps["condition"].unique().tolist()
    conditions = (named[1:] or named)[: len(_COLOURS)]
    if len(named) - 1 > len(conditions):
        title += f" (the first {len(conditions)} of {len(named) - 1} conditions)"
    steps = steps[steps["people"] >= min(_FEWEST, steps["people"].max())]
    norms = commonest(by_norm, _NORMS)["norm"].tolist()
    planned = lengths["model"].nunique() == 1 and (lengths["asker"] != "people").any()
    figure, grid = new_figure(PAGE, 5, 2, _NORMS)
    colour = dict(zip(conditions, _COLOURS, strict=False))
    panels = [(axes, norm, "efficiency") for axes, norm in zip(grid[0], norms, strict=False)]
    for axes, norm, column in [*panels, (grid[1, 0], norms[0], "useless_share")]:
        for condition, marker in zip(conditions, "os^vDP", strict=False):
            rows = steps[(steps["norm"] == norm) & (steps["condition"] == condition)]
            style = {"color": colour[condition], "lw": 1}
            name = shortened(str(condition), 30)
            axes.plot(rows["step"], rows[column], marker=marker, ms=3, label=name, **style)
            axes.plot(rows["step"], rows[f"random_{column}"], ":", **style)
            if column == "efficiency":
                mean, reach = rows[column], margin(rows["efficiency_se"], rows["people"])
                band = {"color": colour[condition], "alpha": 0.15, "lw": 0}
                axes.fill_between(rows["step"], mean - reach, mean + reach, **band)
        axes.set(xlabel="Step", ylim=(-0.03, 1.03))
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
        if column == "efficiency":
            axes.set_title(label(norm, 24), size="small")
    grid[0, 0].set_ylabel("Efficiency")
    grid[1, 0].set_ylabel("Share of useless questions")
    grid[1, 0].plot([], ":", color="black", lw=1, label="A random asker in their place")
    figure.legend(*grid[1, 0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    for axes in [*grid[0, len(norms) :], grid[1, 1], *grid[1, 2:][int(planned) :]]:
        axes.remove()
    if planned:
        _lengths(grid[1, 2], lengths[lengths["asker"].isin(["people", "optimal", *norms])], colour)
    figure.suptitle(textwrap.fill(title, 80), size="medium")
    return figure


def _lengths(axes: Axes, lengths: pd.DataFrame, colour: dict[str, str]) -> None:
    people = lengths[(lengths["asker"] == "people") & lengths["condition"].isin(colour)]
    plans = lengths[lengths["asker"] != "people"]
    names = [shortened(str(name), 26) for name in people["condition"]]
    for plan in plans.itertuples():
        best = "Optimal plan" if plan.proved is True else "Best plan found"
        names.append(best if plan.asker == "optimal" else f"Greedy {words(str(plan.asker))}")
    rows = pd.concat([people, plans])
    shades = [colour[name] for name in people["condition"]] + ["#BBBBBB"] * len(plans)
    reach = margin(rows["questions_se"], rows["people"])
    axes.barh(
        range(len(rows)), rows["questions"], 0.7, xerr=reach, color=shades, error_kw={"lw": 1}
    )
    axes.set_yticks(range(len(rows)), names)
    for text in axes.get_yticklabels():
        text.set_in_layout(False)  # they take the room of the empty panel
    axes.yaxis.set_in_layout(False)
    axes.set(xlabel="Questions in a solved game")
    axes.invert_yaxis()
