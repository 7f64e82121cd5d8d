"""Files that could be misread: each gives its true values, or a question whose answer works."""

import pytest
import yaml
from survey_files import GRID, WIDE, jspsych, qualtrics

from vuma.errors import InputError


def test_two_sound_grids_are_asked_about_unless_they_agree(study, said, options):
    header = "id,pre a,pre b,post a,post b\n"
    assert options(header + "p,1,2,2,1\n", "rank", {"m": "ab"}) == [
        [("p", [1, 2])],
        [("p", [2, 1])],
    ]
    assert said(study(header + "p,1,2,1,2\n", "rank", {"m": "ab"})) == [("p", [1, 2])]


@pytest.mark.parametrize("other", ["rt", "time", "familiarity"])
def test_a_misnamed_rating_does_not_hand_over_to_another_grid(study, said, other):
    text = f"id,use_drink,use_gurgle,use_hoop,{other}_drink,{other}_gurgle,{other}_hula\n"
    text += "p,3,1,6,4,5,5\n"
    with pytest.raises(InputError, match="is for 'hula'"):
        study(text, "rating")
    columns = {"response": "use", "questions": {"hula": "hoop"}}
    assert said(study(text, "rating", columns=columns)) == [("p", [3, 1, 6])]


def test_ratings_in_words_do_not_hand_over_to_a_grid_of_numbers(study):
    with pytest.raises(InputError, match="several places"):
        study("id,use a,use b,age a,age b\np,good,bad,5,7\n", "rating", {"m": "ab"})


def test_the_kind_tells_a_grid_of_ranks_from_one_of_ratings(study, said):
    text = "id,x drink,x gurgle,x hula,y drink,y gurgle,y hula\n"
    text += "p,1,2,3,7,7,2\nq,2,1,3,5,6,6\nr,3,2,1,4,2,2\n"
    assert said(study(text))[0] == ("p", [1, 2, 3])
    assert said(study(text, "rating"))[0] == ("p", [7, 7, 2])


@pytest.mark.parametrize(
    ("text", "wrong", "right"),
    [
        (WIDE + "p,3,3,1\nq,5,2,2\nr,3,3,2\ns,1,2,3\n", "rank", [3, 3, 1]),
        ("id,score drink,score gurgle,score hula\np,3,3,1\n", "rank", [3, 3, 1]),
        (
            "id,question,response\np,drink,3\np,gurgle,3\np,hula,1\nq,drink,7\nq,hula,5\n",
            "rank",
            [3, 3, 1],
        ),
        (WIDE + "p,3,2,1\nq,1,3,2\nr,1,2,3\n", "rating", [3, 2, 1]),
        ("id,rank_drink,rank_gurgle,rank_hula\np,3,2,1\n", "rating", [3, 2, 1]),
    ],
)
def test_evidence_against_the_declared_kind_stops_the_run(options, text, wrong, right):
    other, confirmed = options(text, wrong)
    assert other[0] == confirmed[0] == ("p", right)


def test_ticked_boxes_are_no_ranking(study, said):
    ticks = 'id,Which have you heard of?{}\np,"drink, gurgle, hula"{}\nq,"drink, hula"{}\n'
    grid = ticks.format(",drink,gurgle,hula", ",3,2,1", ",2,1,3")
    responses = study(grid, "ordering")
    assert said(responses) == [("p", [3, 2, 1]), ("q", [2, 1, 3])]
    assert "heard of" in dict(responses.reading)["Not used"]
    with pytest.raises(InputError, match="if the responses are in 'Which have"):
        study(ticks.format("", "", ""), "ordering")


def test_embedded_data_is_no_choice(study, said):
    text = qualtrics({"Q1": "Which?", "top": "top"}, "0,1,R_a,1,hula", "0,1,R_b,3,drink")
    with pytest.raises(InputError, match="Export choice text"):
        study(text, "choice")
    columns = {"response": "Q1", "questions": {"drink": "1", "gurgle": "2", "hula": "3"}}
    assert said(study(text, "choice", columns=columns)) == [("R_a", [1, 0, 0]), ("R_b", [0, 0, 1])]


