"""A study folder of version 0.1.0 runs unchanged.

Never edit released/. Version 0.1.0 (commit c6c919a) wrote its Snakefile, profile, model, key and
results, of which a few are kept, and read the rest. The twelve participants are simulated.
"""

import shutil
from pathlib import Path

import pytest
from folders import Study
from pandas.testing import assert_frame_equal

from vuma.pipeline.fingerprint import content_digest

THEN = Study(Path(__file__).parent / "released")


@pytest.fixture(scope="module")
def now(tmp_path_factory):
    study = Study(shutil.copytree(THEN.path, tmp_path_factory.mktemp("released") / "study"))
    study.run()
    return study


@pytest.mark.parametrize(
    ("table", "columns"),
    [
        ("models/as_printed/questions.csv", "question information_gain probability_gain impact"),
        ("participants/simulated/norms.csv", "norm exact_matches mean_spearman responses winner"),
        ("plans/animals/summary.csv", "planner expected_questions first_question"),
        ("sparse/animals/summary.csv", "strategy games mean_queries sparsity"),
    ],
)
def test_it_gives_the_results_that_it_gave(now, table, columns):
    old, new = (study.table(table)[columns.split()] for study in (THEN, now))
    assert_frame_equal(new, old, rtol=1e-9)


def test_it_is_rebuilt_whole_and_its_own_files_stay(now):
    assert "simulated" in (now.path / "results/report.html").read_text("utf-8")
    for name in ("Snakefile", "config.yaml", "profiles", "animals.csv", "experiment"):
        assert content_digest(now.path / name) == content_digest(THEN.path / name)
