"""Each figure of a study of participants, from its tables."""

from collections.abc import Mapping

import pandas as pd
from matplotlib.figure import Figure

from vuma.figures.base_rates import draw_rates
from vuma.figures.conditions import draw_conditions
from vuma.figures.participants import draw_entropy_map, draw_fit, draw_means, draw_norms
from vuma.figures.steps import draw_steps


def draw_study(tables: Mapping[str, pd.DataFrame], figure: str, title: str) -> Figure:
    """The `figure` called norms, fit, conditions, steps, rates or sharma_mittal."""
    summary = tables["summary"].iloc[0]
    match figure:
        case "norms" if summary["averaged"]:
            return draw_means(tables["questions"], tables["norms"], summary["response"], title)
        case "norms":
            return draw_norms(tables["norms"], tables["groups"], summary, title)
        case "fit":
            return draw_fit(tables["fit"], summary, title)
        case "conditions":
            return draw_conditions(tables, title)
        case "rates":
            return draw_rates(tables["rates"], tables["parameters"], title)
        case "steps":
            return draw_steps(tables["steps"], tables["lengths"], title)
    return draw_entropy_map(tables["sharma_mittal"], title)