def test_places_and_ranks_of_numbered_questions_are_asked_about(options):
    found = options("id,r 1,r 2,r 3\np,2,3,1\n", "rank", {"m": "123"})
    assert found == [[("p", [2, 3, 1])], [("p", [3, 1, 2])]]


def test_a_sheet_needs_its_key(study):
    with pytest.raises(InputError, match="no `key`"):
        study("id,Sheet,A,B,C\np,1,1,2,3\n")


@pytest.mark.parametrize("code", [-9, -1, -77, 99, 999, 45385])
def test_a_code_for_no_rating_needs_a_scale(study, said, code):
    text = f"{WIDE}p,7,2,4\nq,{code},3,3\n"
    with pytest.raises(InputError, match=f"is {code} a rating"):
        study(text, "rating")
    assert study(text, "rating", scale=[1, 7]).participants == ("p",)


@pytest.mark.parametrize("cell", ["03-Apr", "4. Mrz", "Mar-04", "2031-04-03", "3.4.", "7/10"])
def test_dates_and_fractions_are_no_ratings(study, cell):
    assert study(f"{WIDE}p,7,2,4\nq,{cell},3,3\n", "rating").participants == ("p",)


@pytest.mark.parametrize("column", ["screen", "stimulus"])
def test_a_second_slider_is_asked_about_and_a_fixation_is_no_trial(options, column):
    screens = [
        (plugin, 3 * i + j, response, "s1", question, screen)
        for i, question in enumerate("ab")
        for j, (plugin, response, screen) in enumerate(
            [
                ("html-keyboard-response", "null", "+"),
                ("slider", f"8{i}", "use"),
                ("slider", "5", "sure"),
            ]
        )
    ]
    text = jspsych(*screens, extra=("subject", "question", column))
    assert options(text, "rating", {"m": "ab"})[:2] == [[("s1", [80, 81])], [("s1", [5, 5])]]


def test_a_button_to_go_on_is_not_read_by_the_map_of_positions(options):
    screens = [
        ("html-button-response", 0, "0", "s1", "Hello"),
        ("html-button-response", 1, "2", "s1", "Ask"),
    ]
    columns = {"questions": {"drink": "0", "gurgle": "1", "hula": "2"}}
    found = options(jspsych(*screens, extra=("subject", "stimulus")), "choice", columns=columns)
    assert found[1] == [("s1", [0, 0, 1])]


def test_where_keeps_rows_and_an_unused_phase_is_named(study, said):
    text = (
        "id,Phase,round,drink,gurgle,hula\np,practice,1,1,2,3\np,Test,2,3,2,1\np,test,3.0,2,1,3\n"
    )
    assert dict(study(text).reading)["Not used"] == "'Phase'"
    responses = study(text, where={"phase": "test", "round": [1, 3]})
    assert said(responses) == [("p", [2, 1, 3])]
    assert "Not used" not in dict(responses.reading)
    with pytest.raises(InputError, match="`where` keeps no row"):
        study(text, where={"phase": "main"})
    with pytest.raises(InputError, match="lists 'tset' for 'phase', but no row has it"):
        study(text, where={"phase": ["practice", "tset"]})
    everything = study(text, where={"phase": ["practice", "test", "to come"]})
    assert dict(everything.reading)["Rows left out by where"] == "0"


def test_status_labels_are_understood_or_asked_about(study, said):
    rows = "Adresse IP,Vrai,R_a,1,2,3", "Adresse IP,Faux,R_b,1,2,3"
    assert said(study(qualtrics(GRID, *rows)))[1] == ("R_b", "the survey was not finished")
    text = qualtrics(GRID, "0,Prawda,R_a,1,2,3", "0,Fałsz,R_b,1,2,3")
    with pytest.raises(InputError, match=r"where: \{Finished: \[Prawda, Fałsz\]\}"):
        study(text)
    assert study(text, where={"Finished": "Prawda"}).participants == ("R_a",)


