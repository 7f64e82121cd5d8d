from pathlib import Path

import numpy as np
import pytest

from vuma.figures.participants import draw_entropy_map, draw_means, draw_norms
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
