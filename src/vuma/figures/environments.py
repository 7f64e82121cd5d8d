"""Figures of how often norms disagree in random environments."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from vuma.figures.pairs import draw_matrix
from vuma.figures.style import COLUMN, PAGE, label, new_figure
from vuma.studies.intervals import Z95

_MOST_BARS = 45  # the pairs of ten norms
_MOST_KEYS = 12
_AXES = {
    "questions": "Number of features",
    "prior": "Prior of the first hypothesis",
    "likelihood": "Range of the feature probabilities",
}


def draw_pairs(agreement: pd.DataFrame, title: str) -> Figure:
    """Each pair's disagreement, split by extreme probabilities, and its ties.

    A sweep is drawn at its first setting, and too many pairs for bars as a matrix.
    """
    rows = agreement.drop_duplicates(["norm_a", "norm_b"])
    if len(rows) <= _MOST_BARS:
        figure = _draw_bars(rows)
    else:
        opposed = 100 * rows.disagree.rename(
            "Below the diagonal: opposite preferences (% of pairs)"
        )
        figure = draw_matrix(
            rows, opposed, 100 * rows.tie.rename("Above the diagonal: either norm ties (%)")
        )
    first = rows.iloc[0]
    setting = f"{first.questions} features, probabilities {first.likelihood}, prior {first.prior}"
    figure.suptitle(f"{title}\n{setting}", size="medium")
    return figure


def _draw_bars(rows: pd.DataFrame) -> Figure:
    names = [f"{label(a)} / {label(b)}" for a, b in zip(rows.norm_a, rows.norm_b, strict=True)]
    figure, (opposed, tied) = new_figure(
        PAGE, 1.2 + 0.19 * len(rows), columns=2, sharey=True, width_ratios=[2, 1]
    )
    moderate = 100 * rows.disagree_without_extreme
    opposed.barh(names, moderate, color="#332288", label="No extreme feature probability")
    opposed.barh(
        names,
        100 * rows.disagree_with_extreme,
        left=moderate,
        xerr=100 * Z95 * rows.disagree_se,
        color="#88CCEE",
        label="With an extreme one",
    )
    tied.barh(names, 100 * rows.tie, xerr=100 * Z95 * rows.tie_se, color="#BBBBBB")
    opposed.set(xlabel="Opposite preferences (% of pairs)", ylim=(len(rows) - 0.4, -0.6))
    opposed.set_xlim(0, max(opposed.get_xlim()[1], 1))
    tied.set(xlabel="Either norm ties (%)", xlim=(0, 100))
    if not rows.tie.any():
        tied.text(0.5, 0.5, "No ties", ha="center", color="#555555", transform=tied.transAxes)
    figure.legend(loc="outside lower center", ncols=2)
    return figure


def draw_sweep(any_disagreement: pd.DataFrame, sweeps: Sequence[str]) -> Figure:
    """The share of trials with a disagreement, against the last swept setting."""
    *others, across = sweeps
    lines = any_disagreement.groupby(others, sort=False) if others else [((), any_disagreement)]
    figure, axes = new_figure(PAGE * 0.75 if others else COLUMN, 2.8)
    shades = colormaps["viridis"](np.linspace(0.2, 0.8, len(lines)))
    for (values, line), colour in zip(lines, shades, strict=True):
        numeric = pd.api.types.is_numeric_dtype(line[across])
        line = line.sort_values(across) if numeric else line
        axes.errorbar(
            line[across] if numeric else line[across].astype(str),
            100 * line.share,
            100 * Z95 * line.share_se,
            marker="o",
            markersize=3,
            color=colour,
            label=", ".join(f"{key} {value}" for key, value in zip(others, values, strict=True)),
        )
    if across == "questions":
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set(xlabel=_AXES[across], ylabel="Trials with a disagreement (%)", ylim=(0, None))
    if others:
        step = math.ceil(len(lines) / _MOST_KEYS)
        note = f"One line in {step:,} is named" if step > 1 else None
        figure.legend(handles=axes.containers[::step], loc="outside right upper", title=note)
    return figure
