from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

from vuma.errors import InputError
from vuma.files.models import write_model
from vuma.files.spaces import read_space, write_space
from vuma.spaces import Space

ZOO = Path(__file__).parents[2] / "resources" / "zoo.csv"
CLEAN = "name,flies,legs,prior\nowl,1,2,0.5\nfrog,0,4,0.25\nfrog,0,4,0.25\n"


def read(tmp_path, text, ignore=()):
    (tmp_path / "space.csv").write_bytes(text.encode())
    return read_space(tmp_path / "space.csv", ignore)


def contents(space):
    prior = None if space.prior is None else space.prior.tolist()
    return space.hypotheses, space.questions, space.answers, space.codes.tolist(), prior


def test_the_zoo_has_59_distinct_rows_and_two_frogs():
    zoo = read_space(ZOO, ["type"])
    assert zoo.codes.shape == (101, 16)
    assert zoo.answers[zoo.questions.index("legs")] == ("0", "2", "4", "5", "6", "8")
    assert len(zoo.queries) == 15 + 6
    assert zoo.classes().max() + 1 == 59
    assert zoo.hypotheses.count("frog") == 2


def test_a_clean_file_is_read_as_written(tmp_path):
    assert contents(read(tmp_path, CLEAN)) == (
        ("owl", "frog", "frog"),
        ("flies", "legs"),
        (("no", "yes"), ("2", "4")),
        [[1, 0], [0, 1], [0, 1]],
        [0.5, 0.25, 0.25],
    )


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffname;flies;legs; PRIOR \r\nowl;Yes;2;0,5\n\r\nfrog;no;4;0,25\r\nfrog;N;4,0;25%\r\n",
        "Pets\n\tPrior\tflies\tlegs\nowl\t50%\tTRUE\t2\nfrog\t1/4\tFALSE\t4\nfrog\t.25\t0.0\t4\n",
    ],
)
def test_a_file_as_people_save_it_equals_the_clean_one(tmp_path, text):
    assert contents(read(tmp_path, text)) == contents(read(tmp_path, CLEAN))


def test_a_workbook_equals_the_clean_file(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["name", "flies", "legs", "prior"])
    for row in (["owl", True, 2, 0.5], ["frog", False, 4, 0.25], ["frog", False, 4, 0.25]):
        book.active.append(row)
    book.save(tmp_path / "space.xlsx")
    assert contents(read_space(tmp_path / "space.xlsx")) == contents(read(tmp_path, CLEAN))


def test_ignored_columns_are_left_out_and_may_be_incomplete(tmp_path):
    space = read(tmp_path, "name,a,Note,prior\nx,1,,3\ny,0,hm,4\n", ["note", "prior"])
    assert (space.questions, space.prior) == (("a",), None)


def test_words_are_answers_and_names_stay_text(tmp_path):
    space = read(tmp_path, "name,home\n007,NA\nNA,EU\n猫,NA\n")
    assert space.hypotheses == ("007", "NA", "猫")
    assert space.queries == ("home = NA", "home = EU")
    assert np.array_equal(space.says_yes(), [[1, 0], [0, 1], [1, 0]])


def test_a_written_space_reads_back(tmp_path):
    space = read(tmp_path, CLEAN.replace("owl", "=owl"))
    write_space(space, tmp_path / "copy.csv")
    assert contents(read_space(tmp_path / "copy.csv")) == contents(space)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,a,b\nx,1,0\ny,,1\n", "row 3, column 'a': the cell is empty"),
        ("name,a,b\nx,1,0\ny,0,?\n", r"row 3, column 'b': '\?' marks a missing"),
        ("name,a\nx,Red\ny,red\n", "row 3, column 'a': are 'Red' and 'red' one answer"),
        ("name,a,A\nx,1,0\n", "column 'A': another question has this name"),
        ("name,a,,b\nx,1,0,1\n", "column 3: the question has no name"),
        ("name,a,b\nx,1,0\n,0,1\n", "row 3, column 'name': the hypothesis has no name"),
        ("name,a,prior\nx,1,0.7\ny,0,0.6\n", "sum to 1.3"),
        ("prior,name,a\n1,x,1\n", "first column must hold the names"),
        ("name,a\nx,pond\ny,pond.\n", "are 'pond' and 'pond.' one answer"),
        ("name,a\nx,yes\ny,Y\nz,sometimes\n", "are 'yes' and 'Y' one answer"),
        ("name,a\nx,2\ny,4\nz,#DIV/0!\n", "row 4, column 'a': '#DIV/0!' marks a missing"),
        ("name,a\nx,red\ny,blue\nz,#N/A\n", "'#N/A' marks a missing"),
        ("flies,swims\n1,0\n0,1\n1,1\n", "column 'flies': is this a question"),
        ("name,a,b\nx,1,0\ny,1,1\nTotal,2,1\n", "row 4: this row adds up the others"),
        ("name,a\n", "needs a row per hypothesis"),
        ("name,prior\nx,1\n", "questions after the names"),
    ],
)
def test_a_bad_file_is_refused_with_its_place_and_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)


