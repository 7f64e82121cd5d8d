"""Each figure of a study of participants, from its tables."""

from collections.abc import Mapping

import pandas as pd
from matplotlib.figure import Figure

from vuma.figures.base_rates import draw_rates
from vuma.figures.conditions import draw_conditions
from vuma.figures.entropy_map import draw_entropy_map
from vuma.figures.names import heading
from vuma.figures.participants import draw_fit, draw_means, draw_norms
from vuma.figures.steps import draw_steps


def draw_study(
    tables: Mapping[str, pd.DataFrame], figure: str, title: str, simulated: bool = False
) -> Figure:
    """The `figure` called norms, fit, conditions, steps, rates or sharma_mittal."""
    summary = tables["summary"].iloc[0]
    title = heading(title, "simulated participants" * simulated)
    match figure:
        case "norms" if summary["averaged"]:
            # Means to which base rates were fitted are rates of turning a card.
            response = "selection" if len(tables.get("rates", ())) else summary["response"]
            return draw_means(tables["questions"], tables["norms"], response, title)
        case "norms":
            return draw_norms(tables["norms"], tables["groups"], summary, title)
        case "fit":
            return draw_fit(tables["fit"], summary, title)
        case "conditions":
            return draw_conditions(tables, title)
        case "rates":
            return draw_rates(tables["rates"], tables["parameters"], title)
        case "steps":
            return draw_steps(tables["steps"], tables["lengths"], tables["norms"], title)
    opening = "first questions only" * bool(len(tables["steps"]))
    return draw_entropy_map(tables["sharma_mittal"], ", ".join(filter(None, [title, opening])))
