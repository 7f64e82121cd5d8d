import numpy as np
import pytest

from vuma.display import percent
from vuma.report.wording import listed, rounded, stated


@pytest.mark.parametrize(
    ("share", "text"),
    [
        (0, "0%"),
        (1, "100%"),
        (0.661, "66%"),
        (0.0704, "7.0%"),
        (0.9999, "99.99%"),
        (2e-5, "0.002%"),
    ],
)
def test_only_none_and_all_read_as_none_and_all(share, text):
    assert percent(share) == percent(np.float64(share)) == text


def test_rounding_noise_reads_as_zero_unless_tiny_values_matter():
    assert (rounded(-1e-17, 2), rounded(-1e-17, 2, tiny=True)) == ("0.00", "-1e-17")


def test_a_probability_is_never_printed_as_impossible_or_certain():
    assert [stated("p", p) for p in (0, 0.0009, 0.0204, 1)] == [
        "p < 0.001",
        "p < 0.001",
        "p = 0.020",
        "p > 0.999",
    ]


def test_a_long_list_counts_what_it_leaves_out():
    assert [listed("abcde"[:n], 3) for n in (1, 2, 3, 5)] == [
        "a",
        "a and b",
        "a, b and c",
        "a, b and 3 more",
    ]