def test_ignoring_a_column_that_is_not_there_is_an_error(tmp_path):
    with pytest.raises(InputError, match="no column 'kind'"):
        read(tmp_path, CLEAN, ["kind"])


def test_a_column_of_remarks_is_no_question(tmp_path):
    text = "name,flies,Remarks,notes\nowl,1,checked,1\nfrog,0,,0\n"
    assert read(tmp_path, text).questions == ("flies", "notes")


@pytest.mark.parametrize("header", ["", "Unnamed: 0"])
def test_a_column_of_row_numbers_is_not_the_names(tmp_path, header):
    space = read(tmp_path, f"{header},animal,flies\n0,owl,1\n1,frog,0\n")
    assert (space.hypotheses, space.questions) == (("owl", "frog"), ("flies",))
    assert read(tmp_path, f"{header},flies,swims\n0,1,0\n1,0,1\n").hypotheses == ("0", "1")


def column(tmp_path, cells):
    return read(tmp_path, "name,a\n" + "".join(f"h,{cell}\n" for cell in cells.split()))


@pytest.mark.parametrize(
    "cells",
    [
        "1 0 maybe",
        "1 1 l",
        "1 0 x x 1",
        "1 0 - - 0",
        "1 0 1?",
        "yes no yse",
        "yes no x",
        "Y N yes?",
    ],
)
def test_a_stray_word_among_yeses_and_noes_is_no_third_answer(tmp_path, cells):
    with pytest.raises(InputError, match=r"row 4, column 'a': is .* a slip"):
        column(tmp_path, cells)


@pytest.mark.parametrize(
    "cells",
    ["yes no sometimes", "Y N M", "1 0 many", "1 0 2+", "1 0 maybe maybe 1", "0 - +", "0 1 2"],
)
def test_a_plain_third_answer_is_read(tmp_path, cells):
    assert column(tmp_path, cells).answers == (tuple(cells.split()[:3]),)


@pytest.mark.parametrize("cells", ["yes no none", "N 0 1 2", "x y z 1"])
def test_an_answer_may_look_like_a_no_or_a_yes(tmp_path, cells):
    assert column(tmp_path, cells).answers == (tuple(cells.split()),)


def test_a_space_may_follow_a_sheet_of_remarks(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Collected in May"])
    table = book.create_sheet()
    for row in (["name", "flies"], ["owl", 1], ["eel", 0]):
        table.append(row)
    book.save(tmp_path / "space.xlsx")
    space = read_space(tmp_path / "space.xlsx")
    assert space.hypotheses == ("owl", "eel")

    for write, written in ((write_space, space), (write_model, space.model())):
        with pytest.raises(InputError, match=r"save it as space\.csv"):
            write(written, tmp_path / "space.xlsx")
    assert read_space(tmp_path / "space.xlsx").hypotheses == ("owl", "eel")


def test_a_space_may_be_made_of_lists():
    space = Space([7, 8], ["flies"], [["no", "yes"]], [[0], [1]], [0.25, 0.75])
    assert (space.hypotheses, space.queries, space.sparsity()) == (("7", "8"), ("flies",), 0.75)


@pytest.mark.parametrize("codes", [[[0], [0.5]], [[0], [0, 1]], [["no"], ["yes"]]])
def test_a_spaces_codes_are_whole_numbers(codes):
    with pytest.raises(InputError, match="whole numbers"):
        Space("ab", ["flies"], [["no", "yes"]], codes)


def test_a_hypothesis_may_be_called_sum(tmp_path):
    assert read(tmp_path, "name,a\nmax,1\nmin,1\nsum,0\n").hypotheses == ("max", "min", "sum")


def test_a_space_is_made_from_a_data_frame():
    frame = pd.DataFrame([[1, 0], [True, 1.0]], index=[7, 8], columns=["a", "b"])
    space = Space.from_yes_no(frame, frame.index, frame.columns, [0.25, 0.75])
    assert contents(space)[::3] == (("7", "8"), [[1, 0], [1, 1]])
    assert space.sparsity() == 0.875


@pytest.mark.parametrize("table", [[["no", "yes"]], [[0, 2]], [[1, np.nan]], [1, 0], [[1, 0], [1]]])
def test_a_truth_table_holds_nothing_else(table):
    with pytest.raises(InputError, match="true and false"):
        Space.from_yes_no(table)


@pytest.mark.parametrize("questions", [["a", "A"], ["a", "Prior"]])
def test_a_space_that_would_not_read_back_is_not_written(tmp_path, questions):
    with pytest.raises(InputError, match="distinct names"):
        write_space(Space.from_yes_no([[1, 0]], questions=questions), tmp_path / "space.csv")
