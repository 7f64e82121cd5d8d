"""Figures of what greedy plans lose against the best plan."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from vuma.figures.names import heading
from vuma.figures.style import PAGE, colours, label, new_figure
from vuma.studies.intervals import Z95

GOALS = ("budget", "confidence")
_SHAPE = ("hypotheses", "questions", "sparsity", "priors")
_MEASURES = {
    "expected_questions": "Expected questions",
    "worst_case_questions": "Questions at worst",
    "expected_cost": "Expected cost",
    "accuracy": "Chance of a right guess",
    "information": "Information (bits)",
    "payoff": "Expected payoff",
}
_MARKERS = "osD^v<>pP*X"
_MOST_BARS, _MOST_MARKERS, _MOST_SETTINGS = 40, 12, 40


def planner_label(row: pd.Series) -> str:
    """What figures call the planner of a summary's row. An optimum says if it is not proved."""
    name = _name(row)
    unproved = pd.notna(row["proved"]) and not row["proved"]
    return name.replace("Optimal", "Best found") + " (not proved)" if unproved else name


def _name(row: pd.Series) -> str:
    names = {
        "optimal_information": "Optimal for information",
        "optimal_payoff": "Optimal for payoff",
    }
    if "budget" in row and "reached" not in row:
        names["optimal"] = "Optimal for guessing"
    return names.get(row["planner"]) or label(row["planner"])


def planner_colours(planners: Sequence[str]) -> dict[str, str]:
    own = {"optimal_information": "#666666", "optimal_payoff": "#AAAAAA"}
    return colours(planner for planner in planners if planner not in own) | own


def settings_text(row: pd.Series, keys: Sequence[str], separator: str = ", ") -> str:
    """Those of the settings `keys` that the row has, in words."""
    values = {key: row[key] for key in keys if key in row and pd.notna(row[key])}
    return separator.join(
        f"{key} {value}" if isinstance(value, str) else f"{key} {value:g}"
        for key, value in values.items()
    )


def measures(summary: pd.DataFrame) -> list[str]:
    """The columns by which the plans of this summary are compared."""
    if "expected_cost" in summary:
        priced = not np.allclose(summary["expected_cost"], summary["expected_questions"])
        return ["expected_cost"] * priced + ["expected_questions", "worst_case_questions"]
    asked, paid = (
        ["expected_questions"] * ("reached" in summary),
        ["payoff"] * ("payoff" in summary),
    )
    return [*asked, *paid, "accuracy", "information"]


def draw_summary(summary: pd.DataFrame, title: str) -> Figure:
    """The planners side by side, for a space, a belief model or random spaces."""
    keys = [key for key in (*GOALS, *_SHAPE) if key in summary]
    swept = [key for key in keys if summary[key].nunique(dropna=False) > 1]
    crowded = bool(swept) or "share_short" in summary
    summary, cut = _first(
        summary, ["planner"], _MOST_MARKERS if crowded else _MOST_BARS, "planners"
    )
    if swept:
        summary, more = _first(summary, swept, _MOST_SETTINGS, "settings")
        cut += more
    if "share_short" in summary:
        figure = _draw_shortfall(summary, swept)
    else:
        figure = _draw_sweep(summary, swept) if swept else _draw_bars(summary)
    fixed = settings_text(summary.iloc[0], [key for key in keys if key not in swept])
    figure.suptitle(heading(title, fixed) + cut, size="medium", wrap=True)
    return figure


def _first(
    summary: pd.DataFrame, keys: list[str], most: int, what: str
) -> tuple[pd.DataFrame, str]:
    """The rows with the first `most` values of these keys, and a line for the title if any go."""
    groups = summary.groupby(keys, sort=False, dropna=False)
    note = f"\nThe first {most} of {groups.ngroups:,} {what}; summary.csv has them all"
    return summary[groups.ngroup() < most], note * (groups.ngroups > most)


