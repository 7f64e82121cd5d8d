"""The figure of how often rules were listed, and how sparse they are."""

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from vuma.figures.names import shortened
from vuma.figures.style import PAGE, new_figure

MAX_RULES = 40
_NAME_WIDTH = 36


def draw_rules(rules: pd.DataFrame, first: int, last: int, threshold: float) -> Figure:
    """The shared rules' sparsity, beside their counts where those are known.

    If no rule is shared, it shows the rest.
    """
    chosen = rules[rules["shared"]] if rules["shared"].any() else rules
    shown = chosen.head(MAX_RULES).reset_index(drop=True)
    counted = shown["count"].notna().any()
    figure, (panels,) = new_figure(
        PAGE if counted else PAGE * 0.7,
        0.9 + 0.19 * max(len(shown), 3),
        columns=2 if counted else 1,
        sharey=True,
        squeeze=False,
    )
    if counted:
        panels[0].barh(shown.index, shown["count"], color="#888888")
        panels[0].xaxis.set_major_locator(MaxNLocator(5, integer=True))
        panels[0].set_xlabel("Participants who listed the rule")

    axes = panels[-1]
    axes.barh(shown.index, shown["sparsity"].fillna(0), color="#0072B2")
    axes.grid(axis="y", color="#EEEEEE")
    axes.axvline(threshold, color="#D55E00", linestyle="--", linewidth=1)
    for place, value in enumerate(shown["sparsity"]):
        axes.annotate(
            "not computable" if pd.isna(value) else f"{value:.3g}",
            (1, place),
            xycoords=("axes fraction", "data"),
            va="center",
            size="small",
        )
    axes.set_xlim(0, 1.05 * max(shown["sparsity"].fillna(0).max(), threshold, 0.01))
    axes.set_xlabel(f"Sparsity: share of the numbers\nfrom {first:,} to {last:,} that fit")
    panels[0].set_yticks(shown.index, [_short(str(name)) for name in shown["rule"]])
    panels[0].set_ylim(len(shown) - 0.4, -0.6)
    if len(chosen) > len(shown):
        figure.suptitle(f"The first {len(shown)} of {len(chosen):,} rules", size="medium")
    return figure


def _short(name: str) -> str:
    return shortened(" ".join(name.split()), _NAME_WIDTH)
