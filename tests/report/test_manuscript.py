import csv
import math
import re

from hypothesis import given
from hypothesis import strategies as st

from vuma.report.manuscript import MAX_ROWS, as_csv, as_latex, escape, write_tables
from vuma.report.run import Label
from vuma.report.sections.section import StageReport, StudyReport
from vuma.report.tables import Column, ReportTable

NAMES = ["=1+1", "-2", r"\input{x} 50% & $_#^~", "[a]", "007"]
VALUES = [-0.40824, math.inf, 7.718e-29, math.nan, 1234.5678]
TABLE = ReportTable(
    "t", "", "", [Column("@name", NAMES), Column("A value", VALUES, 2, [1], tiny=True)]
)


def test_csv_has_rounded_numbers_and_no_live_formula():
    assert list(csv.reader(as_csv(TABLE).splitlines())) == [
        ["'@name", "A value"],
        ["'=1+1", "-0.41"],
        ["'-2", "inf"],
        [NAMES[2], "7.7e-29"],
        ["[a]", ""],
        ["007", "1234.57"],
    ]


def test_latex_sets_numbers_as_mathematics_and_names_as_text():
    latex = as_latex(TABLE, "my_study")
    assert r"\caption{my\_study}" in latex
    assert latex.partition("\\midrule\n")[2].splitlines()[:5] == [
        r"=1+1 & $-0.41$ \\",
        r"-2 & {\boldmath$\infty$} \\",
        r"\textbackslash{}input\{x\} 50\% \& \$\_\#\textasciicircum{}\textasciitilde{}"
        r" & $7.7 \times 10^{-29}$ \\",
        r"{[}a{]} &  \\",
        r"007 & $1234.57$ \\",
    ]


@given(st.text(r"\{}$&#%_^~[]*<>|`-a " + "\n\r\t"))
def test_escaped_text_holds_no_command_of_its_own(text):
    ours = r"\\text(backslash|asciitilde|asciicircum|less|greater|bar)\{\}|\\[&%$#_{}]|\{[][*`]?\}"
    assert re.fullmatch(r"[a -]*", re.sub(ours, "", escape(text)))
    assert "--" not in escape(text)


def test_a_long_table_breaks_across_pages_and_keeps_every_row():
    latex = as_latex(ReportTable("t", "", "", [Column("n", range(100), 0)]), "long")
    assert r"\begin{longtable}{r}" in latex
    assert re.findall(r"^\$(\d+)\$", latex, re.M) == list(map(str, range(100)))


def test_a_table_too_long_to_print_is_left_out_with_a_note(tmp_path, caplog):
    huge = ReportTable("huge", "", "", [Column("n", range(MAX_ROWS + 1), 0)])
    write_tables(
        [StageReport("models", "", "", "", [StudyReport(Label("a"), "", [TABLE, huge])])], tmp_path
    )
    assert sorted(file.name for file in tmp_path.iterdir()) == ["models_a_t.csv", "models_a_t.tex"]
    assert "models_a_huge has too many rows" in caplog.text


def test_a_csv_table_of_simulated_participants_says_so():
    table = ReportTable("shares", "Shares", "", [Column("Share", [0.5], 1)])
    assert as_csv(table, simulated=True).splitlines() == ["Share,Data", "0.5,simulated"]
