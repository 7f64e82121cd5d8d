"""`vuma.plot`: the workflow's figures, for results in a notebook."""

from collections.abc import Callable
from functools import partial

import pandas as pd
from matplotlib.figure import Figure

from vuma.display import Result
from vuma.errors import InputError
from vuma.figures import designs, sparse
from vuma.figures.base_rates import draw_rates
from vuma.figures.models import draw_ranks
from vuma.figures.plans import draw_summary
from vuma.figures.studies import draw_study
from vuma.figures.style import styled
from vuma.figures.trees import draw_trees
from vuma.studies.design.optimise import Design
from vuma.studies.design.power import Power
from vuma.studies.participants.analysis import Analysis
from vuma.studies.participants.base_rates import BaseRates
from vuma.studies.planning.compare import Plans
from vuma.studies.sparse.summaries import Games

_DPI = 120  # for a screen; `savefig` takes another


def plot(result: Result | pd.DataFrame, kind: str | None = None, *, title: str = "") -> Figure:
    """A figure of a result, as the workflow draws it. No setting of Matplotlib's is changed.

    Parameters
    ----------
    result
        What `score`, `analyse`, `fit_base_rates`, `optimise`, `power`, `plan_model`, `plan_space`
        or `play` returned.
    kind
        For a result with several figures; the first is the default. An analysis has "norms", "fit",
        "conditions", "sharma_mittal" and, for a log, "steps". Power has "curves" and "recovery",
        and plans have "summary" and "trees".
    title
        Shown with the figure's own heading.

    Returns
    -------
    matplotlib.figure.Figure
        A notebook shows it, and its `savefig` writes it. pyplot does not hold on to it.

    Examples
    --------
    >>> figure = vuma.plot(vuma.score("resources/nelson2005/vuma_experiment.csv"))
    >>> figure.savefig("ranks.pdf")
    """
    figures = _figures(result, title)
    if kind is not None and kind not in figures:
        raise InputError(f"This result has no figure {kind!r}. It has: {', '.join(figures)}.")
    with styled(_DPI):
        figure = figures[kind or next(iter(figures))]()
        if title and isinstance(result, Design | Games):
            figure.suptitle(title, size="medium")
    return figure


def _figures(result: object, title: str) -> dict[str, Callable[[], Figure]]:
    match result:
        case Analysis():
            fitted = not result.summary["averaged"].iloc[0]
            kinds = ["norms", *["fit", "conditions"] * fitted, *["steps"] * bool(len(result.steps))]
            kinds += ["sharma_mittal"] * bool(len(result.sharma_mittal))
            return {kind: partial(draw_study, result.tables, kind, title) for kind in kinds}
        case BaseRates():
            return {"rates": partial(draw_rates, result.rates, result.parameters, title)}
        case Design():
            return {"design": partial(designs.draw_design, result.predictions, result.separation)}
        case Power():
            return {
                "curves": partial(designs.draw_curves, result.curves.assign(model=title)),
                "recovery": partial(designs.draw_recovery, result.recovery.assign(model=title)),
            }
        case Plans():
            return {
                "summary": partial(draw_summary, result.summary, title),
                "trees": lambda: next(draw_trees(result.summary, result.trees, title)),
            }
        case Games():
            return {"curves": partial(sparse.draw_curves, result.curves)}
        case pd.DataFrame() if result.index.name == "question" and result.size:
            return {"ranks": partial(draw_ranks, {title: result.reset_index()})}
    raise InputError(
        f"This {type(result).__name__} has no figure. Pass all that score, analyse, "
        "fit_base_rates, optimise, power, plan_model, plan_space or play returned."
    )
