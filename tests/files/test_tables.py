import subprocess
import sys

import openpyxl
import pytest

from vuma.errors import InputError
from vuma.files import sheets, tables
from vuma.files.tables import read_table


def read(folder, text, expect=()):
    (folder / "t.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_table(folder / "t.csv", expect)


@pytest.mark.parametrize("expect", [(), ("name",)])
@pytest.mark.parametrize(
    "text",
    [
        "name,share,note\n007,0.25,NA\n猫,0.75,\n",
        "\ufeffname,share,note\r\n007,0.25,NA\r\n猫,0.75,",
        "name,share,note\r007,0.25,NA\r猫,0.75\r",
        "name\tshare\tnote\n007\t0,25\tNA\n猫\t0,75\t\n",
        "name;share;note\n007;0,25;NA\n猫;0,75;\n",
        "sep=;\nname;share;note\n007;25 %;NA\n猫;75 %;\n",
        ' NAME , Share,note\n007 , "0,25", NA\n 猫,75%,\n',
        "My study,,\n,,\nname,share,note\n\n007,0.25,NA\n,,\n猫,0.75,\n\n\n",
        "Pilot, second wave\n\nname;share;note\n007;0,25;NA\n猫;0,75;\n",
        "Pilot, second wave\nname,share,note\n007,0.25,NA\n猫,0.75,\n",
        "Exported:,today,\n\nname,share,note\n007,0.25,NA\n猫,0.75,\n",
        ",name,share,note,,\n,007,0.25,NA,,\n,猫,0.75,,,\n",
    ],
)
def test_every_way_of_saving_gives_the_same_table(tmp_path, text, expect):
    table = read(tmp_path, text, expect)
    assert [table.find(name) for name in ("name", "share", "note")] == [0, 1, 2]
    assert (table.column(0), table.column(2)) == (["007", "猫"], ["NA", ""])
    assert table.distribution(1).tolist() == [0.25, 0.75]


def test_a_workbook_is_read_from_the_sheet_with_the_header(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["About this file"])
    sheet = book.create_sheet("Data")
    for row in (["Title"], [], [None, "name", "share"], [None, "007", 0.25], [None, 12, 0.75]):
        sheet.append(row)
    sheet["C4"].number_format = "0%"
    book.save(tmp_path / "t.xlsx")
    table = read_table(tmp_path / "t.xlsx", expect=["name"])
    assert [table.row(0), table.row(1)] == [["007", "0.25"], ["12", "0.75"]]
    assert table.row_numbers.tolist() == [4, 5]


def test_a_sheet_for_each_person_is_refused_without_naming_anyone(tmp_path):
    book = openpyxl.Workbook()
    for name in ("Ada Quill", "Bo Quill"):
        sheet = book.create_sheet(name)
        sheet.append(["question", "rank"])
        sheet.append(["hula", 1])
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(InputError, match=r"t\.xlsx: sheets 2 and 3 have the same header"):
        read_table(tmp_path / "t.xlsx")


@pytest.mark.parametrize("title", ["", "Participant,Ada\n"])
def test_an_expected_word_in_a_title_or_in_the_data_is_no_header(tmp_path, title):
    text = title + "nr,role,a,b\n1,tester,1,2\n2,participant,2,1\n"
    assert read(tmp_path, text, ["participant"]).column(0) == ["1", "2"]


def test_a_single_column_keeps_its_commas(tmp_path):
    assert read(tmp_path, 'rule\n"1, 2"\nodd\n', ["rule"]).column(0) == ["1, 2", "odd"]


def test_a_message_names_the_file_row_column_and_cause(tmp_path):
    table = read(tmp_path, "Title\nname,share\n\na,0.7\nb,30\n")
    with pytest.raises(InputError, match=r"t\.csv, row 5, column 'share': 30 .* a percentage\?"):
        table.distribution(1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        (",,\n \n", "empty"),
        ("a,b\ncafé,1\n".encode("cp1252"), "not UTF-8"),
        ("a,b\n".encode("utf-16"), "not UTF-8"),
        ('a,b\n"x,1\ny,2\n', "row 2: .* quotation mark"),
        ("a,b\nx,1\ny,0,5\n", "row 3: it has 3 cells"),
        ("a,b\nx,0,5\ny,0,5\n", "row 2: it has 3 cells"),
    ],
)
def test_a_broken_file_gets_a_message(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)


def test_a_missing_file_a_folder_and_a_false_workbook_get_messages(tmp_path):
    (tmp_path / "t.xlsx").write_text("a,b\n")
    for path in (tmp_path / "none.csv", tmp_path, tmp_path / "t.xlsx"):
        with pytest.raises(InputError, match="cannot read"):
            read_table(path)


@pytest.mark.parametrize("cell", ["1.000", '"1,000"', "2.5", "-1", "many", "", "100%"])
def test_a_count_is_never_guessed(tmp_path, cell):
    with pytest.raises(InputError, match="row 2, column 'count'"):
        read(tmp_path, f"id,count\na,{cell}\n").counts(1)


def test_two_columns_of_one_name_are_refused(tmp_path):
    with pytest.raises(InputError, match="two columns"):
        read(tmp_path, "id,ID\n1,2\n").find("id")


@pytest.mark.parametrize(
    ("module", "limit"),
    [(sheets, "MAX_TEXT_BYTES")]
    + [(tables, f"MAX_{size}") for size in ("ROWS", "CELLS", "TEXTS", "CHARACTERS")],
)
def test_a_file_past_a_limit_is_refused(tmp_path, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 1)
    with pytest.raises(InputError, match="over the limit"):
        read(tmp_path, "a,b\n1,2\n3,4\n")


def test_reading_and_writing_start_without_pandas():
    modules = "sys, vuma.files.models, vuma.files.results"
    code = f"import {modules}; sys.exit('pandas' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize("cell", ["XFD2000", "AZ1000000"])
def test_a_workbook_with_a_far_off_value_is_refused_before_it_is_laid_out(tmp_path, cell):
    book = openpyxl.Workbook()
    book.active["A1"], book.active[cell] = "id", "stray"
    book.save(tmp_path / "far.xlsx")
    with pytest.raises(InputError, match="Delete any stray cell"):
        read_table(tmp_path / "far.xlsx")
