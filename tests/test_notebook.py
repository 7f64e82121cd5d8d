"""What a notebook sees: short names, results that print well, and their figures."""

import subprocess
import sys
from dataclasses import replace
from importlib import import_module
from importlib.metadata import version
from io import BytesIO
from pathlib import Path

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

import vuma
from vuma.studies.sparse.summaries import curves, summary

RESOURCES = Path(__file__).parents[1] / "resources"
MODEL = vuma.read_model(RESOURCES / "nelson2005/vuma_experiment.csv")
RANKINGS = vuma.read_responses(RESOURCES / "nelson2005/rankings.csv", MODEL)
NORMS = ["diagnosticity", "information_gain"]
SPACE = vuma.RandomSpace(16, 10, 0.2)


@pytest.fixture(scope="module")
def results():
    rates = vuma.read_responses(RESOURCES / "ragni2018/abstract_rates.csv", list("AK23"), "rating")
    return {
        "analysis": vuma.analyse(RANKINGS, MODEL, NORMS),
        "means": vuma.analyse(RANKINGS, MODEL, NORMS, averaged=True),
        "rates": vuma.fit_base_rates(rates, "impact"),
        "design": vuma.optimise(NORMS, vuma.Constraints(2), sweeps=5, reference_trials=500),
        "power": vuma.power(MODEL, NORMS, noise=0.1, participants=20, simulations=4),
        "plans": vuma.plan_model(MODEL, NORMS, budget=2),
        "games": vuma.play(SPACE, games=50),
    }


def test_each_short_name_is_the_function_at_its_home():
    assert sorted(vuma._HOMES) == sorted(vuma.__all__)
    for name, home in vuma._HOMES.items():
        assert getattr(vuma, name) is getattr(import_module(f"vuma.{home}"), name)
    assert vuma.__version__ == version("vuma")


def test_the_package_alone_loads_no_numerics():
    code = "import sys, vuma; dir(vuma); assert 'numpy' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_games_still_serve_as_a_tally(results):
    played = results["games"]
    pd.testing.assert_frame_equal(summary(played), played.summary)
    pd.testing.assert_frame_equal(curves(played, SPACE), played.curves)


def test_a_result_prints_its_finding_and_one_table(results):
    for result in results.values():
        assert " ".join(repr(result).split()).startswith(result.finding)
        assert len(repr(result)) < 2000 and result._repr_html_().count("<table") == 1
        assert all(getattr(result, name) is table for name, table in result.tables.items())


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ({"verdict": "misfit"}, "none leads"),
        ({"verdict": "not converged"}, "cannot be trusted"),
        ({"leading_group": "a", "winner": "a"}, "a leads (122 people)."),
        ({"leading_group": "a / b", "winner": ""}, "cannot tell which norm"),
        ({"leading_group": "a", "only_avoids_useless": True}, "only that people avoid useless"),
        ({"leading_group": "a", "same_as_unlisted": "c"}, "predict the same: c"),
        ({"leading_group": "random"}, "respond at random"),
    ],
)
def test_a_finding_keeps_its_caveats(results, row, words):
    found = results["analysis"]
    row = {"verdict": "leader"} | row
    assert words in replace(found, summary=found.summary.assign(**row)).finding


def test_the_closest_base_rates_are_not_called_a_fit(results):
    assert "no fit" in results["rates"].finding


def test_an_unproved_plan_is_not_called_optimal():
    zoo = vuma.read_space(RESOURCES / "zoo.csv", ignore=["type"])
    assert "not proved optimal" in vuma.plan_space(zoo, "impact", max_nodes=1).finding


def test_large_things_print_briefly_and_names_stay_text():
    space = vuma.Space.from_yes_no(np.eye(300), [f"<b>{n}" for n in range(300)])
    for thing in (space, space.model(), RANKINGS):
        assert len(repr(thing)) < 4000 and "<b>" not in thing._repr_html_()
    assert repr(space).startswith("A space of 300 hypotheses and 300 questions.")
    assert repr(space).endswith("...")
    assert repr(RANKINGS).startswith("122 responses (rank) from 122 people")


def test_every_result_has_figures_that_change_no_setting(results):
    before = dict(dict.items(mpl.rcParams))
    others = [("analysis", "fit"), ("analysis", "conditions"), ("power", "recovery")]
    figures = [vuma.plot(result) for result in (*results.values(), vuma.score(MODEL))]
    figures += [vuma.plot(results[name], kind) for name, kind in [*others, ("plans", "trees")]]
    assert all(figure.axes for figure in figures) and not plt.get_fignums()
    assert figures[0]._repr_png_().startswith(b"\x89PNG")
    figures[0].savefig(pdf := BytesIO(), format="pdf")
    assert b"/Type3" not in pdf.getvalue()
    assert dict(dict.items(mpl.rcParams)) == before


def test_what_cannot_be_plotted_says_what_can(results):
    with pytest.raises(vuma.InputError, match="It has: norms, fit, conditions"):
        vuma.plot(results["analysis"], "steps")
    with pytest.raises(vuma.InputError, match="Pass all that"):
        vuma.plot(results["analysis"].groups)


@pytest.mark.parametrize(
    "call",
    [
        lambda model, space: vuma.power("model.csv", ["impact", "diagnosticity"]),
        lambda model, space: vuma.power(space, ["impact", "diagnosticity"]),
        lambda model, space: vuma.optimise(["impact", "diagnosticity"], {"questions": 3}),
        lambda model, space: vuma.optimise(["impact", "diagnosticity"], reference_trials=1e4),
        lambda model, space: vuma.optimise(["impact", "diagnosticity"], noise=[0.1, 0.3]),
        lambda model, space: vuma.Constraints(prior=None),
        lambda model, space: vuma.plan_space(model),
        lambda model, space: vuma.plan_space(space, costs=[1, 2]),
        lambda model, space: vuma.plan_model(space, budget=1),
        lambda model, space: vuma.plan_model(model, confidence=[0.9, 0.99]),
    ],
)
def test_designs_and_plans_name_an_argument_of_the_wrong_type(call):
    space = vuma.Space.from_yes_no([[0, 0], [0, 1], [1, 0]])
    with pytest.raises(vuma.InputError):
        call(space.model(), space)