@pytest.mark.parametrize(
    "text",
    [
        "id,drink,gurgle,hula,other\np,4,1,3,2\nq,,,1,\n",
        "id,Rank [drink],Rank [gurgle],Rank [hula],Rank [my own]\np,4,1,3,2\nq,NA,,2,1\n",
        "id,order\np,gurgle > a hat > hula > drink\nq,hula\n",
        "id,1st,2nd,3rd,4th\np,gurgle,a hat,hula,drink\nq,hula,,,\n",
        "id,item,rank\np,a hat,2\np,drink,4\np,gurgle,1\np,hula,3\nq,hula,1\n",
    ],
)
def test_a_write_in_is_dropped_and_the_unranked_tie_last(study, said, text):
    assert said(study(text)) == [("p", [3, 1, 2]), ("q", [2, 2, 1])]


def test_a_question_under_another_name_is_not_put_last(study):
    with pytest.raises(InputError, match="'hula' never appears"):
        study("id,ranking\np,hoop > drink > gurgle\nq,drink > hoop > gurgle\n")


def test_a_session_that_broke_off_is_no_top_ranking(study, said):
    header = "question,slider.response,participant,psychopyVersion\n"
    files = [header + "a,1,p,x\nb,2,p,x\n", header + "a,1,q,x\n"]
    assert said(study(files, "rank", {"m": "ab"}))[1][1].startswith("incomplete")


@pytest.mark.parametrize("name", ["lag", "responseTime", "Timing of the page about"])
def test_times_alone_are_no_ratings(study, name):
    with pytest.raises(InputError, match=r"times\?|plainly holds"):
        study(f"id,{name} a,{name} b\np,812,1033\n", "rating", {"m": "ab"})


@pytest.mark.parametrize(
    "text",
    [WIDE + "p,1,1,\nq,,1,\nr,1,1,1\n", 'id,response\np,"drink,hula"\nq,"drink,gurgle,hula"\n'],
)
def test_ticks_are_no_top_ranking(study, text):
    with pytest.raises(InputError, match=r"ticked boxes|plainly holds"):
        study(text)


def test_the_same_survey_on_two_kinds_of_screen_is_asked_about(options):
    screens = [("survey", i, {"a": 5, "b": i}, "s1", s) for i, s in enumerate(["use", "sure"])]
    found = options(jspsych(*screens, extra=("subject", "screen")), "rating", {"m": "ab"})
    assert found == [[("s1", [5, 0])], [("s1", [5, 1])], [("s1", [5, 0]), ("s1", [5, 1])]]


def test_a_file_without_any_response_gets_a_message(study):
    with pytest.raises(InputError, match="no response is valid: no response"):
        study(WIDE + "p,,,\n")


@pytest.mark.parametrize("name", ["drnik", "xxdrinkxx", "<b>drink</b> tea"])
def test_a_garbled_name_is_no_write_in(study, name):
    rows = "id,item,rank\np,drink,1\np,gurgle,2\np,hula,3\nq,{},1\nq,gurgle,2\nq,hula,3\n"
    assert study(rows.format(name)).participants == ("p",)
    lists = "id,ranking\np,drink;gurgle;hula\nq,{};gurgle;hula\n"
    assert study(lists.format(name)).participants == ("p",)


@pytest.mark.parametrize(
    ("rows", "wrong"),
    [
        ("a,5,3,1 b,1,2,3 c,2,2,1 d,4,1,1 e,3,1,2", "rank"),
        ("a,1.5,2.7,1.1 b,2.2,2.9,2.3 c,2.5,2.4,2.2", "rank"),
        ("a,1,2, b,,1,2 c,2,,1 d,1,2,3", "rating"),
    ],
)
def test_a_few_rows_fractions_and_top_rankings_are_evidence_too(study, rows, wrong):
    with pytest.raises(InputError, match=f"not {wrong}s"):
        study(WIDE + "\n".join(rows.split()), wrong)


