from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib.text import Text

from vuma.figures.entropy_map import draw_entropy_map
from vuma.figures.means import margin
from vuma.figures.participants import draw_means, draw_norms
from vuma.figures.studies import draw_study
from vuma.figures.style import save_figures
from vuma.files.models import read_model
from vuma.files.responses import read_responses
from vuma.files.results import read_result, write_table
from vuma.norms.names import NELSON
from vuma.studies.participants.analysis import analyse
from vuma.studies.participants.predictions import asked_questions

PAPER = Path(__file__).parents[2] / "resources/nelson2005"
MODELS = {"vuma": read_model(PAPER / "vuma_experiment.csv")}
RANKINGS = read_responses(PAPER / "rankings.csv", asked_questions(MODELS))


def test_norms_of_one_group_share_a_row_and_a_title_stays_text(tmp_path):
    found = analyse(RANKINGS, MODELS, NELSON)
    with save_figures(tmp_path, dpi=50) as save:
        figure = draw_norms(found.norms, found.groups, found.summary.iloc[0], r"$\nosuch$")
        save("norms", figure)
    rows = [text.get_text() for text in figure.axes[0].get_yticklabels()]
    assert rows[2:] == ["Information gain\n= KL distance", "Probability gain\n= Impact", "Random"]
    assert figure.axes[0].patches[2].get_width() == pytest.approx(100 * 48 / 122)


def test_a_norm_with_an_infinite_value_is_drawn_by_its_ranks():
    found = analyse(RANKINGS, MODELS, NELSON, averaged=True)
    figure = draw_means(found.questions, found.norms, "rank", "means")
    assert [axes.get_xlabel() for axes in figure.axes] == 2 * ["Rank (1 is best)"] + 3 * [
        "Usefulness"
    ]


def test_the_heat_map_has_order_across_and_degree_up():
    grid = {"orders": [0, 1, np.inf], "degrees": [1, 2]}
    fit = analyse(RANKINGS, MODELS, averaged=True, heat_map=grid).sharma_mittal
    axes = draw_entropy_map(fit, "map").axes[0]
    cells = axes.collections[0].get_array()
    np.testing.assert_array_equal(cells, fit.mean_spearman.to_numpy().reshape(3, 2).T)
    assert not axes.yaxis_inverted()
    marks = {line.get_label(): line.get_xydata().tolist() for line in axes.lines}
    assert marks == {"Information gain": [[1.5, 0.5]], "Probability gain": [[2.5, 1.5]]}


def test_a_study_in_which_nothing_is_predicted_still_gets_its_figures(tmp_path):
    found = analyse(RANKINGS, MODELS, ["any_informative"])
    for name, table in found.tables.items():
        write_table(table, tmp_path / name)
    tables = {name: read_result(tmp_path / name) for name in found.tables}
    assert "Nothing was fitted" in draw_study(tables, "fit", "none").axes[0].get_title()
    assert "predicts anything" in draw_study(tables, "norms", "none").get_suptitle()
    assert len(draw_study(tables, "conditions", "none").axes) == 2


@pytest.mark.parametrize("correlations", [[-0.07, 0.0], [0.6, 0.85]])
def test_the_colours_of_the_heat_map_do_not_stretch(correlations):
    fit = pd.DataFrame({"order": [1, np.inf], "degree": 2, "mean_spearman": correlations})
    axes = draw_entropy_map(fit, "").axes[0]
    assert axes.collections[0].get_clim() == (-1, 1)
    assert axes.get_title().endswith(f"to {correlations[1]:.2f}")


def test_means_to_which_base_rates_were_fitted_are_no_ratings():
    tables = analyse(RANKINGS, MODELS, NELSON, averaged=True).tables
    assert draw_study(tables, "norms", "").axes[0].get_ylabel() == "Mean rank"
    tables["rates"] = pd.DataFrame({"observed": [0.5]})
    assert draw_study(tables, "norms", "").axes[0].get_ylabel() == "Share who selected it"


def test_error_bars_of_few_people_are_students():
    half = margin(pd.Series([1.0, 1.0], [5, 7]), pd.Series([3, 1000], [5, 7]))
    assert half.to_dict() == pytest.approx({5: 4.303, 7: 1.962}, abs=1e-3)


def test_shares_from_a_fit_that_fails_are_marked():
    tables = analyse(RANKINGS, MODELS, NELSON).tables
    for verdict, name in (("misfit", "all*"), ("leader", "all")):
        tables["conditions"]["verdict"] = verdict
        figure = draw_study(tables, "conditions", "")
        assert figure.axes[-1].get_xticklabels()[0].get_text() == name
        assert ("fit fails" in figure.get_supxlabel()) == (verdict == "misfit")


def test_each_figure_of_simulated_people_says_so():
    tables = analyse(RANKINGS, MODELS, ["impact"], heat_map={"orders": [1], "degrees": [1]}).tables
    for kind in ("norms", "fit", "conditions", "sharma_mittal"):
        texts = draw_study(tables, kind, "pilot", simulated=True).findobj(Text)
        assert any("pilot: simulated participants" in text.get_text() for text in texts)
