"""The cells of every heat map."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from numpy.typing import ArrayLike


def heat_map(
    axes: Axes, values: ArrayLike, shades: str, texts: ArrayLike | None = None, **scale: Any
) -> ScalarMappable:
    """Shade a cell of width 1 for each of `values` (rows, columns), the first row at the top.

    A missing value leaves its cell empty. The caller adds the ticks and the colour bar.
    """
    import seaborn as sns  # not before `run_job`, which spares a job most of this import

    sns.heatmap(
        np.asarray(values, float),
        ax=axes,
        cmap=shades,
        annot=texts,
        fmt="",
        annot_kws={"size": "x-small", "in_layout": False},
        cbar=False,
        xticklabels=False,
        yticklabels=False,
        **scale,
    )
    axes.tick_params(length=0)
    return axes.collections[-1]
