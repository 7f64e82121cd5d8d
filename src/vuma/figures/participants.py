"""Figures of participants against norms."""

import math
import textwrap

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from vuma.behaviour.kinds import KINDS
from vuma.display import counted, probability
from vuma.figures.means import margin
from vuma.figures.names import shortened
from vuma.figures.style import PAGE, colours, label, new_figure
from vuma.studies.intervals import Z95
from vuma.studies.participants.wording import WARNINGS

_PANELS_IN_A_ROW = 5
_NAMED_IN_A_GROUP = 4


def draw_norms(norms: pd.DataFrame, groups: pd.DataFrame, summary: pd.Series, title: str) -> Figure:
    """Exact matches, correlation and share, with a row for each group of norms."""
    members = [list(norms.norm[norms.group == group]) for group in groups.group]
    members[-1].insert(0, "random")
    names = [
        _group_label(own) if group in (" / ".join(own), "random") else label(group, 28)
        for group, own in zip(groups.group, members, strict=True)
    ]
    palette = colours([*norms.norm, "random"])
    colour = np.array([palette[group[0]] for group in members])
    heights = np.array([name.count("\n") + 2 for name in names])
    y = heights.cumsum() - heights / 2
    figure, (matched, correlated, shared) = new_figure(
        PAGE, 1.4 + 0.14 * heights.sum(), columns=3, sharey=True
    )
    # A family is shown by its best member.
    rows = norms.sort_values("match_rate", ascending=False, kind="stable").drop_duplicates("group")
    rows = rows.set_index("group").reindex(groups.group)

    matched.barh(y, 100 * rows.match_rate, 1.2, color=colour, alpha=0.6)  # black must show on it
    chance, reach = 100 * rows.chance, 100 * Z95 * rows.chance_sd / rows.responses
    matched.errorbar(
        chance,
        y,
        xerr=[np.minimum(reach, chance), reach],
        fmt="k|",
        lw=0.8,
        label="Matches by chance, with their 95% range",
    )
    matched.set(
        xlabel="Exact matches (%)", xlim=(0, max(matched.get_xlim()[1], 1)), ylim=(heights.sum(), 0)
    )
    matched.set_yticks(y, names)
    figure.legend(loc="outside lower left")

    correlated.axvline(0, color="#BBBBBB", lw=0.8)
    mean, reach = rows.mean_spearman, margin(rows.spearman_error, rows.spearman_people)
    _estimates(correlated, y, mean, mean - reach, mean + reach, colour)
    correlated.set(xlabel="Mean Spearman's \N{GREEK SMALL LETTER RHO}", xlim=(-1, 1))

    _estimates(
        shared, y, 100 * groups.share, 100 * groups.share_low, 100 * groups.share_high, colour
    )
    shared.set(xlabel="Share of people (%)", xlim=(0, 100))
    exceedance = shared.secondary_yaxis("right")
    exceedance.set_yticks(y, [probability(p) * (p >= 0) for p in groups.protected_exceedance])
    exceedance.set_ylabel("Protected\nexceedance")
    exceedance.tick_params(length=0, pad=8)
    exceedance.spines["right"].set_visible(False)
    fitted = f"; shares of the {summary.people - summary.unreported:,} reported"
    people = f"n = {summary.people:,}{fitted if summary.unreported else ''}"
    title = f"{title} ({people})" if title else people
    warning = WARNINGS.get(summary.verdict)
    figure.suptitle("\n".join(filter(None, [textwrap.fill(title, 80), warning])), size="medium")
    return figure


