import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vuma.cells import escape, fold, number, unescape


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("0.25", 0.25),
        ("0,25", 0.25),
        (" ,25 ", 0.25),
        ("25%", 0.25),
        ("25\u00a0%", 0.25),
        ("%25", 0.25),
        ("6,7 %", 0.067),
        ("2,5E-01", 0.25),
        ("1/4", 0.25),
        ("¼", 0.25),
        ("２５％", 0.25),
        ("٠٫٢٥", 0.25),
        ("−3", -3),
    ],
)
def test_a_number_is_read_however_it_is_written(cell, value):
    assert number(cell) == value


@pytest.mark.parametrize("cell", ["", "nan", "inf", "1e999", "1_0", "1,000.5", "1/0", "5%%", "3 4"])
def test_anything_else_is_no_number(cell):
    assert math.isnan(number(cell))


def test_names_match_across_case_spacing_and_unicode_form():
    assert fold("  CAFE\u0301   Größe") == fold("café_grösse")


@settings(derandomize=True, database=None)
@given(st.text("'=+-@ \ta1", max_size=5))
def test_escaped_text_is_never_a_formula_and_comes_back(text):
    assert not escape(text).lstrip().startswith(tuple("=+-@"))
    assert unescape(escape(text)) == text