def test_two_wordings_in_a_long_table_are_no_branches(options):
    text = "id,question,rating\np,use a,5\np,use b,1\np,fun a,2\np,fun b,7\n"
    assert options(text, "rating", {"m": "ab"}) == [[("p", [5, 1])], [("p", [2, 7])]]


def test_places_may_be_counted_from_zero(study, said):
    text = "id,rank_0,rank_1,rank_2\np,hula,drink,gurgle\n"
    assert said(study(text)) == [("p", [2, 3, 1])]


def test_a_rank_with_two_places_in_it_is_unreadable(study):
    assert study(WIDE + "p,1st (second try),2,3\nq,1 (first),2,3\n").participants == ("q",)


def test_the_worst_question_is_not_the_chosen_one(study, said):
    text = "id,Least useful,Most useful\np,hula,drink\n"
    assert said(study(text, "choice")) == [("p", [1, 0, 0])]
    with pytest.raises(InputError, match="if the responses are in 'worst'"):
        study("id,worst\np,hula\n", "choice")


@pytest.mark.parametrize(("response", "cells"), [("rank", "2,3,1"), ("selection", "1,0,1")])
def test_a_question_that_the_key_lacks_is_not_passed_over(study, said, tmp_path, response, cells):
    key = tmp_path / "key.csv"
    key.write_text("sheet,label,question\n1,A,hula\n1,B,drink\n2,A,drink\n2,B,hula\n2,C,gurgle\n")
    responses = study(f"id,sheet,A,B,C\np,1,{cells}\nq,2,{cells}\n", response, key=key)
    assert said(responses)[1] == ("p", "incomplete: no response to 'gurgle'")


def test_a_gap_among_zeros_is_not_a_question_left_unselected(study):
    assert study(WIDE + "p,1,NA,1\nq,0,,1\nr,1,,1\ns,1,1,0\n", "selection").participants == (
        "r",
        "s",
    )
    assert study(WIDE + "p,1,NA,1\n", "selection").participants == ("p",)


def test_where_keeps_the_yes_that_yaml_makes_true(study):
    text = "id,ok,choice\np,yes,hula\nq,maybe,hula\nr,no,hula\ns,TRUE,hula\n"
    where = yaml.safe_load("ok: [yes, maybe]")
    assert study(text, "choice", where=where).participants == ("p", "q", "s")


def test_a_scale_from_one_does_not_exclude_jspsychs_lowest_rating(options):
    text = jspsych(("survey-likert", 0, {"a": 0, "b": 6}, "s1"))
    assert options(text, "rating", {"m": "ab"}, scale=[1, 7]) == [[("s1", [0, 6])]]


@pytest.mark.parametrize(
    ("stem", "backwards"),
    [
        ("Rank from worst to best", True),
        ("Order these from least useful to most useful", True),
        ("Rank them (1 = least useful)", True),
        ("Rank from most to least useful", False),
        ("Rank from 3 (worst) to 1 (best)", False),
        ("Rank at least two to the best of your ability", False),
    ],
)
def test_ranks_that_start_with_the_worst_are_asked_about(study, said, stem, backwards):
    text = "id," + ",".join(f"{stem} [{q}]" for q in ("drink", "gurgle", "hula")) + "\np,1,2,3\n"
    if backwards:
        with pytest.raises(InputError, match="start with the worst"):
            study(text)
        assert study(text, "rating", scale=[1, 3]).kind.name == "rating"
    assert said(study(text, scale=[1, 3] if backwards else None)) == [("p", [1, 2, 3])]


def test_a_long_number_in_a_header_is_no_place(study, said):
    text = "id,first,second,third,203105060900\np,hula,drink,gurgle,x\n"
    assert said(study(text)) == [("p", [2, 3, 1])]