def _draw_bars(summary: pd.DataFrame) -> Figure:
    shown = measures(summary)
    figure, panels = new_figure(PAGE, 1 + 0.22 * len(summary), columns=len(shown), sharey=True)
    names = [planner_label(row) for _, row in summary.iterrows()]
    colour = summary["planner"].map(planner_colours(list(summary["planner"])))
    for axes, measure in zip(panels, shown, strict=True):
        bars = axes.barh(range(len(names)), summary[measure], color=colour, tick_label=names)
        axes.bar_label(bars, fmt="{:.4g}", padding=2, size="small")
        axes.set(xlabel=_MEASURES[measure], ylim=(len(names) - 0.4, -0.6))
        low, high = min(summary[measure].min(), 0), max(summary[measure].max(), 0)
        room = (high - low) * (0.4 if low else 0.25)  # for the labels
        axes.set_xlim(low and low - room, high + room if high else float(not low))
        axes.locator_params("x", nbins=5, integer=measure == "worst_case_questions")
        if measure == "accuracy":
            axes.set(xlim=(0, 1.25), xticks=[0, 0.5, 1])
        if measure == "expected_questions" and "entropy_bound" in summary:
            bound = summary["entropy_bound"].iloc[0]
            axes.axvline(bound, color="#999999", ls="--", label=f"Entropy bound ({bound:.4g})")
            figure.legend(loc="outside lower center")
    return figure


def _draw_sweep(summary: pd.DataFrame, swept: list[str]) -> Figure:
    shown = measures(summary)
    figure, panels = new_figure(PAGE, 0.8 + 1.6 * len(shown), rows=len(shown), sharex=True)
    for axes, measure in zip(panels, shown, strict=True):
        _points(axes, summary, swept, summary[measure])
        axes.set_ylabel(_MEASURES[measure])
    _legend(figure, panels[0], unproved=bool(summary["proved"].eq(False).any()))
    return figure


def _draw_shortfall(summary: pd.DataFrame, swept: list[str]) -> Figure:
    rows = summary[summary["planner"] != "optimal"]
    figure, (often, much) = new_figure(PAGE, 4.2, rows=2, sharex=True)
    share = 100 * rows[["share_short", "share_short_low", "share_short_high"]]
    _points(often, rows, swept, *(column for _, column in share.items()))
    excess, margin = rows["mean_excess"], Z95 * rows["mean_excess_se"]
    _points(much, rows, swept, excess, excess - margin, excess + margin)
    often.set(ylabel="Spaces in which greedy\nfalls short (%)", ylim=(-4, 104))
    much.set(ylabel="Mean questions beyond\nthe optimum")
    # Linear near 0 and logarithmic above, because the norms lie a hundredfold apart.
    much.set_yscale("symlog", linthresh=0.01, linscale=0.5)
    much.set_ylim(-0.002, max(2 * excess.max(), 0.1) if len(rows) else 1)
    much.yaxis.set_major_formatter("{x:g}")
    _legend(figure, often, unproved=bool((summary["share_proved"] < 1).any()))
    return figure


def _points(
    axes: Axes, rows: pd.DataFrame, swept: list[str], values: pd.Series, *interval: pd.Series
) -> None:
    """A cluster per setting, with the planners side by side, since many of them coincide."""
    alone = len(swept) == 1
    texts = [settings_text(row, swept, "\n") for _, row in rows.iterrows()]
    places, settings = pd.factorize(pd.Series(texts, dtype=str))
    planners = list(dict.fromkeys(rows["planner"]))
    colour = planner_colours(planners)
    for number, planner in enumerate(planners):
        own = (rows["planner"] == planner).to_numpy()
        axes.errorbar(
            places[own] + 0.7 * ((number + 0.5) / len(planners) - 0.5),
            values[own],
            [(limit - values)[own].abs() for limit in interval] or None,
            fmt=_MARKERS[number % len(_MARKERS)],
            markersize=4,
            linewidth=1,
            color=colour[planner],
            label=label(_name(rows[own].iloc[0]), 24),
        )
    for place in range(1, len(settings), 2):
        axes.axvspan(place - 0.5, place + 0.5, color="#F3F3F3", linewidth=0, zorder=0)
    axes.set_xlim(-0.5, max(len(settings), 1) - 0.5)
    crowded = len(settings) > (12 if alone else 5)
    ticks = [text.removeprefix(f"{swept[0]} ") if alone else text for text in settings]
    if crowded:
        ticks = [tick.replace("\n", ", ") for tick in ticks]
    axes.set_xticks(range(len(ticks)), ticks, rotation=90 * crowded)
    axes.set_xlabel(label(swept[0]) if alone else "")
    axes.label_outer()
    if crowded and isinstance(figure := axes.figure, Figure):
        figure.set_size_inches(max(PAGE, 2.5 + 0.3 * len(ticks)), figure.get_figheight() + 1)


def _legend(figure: Figure, axes: Axes, unproved: bool) -> None:
    note = "Not every optimum\nis proved" if unproved else None
    figure.legend(*axes.get_legend_handles_labels(), loc="outside right center", title=note)
