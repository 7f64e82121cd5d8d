import numpy as np
import pytest

from vuma.config.sparse import SparseStudy
from vuma.figures.sparse import draw_curves
from vuma.figures.sparse_sweep import draw_sweep
from vuma.spaces import Space
from vuma.studies.sparse.games import tally_games
from vuma.studies.sparse.summaries import study_tables
from vuma.studies.sparse.variants import variants


def tables(space=None, games=30, **keys):
    played = variants(SparseStudy(games=games, **keys).variants, space)
    return study_tables(played, [[tally_games(*variant, games, 0) for variant in played]])


@pytest.mark.parametrize("rows", [np.ones((2, 2)), np.eye(4), np.eye(60)])
def test_curves_show_every_strategy_for_the_space_and_its_copy(rows):
    curves, _ = tables(Space.from_yes_no(rows), games=1 if len(rows) == 4 else 30)
    figure = draw_curves(curves, curves)
    figure.draw_without_rendering()
    assert [len(axes.lines) for axes in figure.axes] == [7] * 4
    positive_test = curves[curves.strategy == "positive_test"]
    assert figure.axes[0].lines[0].get_ydata().tolist() == positive_test.remaining.tolist()


@pytest.mark.parametrize("keys", [{"skip_useless": [False, True]}, {"explicit": [3, 1]}])
def test_one_varied_setting_gives_each_strategys_mean_queries(keys):
    _, summary = tables(Space.from_yes_no(np.eye(5)), **keys)
    figure = draw_sweep(summary, summary)
    figure.draw_without_rendering()
    assert (len(figure.axes), len(figure.legends[0].texts)) == (2, 7)


def test_several_varied_settings_give_maps_of_the_positive_tests_lead():
    _, summary = tables(hypotheses=16, sparsity=[0.8, 0.2], explicit=[1, 2, 3])
    lead = draw_sweep(summary).axes[0].collections[0].get_array()
    assert lead.shape == (3, 2)
    assert (lead[:, 0] > 0).all()
    assert (lead[:, 1] < 0).all()