def draw_fit(fit: pd.DataFrame, summary: pd.Series, title: str) -> Figure:
    """Each share of responses against what the fit predicts, with the largest gaps named."""
    figure, axes = new_figure(PAGE * 0.62, 4.9)
    axes.plot([0, 100], [0, 100], color="#BBBBBB", lw=0.8, zorder=0)
    fit = fit.assign(
        **{
            column: 100 * fit[column].astype(float)
            for column in ("observed", "predicted", "low", "high")
        }
    )
    axes.vlines(
        fit.predicted, fit.low, fit.high, color="#BBBBBB", lw=1.5, label="The fit's 95% range"
    )
    outside = (fit.observed < fit.low) | (fit.observed > fit.high)
    for rows, marker, colour, name in (
        (fit[~outside], "o", "#0072B2", "Within it"),
        (fit[outside], "D", "#D55E00", "Outside it"),
    ):
        axes.scatter(
            rows.predicted, rows.observed, 14, colour, marker=marker, lw=0, zorder=3, label=name
        )
    worst = (fit.observed - fit.predicted).abs()[outside].nlargest(3).index
    notes = []
    for number, (_, row) in enumerate(fit.loc[worst].iterrows(), 1):
        place = row.predicted, row.observed
        away = (-8, 1) if row.observed > row.predicted else (4, -6)  # from the diagonal
        axes.annotate(str(number), place, away, textcoords="offset points", size="small")
        named = fit.model.nunique() > 2 and isinstance(row.model, str) and row.model
        notes.append(shortened(f"{number}: {row.measure}" + f" ({row.model})" * bool(named), 64))
    axes.set(xlim=(-3, 103), ylim=(-3, 103), aspect=1, ylabel="Observed (% of responses)")
    axes.set_xlabel("Predicted by the fit (% of responses)")
    axes.legend(loc="upper left", handletextpad=0.3)
    points = counted(np.round(100 * summary.fit_gap), "point")
    gap = f"Largest gap {points}, p = {summary.fit_p:.2g}"
    axes.set_title(f"{textwrap.fill(title, 45)}\n{gap if len(fit) else 'Nothing was fitted'}")
    figure.supxlabel("\n".join(notes), size="small")
    return figure


def _group_label(norms: list[str]) -> str:
    shown = norms if len(norms) <= _NAMED_IN_A_GROUP else norms[: _NAMED_IN_A_GROUP - 1]
    lines = [textwrap.fill(label(norm), 28) for norm in shown]
    return "\n= ".join(lines + [f"{len(norms) - len(shown)} more"] * (shown != norms))


def _estimates(
    axes: Axes, y: np.ndarray, mean: pd.Series, low: pd.Series, high: pd.Series, colour: np.ndarray
) -> None:
    axes.hlines(y, low, high, colors=list(colour), lw=1.5)
    axes.scatter(mean, y, s=22, c=list(colour), zorder=3, clip_on=False)


def draw_means(questions: pd.DataFrame, norms: pd.DataFrame, response: str, title: str) -> Figure:
    """The mean response to each question against its usefulness, with a panel for each norm.

    A norm with an infinite value is drawn by its ranks, and norms with the same values once.
    Those that tie all questions are left out, unless all do.
    """
    panels = {
        tuple(rows.usefulness): rows for _, rows in questions[::-1].groupby("norm", sort=False)
    }
    by_norm = {rows.norm.iloc[0]: rows for rows in panels.values()}
    shown = norms[norms.norm.isin(by_norm)]
    if (shown.group != "random").any():
        shown = shown[shown.group != "random"]
    columns = min(len(shown), _PANELS_IN_A_ROW)
    lines = math.ceil(len(shown) / columns)
    figure, grid = new_figure(
        PAGE * (columns + 1) / (_PANELS_IN_A_ROW + 1),
        0.3 + 2 * lines,
        lines,
        columns,
        sharey=True,
        squeeze=False,
    )
    palette = colours(norms.norm)
    for axes, (_, norm) in zip(grid.flat, shown.iterrows(), strict=False):
        rows = by_norm[norm.norm]
        finite = np.isfinite(rows.usefulness).all()
        x = rows.usefulness if finite else rows.predicted_rank
        axes.scatter(x, rows.mean_response, s=16, color=palette[norm.norm], alpha=0.8, lw=0)
        fit = f"Pearson {norm.mean_pearson:.2f}"
        if np.isnan(norm.mean_pearson):
            fit = f"Spearman {norm.mean_spearman:.2f}"
        axes.set_title(f"{textwrap.fill(label(norm.norm), 18)}\n{fit}", size="small")
        axes.set_xlabel("Usefulness" if finite else "Rank (1 is best)")
        axes.xaxis.set_major_locator(MaxNLocator(3, integer=not finite))
        axes.xaxis.set_inverted(not finite)
    for axes in grid.flat[len(shown) :]:
        axes.remove()
    for axes in grid[:, 0]:
        axes.set_ylabel(KINDS[response].mean)
    figure.suptitle(textwrap.fill(title, 14 * (columns + 1)), size="medium")
    return figure
