"""Any subset of the questions, in each form that a table or a survey tool gives it."""

import pytest
from survey_files import as_text, jspsych, qualtrics

from vuma.errors import InputError

CARDS = {"cards": ("A", "K", "2", "3")}
WIDE = "id,A,K,2,3\n"
SPLIT = {f"Q1_{i}": f"Which would you turn? - {card}" for i, card in enumerate("AK23", 1)}
TICKED = [["A", "2"], [], ["3"]]
PEOPLE = ["R_a", "R_b", "R_c"]


def values(responses):
    return responses.offers[0].given[responses.trials["given"]].tolist()


@pytest.mark.parametrize(
    "text",
    [
        WIDE + "a,1,0,1,0\nb,0,0,0,0\nc,0,0,0,1\n",
        WIDE + "a,x,,x,\nb,,,,\nc,,,,x\n",
        'id,selection\na,"2, A"\nb,\nc,3\n',
        "id,Which cards?\na,A;2\nb,None of these\nc,3\n",
        "id,response\na,\"['A', '2']\"\nb,[]\nc,['3']\n",
        "id,question,selected\na,A,yes\na,K,no\na,2,yes\nb,A,no\nc,3,yes\n",
        qualtrics(SPLIT, "0,1,R_a,1,,1,", "0,1,R_b,-99,-99,-99,-99", "0,1,R_c,,,,1"),
        qualtrics(SPLIT, "0,1,R_a,A,,2,", "0,1,R_b,,,,", "0,1,R_c,,,,3"),
        qualtrics({"Q1": "Tick all that apply"}, "0,1,R_a,A;2", "0,1,R_b,", "0,1,R_c,3"),
        as_text(["Timestamp", "Turn?"], *(["2031/5/6 9:00", ", ".join(t)] for t in TICKED)),
        jspsych(
            *(
                ("survey-multi-select", index, {"Q0": answer}, who)
                for who, ticked in zip(PEOPLE, TICKED, strict=True)
                for index, answer in enumerate([ticked, ["Logic"] if who == "R_a" else []])
            )
        ),
    ],
)
def test_every_layout_gives_the_same_selections(study, text):
    responses = study(text, "selection", CARDS)
    assert values(responses) == [[1, 0, 1, 0], [0, 0, 0, 0], [0, 0, 0, 1]]
    assert responses.exclusions == ()


@pytest.mark.parametrize("text", [WIDE + "a,0,0,0,0\nb,,,,\n", "id,selection\na,none\nb,\nc,A\n"])
def test_a_blank_is_no_response_where_nothing_is_written_otherwise(study, text):
    [exclusion] = study(text, "selection", CARDS).exclusions
    assert (exclusion.participant, exclusion.reason) == ("b", "no response")


def test_selections_may_have_counts(study):
    responses = study("A,K,2,3,count\n1,0,1,0,40\n0,0,0,0,2\n", "selection", CARDS)
    assert responses.counts.tolist() == [40, 2]


def test_a_tools_codes_are_not_taken_for_numbered_cards(study):
    with pytest.raises(InputError, match="Export choice text"):
        study(qualtrics({"Q1": "Which?"}, "0,1,R_a,2;3", "0,1,R_b,1;2;3"), "selection", CARDS)


@pytest.mark.parametrize("wrong", ["choice", "rating", "rank"])
def test_selections_under_another_kind_stop_the_run(study, wrong):
    with pytest.raises(InputError, match="response: selection"):
        study(WIDE + "a,1,0,1,0\nb,1,0,0,0\nc,1,0,0,1\n", wrong, CARDS)


@pytest.mark.parametrize(
    ("cells", "kind"), [(["A > K > 2 > 3", "K > A > 3 > 2"], "ordering"), ("AK" * 5, "choice")]
)
def test_another_kind_under_selection_stops_the_run(study, cells, kind):
    text = as_text(["id", "response"], *enumerate(cells))
    with pytest.raises(InputError, match=f"response: {kind}"):
        study(text, "selection", CARDS)
    assert len(study(text, "selection", CARDS, scale=[0, 1]).participants) == len(cells)


def test_a_write_in_is_dropped_from_a_selection(study):
    responses = study("id,selection\na,A;K;the blue one\nb,2;3\n", "selection", CARDS)
    assert values(responses) == [[1, 1, 0, 0], [0, 0, 1, 1]]


@pytest.mark.parametrize(
    ("cell", "reason"), [("NA", "no response"), ("A2", "invalid: names"), ("all", "invalid: names")]
)
def test_a_cell_that_names_no_question_is_no_empty_selection(study, cell, reason):
    [exclusion] = study(f"id,selection\na,A;2\nb,{cell}\nc,K;3\n", "selection", CARDS).exclusions
    assert exclusion.reason.startswith(reason)


def test_a_branch_that_was_not_shown_is_no_empty_selection(study, said):
    text = "id,x [A],x [K],y [A],y [K]\na,1,,,\nb,,,1,1\n"
    responses = study(text, "selection", {"x": "AK", "y": "AK"})
    assert (len(responses.trials), said(responses)[:2]) == (2, [("a", [1, 0]), ("b", [1, 1])])


def test_many_blanks_are_asked_about(study):
    text = as_text(["id", "selection"], *enumerate(["A;2", ""] * 5))
    with pytest.raises(InputError, match="5 responses in 'selection' are blank"):
        study(text, "selection", CARDS)
    assert len(study(text, "selection", CARDS, scale=[0, 1]).trials) == 10


def test_codes_of_one_and_two_are_no_marks(study):
    with pytest.raises(InputError, match="other values than marks"):
        study(WIDE + "a,2,1,2,1\nb,2,1,1,1\nc,1,1,1,1\n", "selection", CARDS)


def test_a_note_below_the_table_is_no_empty_selection(study):
    responses = study("id,selection\na,A;2\nb,\nTyped in on 3 May\n", "selection", CARDS)
    assert responses.participants == ("a", "b")
