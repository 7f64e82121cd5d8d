import csv
import io

import numpy as np
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from vuma.files.results import as_csv, read_result, write_table

AWKWARD = ["NA", "007", "1e3", "inf", "True", "", " ", "=1+1", "'=1", "'tis", 'a"b', "a\r\nb", "猫"]


def round_trip(frame, folder):
    write_table(frame, folder / "table.csv")
    return read_result(folder / "table.csv")


def test_a_column_of_any_one_awkward_name_stays_text(tmp_path):
    frame = pd.DataFrame({name: [name, name] for name in AWKWARD})
    pd.testing.assert_frame_equal(round_trip(frame, tmp_path), frame)


def test_numbers_truth_values_and_gaps_keep_their_types(tmp_path):
    frame = pd.DataFrame(
        {
            "whole": [1, -2, 2**62],
            "real": [1.0, 2.0, 3.0],
            "edge": [-np.inf, np.nan, 5e-324],
            "truth": [True, False, True],
            "note": ["a", None, "2"],
        }
    )
    pd.testing.assert_frame_equal(round_trip(frame, tmp_path), frame, check_exact=True)


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(
    st.lists(
        st.tuples(st.text(st.characters(codec="utf-8", min_codepoint=1)), st.floats()), min_size=1
    )
)
def test_any_text_and_any_float_come_back_exactly(tmp_path_factory, rows):
    frame = pd.DataFrame(rows, columns=["name", "value"])
    back = round_trip(frame, tmp_path_factory.getbasetemp())
    pd.testing.assert_frame_equal(back, frame, check_exact=True)


def test_text_is_never_live_but_negative_numbers_stay_numbers():
    text = as_csv({"@name": ["=A1", " +1", "-x"], "gain": [-0.5, -np.inf, -3]})
    assert list(csv.reader(io.StringIO(text))) == [
        ["'@name", "gain"],
        ["'=A1", "-0.5"],
        ["' +1", "-inf"],
        ["'-x", "-3"],
    ]


def test_slices_join_up_and_nullable_types_leave_gaps(monkeypatch):
    monkeypatch.setattr("vuma.files.results._SLICE_ROWS", 2)
    frame = pd.DataFrame({"n": pd.array([1, None, 3], "Int64"), "x": [0.5, 1.0, 2.0]})
    assert as_csv(frame) == "n,x\n1,0.5\n,1.0\n3,2.0\n"


def test_only_a_named_index_is_written():
    frame = pd.DataFrame({"gain": [0.5]}, index=["hula"])
    assert as_csv(frame) == "gain\n0.5\n"
    assert as_csv(frame.rename_axis("question")) == "question,gain\nhula,0.5\n"


def test_a_table_without_rows_keeps_its_columns(tmp_path):
    assert list(round_trip({"id": [], "7": []}, tmp_path)) == ["id", "7"]
