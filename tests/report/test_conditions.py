import pandas as pd
import pytest

from vuma.report.run import Run
from vuma.report.sections.conditions import conditions


def results(tmp_path, verdict, *slopes):
    rows = [("share", "impact", "age", *slope) for slope in slopes]
    tables = {
        "conditions": pd.DataFrame({"condition": ["all"], "verdict": [verdict]}),
        "contrasts": pd.DataFrame(columns=["measure"]),
        "norms": pd.DataFrame(columns=["norm"]),
        "slopes": pd.DataFrame(
            rows, columns=["measure", "norm", "covariate", "slope", "low", "high"]
        ),
    }
    for name, table in tables.items():
        table.to_csv(tmp_path / f"{name}.csv", index=False)
    run = Run({}, {f"a/{name}.csv": tmp_path / f"{name}.csv" for name in tables}, {})
    return " ".join(conditions(run, "a", None).results)


@pytest.mark.parametrize("verdict", ["no leader", "misfit"])
def test_a_shares_slope_is_told_unless_the_fit_fails(tmp_path, verdict):
    told = "follow impact differs by +0.5" in results(tmp_path, verdict, (0.5, 0.4, 0.6))
    assert told == (verdict != "misfit")


@pytest.mark.parametrize("others", [0, 19])
def test_a_narrow_finding_among_many_may_be_chance(tmp_path, others):
    text = results(tmp_path, "leader", (0.5, 0.05, 0.95), *[(0, -1, 1)] * others)
    assert ("may be chance" in text) == bool(others)
