import pandas as pd

from vuma.figures.designs import draw_recovery, draw_separations
from vuma.studies.design.separation import COLUMNS


def test_a_pair_has_one_row_in_whichever_order_the_models_list_it():
    rows = [("new", "impact", "kl_distance", 46.0), ("old", "kl_distance", "impact", 0.0)]
    (axes,) = draw_separations(pd.DataFrame(rows, columns=["model", *COLUMNS[:3]])).axes
    assert [text.get_text() for text in axes.get_yticklabels()] == ["Impact / KL distance"]
    assert [bar.get_width() for bar in axes.patches] == [46, 0]


def test_models_without_separations_say_so():
    (axes,) = draw_separations(pd.DataFrame(columns=["model", *COLUMNS])).axes
    assert "No preference scales" in axes.texts[0].get_text()


def test_the_recovery_matrix_has_the_followed_norm_in_rows():
    cells = [("z", "z", 0.9), ("z", "a", 0.1), ("a", "z", 0.3), ("a", "a", 0.7)]
    table = pd.DataFrame(cells, columns=["generating", "recovered", "share"])
    (axes,) = draw_recovery(
        table.assign(model="m", noise_model="order", noise=0.1, participants=20)
    ).axes
    shown = {text.get_position(): text.get_text() for text in axes.texts}
    assert shown == {(0.5, 0.5): "90", (1.5, 0.5): "10", (0.5, 1.5): "30", (1.5, 1.5): "70"}
    assert axes.yaxis_inverted()
