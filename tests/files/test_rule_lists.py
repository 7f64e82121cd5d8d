import pytest

from vuma.errors import InputError
from vuma.files.rule_lists import read_rule_list
from vuma.studies.number_rules.listings import Listing

RULES, DEFINITIONS = ["evens", "coins"], ["evens", "1, 2, 5"]


def read(tmp_path, text):
    (tmp_path / "rules.csv").write_bytes(text.encode())
    return read_rule_list(tmp_path / "rules.csv")


@pytest.mark.parametrize(
    "text",
    [
        'rule,definition,count\nevens,,2\ncoins,"1, 2, 5",1\n',
        "\ufeffStudy 1\r\n\r\n COUNT ;Rule;Definition\r\n2,0;evens;\r\n;;\r\n1; coins;1, 2, 5\r\n",
        "rule\tcount\tdefinition\tnote\nevens\t2\t\teasy\ncoins\t1\t1, 2, 5\t\n",
    ],
)
def test_rules_with_counts_are_read_however_they_were_saved(tmp_path, text):
    assert read(tmp_path, text) == Listing(RULES, DEFINITIONS, [2, 1])


def test_each_person_counts_once_for_a_rule_that_any_row_may_define(tmp_path, caplog):
    text = "participant;rule;definition\nann;evens;\nann;coins;\n李;Evens;\nann;Coins;1, 2, 5\n"
    assert read(tmp_path, text) == Listing(RULES, DEFINITIONS, [2, 1], participants=2)
    assert "1 rows repeat" in caplog.text
    assert "ann" not in caplog.messages[0].rpartition(":")[2]


@pytest.mark.parametrize("text", ["rule\neven\nodd\n", "rule,count\neven,\nodd,\n"])
def test_counts_that_are_not_given_stay_unknown(tmp_path, text):
    assert read(tmp_path, text) == Listing(["even", "odd"], ["even", "odd"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,count\neven,2\n", "no column 'rule'"),
        ("rule,count\n", "lists no rules"),
        ("rule,count\neven,2\nodd,\n", "row 3, column 'count': a count must be"),
        ("rule,count\neven,2\nEven,3\n", "row 3, column 'rule': the rule is also in row 2"),
        ("rule,count\neven,2\ndates,3\n", "row 3, column 'rule': .*needs an entry.*idiosyncratic"),
        ("rule,definition\nlucky,sevens\n", "row 2, column 'definition': 'sevens' is not in"),
        ("id,rule,definition\na,x,odd\nb,x,even\n", "row 3.*row 2 defines this rule differently"),
        ("id,rule\na,odd\n,even\n", "row 3, column 'id': the cell is empty"),
        ("id,rule,count\na,odd,2\n", "both counts and a column 'id'"),
    ],
)
def test_a_bad_list_is_refused_with_its_place_and_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)
