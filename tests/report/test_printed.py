import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from vuma.report.replication.printed import Printed


@pytest.mark.parametrize(
    ("text", "agreeing", "differing"),
    [
        ("0.200", [0.2, 0.1995, 0.2005], [0.2006, 0.24, math.nan, math.inf, "0.2"]),
        ("0.2", [0.24], [0.26]),
        ("0.01", [0.005], [0.0049]),
        ("-3.1", [-3.14], [3.1]),
        ("32%", [0.324], [32, 0.326]),
        ("0", [0.0], [0.0004]),
        ("1/24", [1 / 24], [0.0417]),
        ("inf", [math.inf], [1e300, math.nan]),
        ("<0.01", [1e-30], [0.013, math.nan]),
        (">99%", [0.9935], [0.989]),
        ("yes", [True, np.True_], [False, 1.0]),
        ("A > 2", ["A > 2"], ["A = 2"]),
    ],
)
def test_a_value_agrees_only_at_the_printed_precision(text, agreeing, differing):
    printed = Printed.parse(text)
    assert all(map(printed.agrees, agreeing))
    assert not any(map(printed.agrees, differing))


@given(st.floats(1, 1000), st.integers(0, 5))
def test_a_number_agrees_with_its_own_rounding_and_not_with_the_next(value, decimals):
    printed = Printed.parse(f"{value:.{decimals}f}")
    assert printed.agrees(value)
    assert not printed.agrees(value + 1.01 * 10**-decimals)


def test_sampling_error_allows_three_standard_errors_of_a_difference():
    edge = 0.075 + 3 * math.sqrt(2) * 0.002
    assert Printed.parse("7%").agrees(edge - 1e-6, error=0.002)
    assert not Printed.parse("7%").agrees(edge + 1e-6, error=0.002)
