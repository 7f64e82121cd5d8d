"""The look that all figures share, and saving them."""

import textwrap
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from io import BytesIO
from itertools import cycle
from pathlib import Path
from typing import Any

import matplotlib as mpl
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager

from vuma.figures.names import capital, words
from vuma.figures.small_font import FAMILY, small_font

COLUMN, PAGE = 3.5, 7.2  # a journal's widths, in inches

# Okabe and Ito's palette, then Tol's: all are safe for colour-blind readers.
_COLOURS = {
    "diagnosticity": "#D55E00",
    "log_diagnosticity": "#E69F00",
    "information_gain": "#0072B2",
    "kl_distance": "#56B4E9",
    "probability_gain": "#009E73",
    "impact": "#CC79A7",
    "probability_of_certainty": "#332288",
    "likelihood_difference": "#999933",
    "take_the_difference": "#882255",
    "any_informative": "#DDCC77",
    "utility_gain": "#117733",
    "positivity": "#CC6677",
    "positive_test": "#661100",
    "negative_test": "#D55E00",
    "limited_bisection": "#009E73",
    "full_bisection": "#CC79A7",
    "ideal_bisection": "#E69F00",
    "optimal": "#000000",
    "random": "#888888",
}
_SPARE = ("#44AA99", "#AA4499", "#997700", "#004488", "#EE99AA", "#88CCEE", "#225555")
_INKED = ("text.color", "axes.labelcolor", "axes.edgecolor", "xtick.color", "ytick.color")
_WIDE_FONTS = ("Noto Sans CJK JP", "Arial Unicode MS", "Microsoft YaHei")


def colours(names: Iterable[str]) -> dict[str, str]:
    """The colour of each norm or strategy. Other names take spare colours in order."""
    spare = cycle(_SPARE)
    return {name: _COLOURS.get(name) or next(spare) for name in dict.fromkeys(names)}


def label(name: str, width: int = 60) -> str:
    """A norm, strategy or key as a figure shows it, wrapped at `width` characters."""
    return textwrap.fill(capital(words(name)), width, break_long_words=False)


class PaperFigure(Figure):
    """A figure that a notebook shows without pyplot, and whose PDF a journal takes."""

    def savefig(self, *arguments: Any, **options: Any) -> None:
        # Journals refuse Type 3 fonts. Matplotlib 3.11 reads both keys for a PDF.
        with mpl.rc_context({"pdf.fonttype": 42, "ps.fonttype": 42}):
            super().savefig(*arguments, **options)

    def _repr_png_(self) -> bytes:
        self.savefig(picture := BytesIO(), format="png")
        return picture.getvalue()


def new_figure(
    width: float = PAGE, height: float = 3, rows: int = 1, columns: int = 1, **options: Any
) -> tuple[Figure, Any]:
    """A figure of this size in inches, and its axes. `options` go to `Figure.subplots`."""
    figure = PaperFigure(figsize=(width, height), layout="constrained")
    return figure, figure.subplots(rows, columns, **options)


def styled(dpi: int, font_size: float = 9) -> AbstractContextManager[None]:
    """The settings under which figures are made. They end with the `with` block."""
    installed = set(fontManager.get_font_names())
    style: dict[Any, Any] = {
        **dict.fromkeys(_INKED, "#262626"),
        "axes.axisbelow": True,
        "lines.solid_capstyle": "round",
        "patch.edgecolor": "white",
        "patch.force_edgecolor": True,
        "font.family": [FAMILY, *(font for font in _WIDE_FONTS if font in installed)],
        "font.size": font_size,
        "figure.dpi": dpi,
        "axes.titlesize": "medium",
        "axes.titley": 1.0,  # or every pass searches for ticks above the axes, and there are none
        "axes.spines.top": False,
        "axes.spines.right": False,
        "figure.labelsize": "medium",
        "legend.frameon": False,
        "legend.fontsize": "small",
        "xtick.labelsize": "small",
        "ytick.labelsize": "small",
        "axes.facecolor": "white",
        "axes.grid": False,
        "figure.facecolor": "white",
        "text.hinting": "no_hinting",  # as in the PDF, and quicker
        "text.parse_math": False,  # users' names stay text
    }
    return mpl.rc_context(style)


@contextmanager
def save_figures(
    folder: Path, dpi: int = 200, font_size: float = 9
) -> Iterator[Callable[[str, Figure], None]]:
    """Draw in vuma's style. Yields `save(name, figure)`, which writes a PNG and a PDF."""

    def save(name: str, figure: Figure) -> None:
        FigureCanvasAgg(figure)  # so that the layout and the PNG measure each text once
        # Laid out once, because each save would otherwise draw the figure twice.
        if engine := figure.get_layout_engine():
            engine.execute(figure)
            figure.set_layout_engine(None)
        figure.savefig(folder / f"{name}.png", dpi=dpi, pil_kwargs={"compress_level": 3})
        figure.savefig(folder / f"{name}.pdf", dpi=dpi, metadata={"CreationDate": None})

    with styled(dpi, font_size):
        mpl.rcParams["font.family"] = [small_font(), *mpl.rcParams["font.family"]]
        yield save
