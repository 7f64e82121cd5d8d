import logging

import numpy as np
import pandas as pd
import pytest

from vuma.errors import InputError
from vuma.files.responses import read_responses

WIDE = "id,drink,gurgle,hula\n"
TWO_MODELS = {"vuma": ("drink", "gurgle", "hula"), "cards": ("A", "2")}


@pytest.mark.parametrize("response", ["rank", "ordering"])
@pytest.mark.parametrize(
    "text",
    [
        WIDE + "p1,2,3,1\np2,1,1,3\n",
        "Pilot\n\nID; Hula ;age;DRINK;gurgle\np1;1,0;30;2;3\n\np2;3;41;1;1\n",
        "id,rank_drink,rank_gurgle,rank_hula\np1,2nd,3rd,1st\np2,first,First,third\n",
        "id,drink,gurgle,hula,drink_rt,gurgle_rt,hula_rt\np1,2,3,1,9,9,9\np2,1,1,3,9,9,9\n",
        "id,question,rank\np1,hula,1\np2,Hula,3\np1,drink,2\np2,drink,1\np1,gurgle,3\np2,gurgle,1\n",
        "id,ordering\np1,hula > drink > gurgle\np2,Drink = Gurgle > Hula\n",
        'id,my order\np1,"hula, drink, gurgle"\np2,drink=gurgle;hula;\n',
        "id,response\np1,\"['hula', 'drink', 'gurgle']\"\np2,drink ~ gurgle > hula\n",
        'id,third,first,second\np1,gurgle,hula,drink\np2,hula,"drink, gurgle",\n',
    ],
)
def test_every_layout_of_rankings_gives_the_same_ranks(study, said, text, response):
    responses = study(text, response)
    assert said(responses) == [("p1", [2, 3, 1]), ("p2", [1, 1, 3])]
    assert (responses.kind.name, responses.counts.tolist()) == ("rank", [1, 1])


@pytest.mark.parametrize(
    "text",
    [
        "id,choice\np1,hula\np2,Drink\n",
        "id,Which would you ask?\np1,hula\np2,drink\n",
        "id,left,right,choice\np1,drink,hula,hula\np2,drink,hula,drink\n",
        WIDE + "p1,0,0,1\np2,x,,\n",
        "id,question,chosen\np1,drink,no\np1,hula,yes\np2,drink,1\np2,hula,0\n",
    ],
)
def test_every_layout_of_choices_gives_the_same_choices(study, said, text):
    assert said(study(text, "choice")) == [("p1", [0, 0, 1]), ("p2", [1, 0, 0])]


def test_ratings_are_numbers_or_the_labels_of_a_scale(study, said):
    text = WIDE + 'p1,-2,"4,5",7 - very useful\np2,1,2,-99\np3,30%,40,50\n'
    assert said(study(text, "rating")) == [
        ("p1", [-2, 4.5, 7]),
        ("p2", "incomplete: no response to 'hula'"),
        ("p3", "invalid: mixes percentages with plain numbers above 1"),
    ]
    assert said(study(WIDE + "p1,1,2,7\np2,1,99,7\n", "rating", scale=[1, 7]))[1] == (
        "p2",
        "invalid: the response to 'gurgle' is no rating on the scale",
    )
    text = WIDE + "p1,Some,none,a lot\n"
    assert said(study(text, "rating", scale=["none", "some", "a lot"])) == [("p1", [2, 1, 3])]


@pytest.mark.parametrize(
    ("header", "row", "reason"),
    [
        (WIDE + "ok,1,2,3", "p,,NA,", "no response"),
        (WIDE + "ok,1,2,3", "p,1,,3", "incomplete: no response to 'gurgle'"),
        (WIDE + "ok,1,2,3", "p,1,2,4", "invalid: the rank of 'hula' is out of range"),
        (WIDE + "ok,1,2,3", "p,0,1,2", "invalid: the rank of 'drink' is out of range"),
        (WIDE + "ok,1,2,3", "p,1,2 or 3,3", "invalid: the response to 'gurgle' is no rank"),
        (WIDE + "ok,1,2,3", "p,1,first or second,3", "invalid: the response to 'gurgle'"),
        (WIDE + "ok,1,2,3", ",1,2,3", "invalid: the id is empty"),
        ("id,ranking\nok,hula>drink>gurgle", "p,hula>drink>hula", "invalid: several responses"),
        ("id,ranking\nok,hula>drink>gurgle", "p,hula>drink>gurgel", "invalid: names something"),
        ("id,ranking\nok,hula>drink>gurgle", "p,hula<drink<gurgle", "invalid: names something"),
        ("id,ranking\nok,hula>drink>gurgle", "p,hula;drink>gurgle", "invalid: names something"),
        ("id,ranking\nok,hula>drink>gurgle", "p,", "no response"),
    ],
)
def test_a_bad_response_is_excluded_with_its_reason(study, header, row, reason):
    responses = study(f"{header}\n{row}\n")
    [exclusion] = responses.exclusions
    assert responses.participants == ("ok",)
    assert (exclusion.row, exclusion.model, exclusion.people) == (3, "vuma", 1)
    assert exclusion.reason.startswith(reason)


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("Very useful (7)", 7),
        ("-2 = useless", -2),
        ("rated -2", -2),
        ("–2", -2),
        ("第2位", 2),
        ("3.", 3),
    ],
)
def test_a_rating_may_have_words_beside_it(study, said, cell, value):
    assert said(study(f"{WIDE}p,1,1,{cell}\n", "rating")) == [("p", [1, 1, value])]


@pytest.mark.parametrize("cell", ["(1)", "1-", "#DIV/0!", "2-3", "inf", "3 or 4"])
def test_no_rating_is_guessed_from_a_doubtful_cell(study, said, cell):
    reason = "invalid: the response to 'hula' is no rating on the scale"
    assert said(study(f"{WIDE}ok,1,2,3\np,1,1,{cell}\n", "rating"))[1] == ("p", reason)


def test_a_decimal_point_does_not_make_a_comma_a_decimal_one(study):
    with pytest.raises(InputError, match="is 1,200 in thousands"):
        study('id,drink,gurgle,hula\np,"1,200",350,12.5\n', "rating")


def test_a_rating_that_may_be_in_thousands_gets_a_message(study, said):
    with pytest.raises(InputError, match=r"row 2, column 'hula': is 1\.200 in thousands"):
        study(WIDE + "p,900,5,1.200\n", "rating")
    assert said(study(WIDE + "p,100,5.5,1.200\n", "rating")) == [("p", [100, 5.5, 1.2])]


def test_a_row_of_means_is_no_participant(study):
    responses = study(WIDE + "p,1,2,3\nMean,1,2,3\n", "rating")
    assert responses.participants == ("p",)
    assert responses.exclusions == (("Mean", 3, "vuma", 0, "a summary of other rows"),)
    assert study(WIDE + "mean,1,2,3\nSD,1,1,1\n", "rating").participants == ("mean",)


def test_a_column_of_what_was_shown_is_not_taken_for_the_responses(study, said):
    text = "id,shown,drink,gurgle,hula\np,drink>gurgle>hula,3,2,1\n"
    assert said(study(text, "ordering")) == [("p", [3, 2, 1])]
    with pytest.raises(InputError, match="never by position"):
        study("id,on top,response\np1,hula,2\np2,drink,1\n", "choice")


def test_two_choices_are_no_choice(study, said):
    responses = study("id,choice\np1,hula\np2,hula;drink\n", "choice")
    assert said(responses)[1] == ("p2", "invalid: more than one question is chosen")


def test_a_count_gives_several_people_one_row(study):
    responses = study("pattern,count,drink,gurgle,hula\n1,40,1,2,3\n2,7,3,2,1\n3,5,,,\n")
    assert responses.counts.tolist() == [40, 7]
    assert [each.people for each in responses.exclusions] == [5]
    with pytest.raises(InputError, match="row 3: this id has another count"):
        study("id,count,drink,gurgle,hula\na,2,1,2,3\na,3,1,2,3\n")


def test_each_trial_names_its_model(study, said):
    text = "id,model,drink,gurgle,hula,A,2\np1,cards,,,,2,1\np1,Vuma,1,2,3,,\np2,practice,1,2,3,,\n"
    responses = study(text, questions=TWO_MODELS)
    assert [offer.model for offer in responses.offers] == ["vuma", "cards"]
    assert said(responses) == [
        ("p1", [1, 2, 3]),
        ("p1", [2, 1]),
        ("p2", "invalid: names no model of this study"),
    ]


def test_one_row_can_hold_several_trials(study, said):
    text = "id,east [a],east [b],west [b],west [a]\np1,1,2,1,2\n"
    expected = [("p1", [1, 2]), ("p1", [2, 1])]
    assert said(study(text, questions={"east": "ab", "west": "ab"})) == expected
    trials = {"trials": {"East": "x", "West": "y"}}
    assert said(study(text, questions={"x": "ab", "y": "ab"}, columns=trials)) == expected
    with pytest.raises(
        InputError, match=r"(?s)several places.*response: 'east \[a\]'.*'west \[b\]'"
    ):
        study(text, questions={"x": "ab"})
    assert said(study(text, questions={"x": "ab"}, columns={"response": "west"})) == expected[1:]


def test_repeats_in_a_long_file_are_trials_only_if_they_are_whole(study, said):
    text = "id,question,rank\np1,a,1\np1,b,2\np1,b,1\np1,a,2\np2,a,1\np2,b,2\np2,b,1\n"
    assert said(study(text, questions={"m": "ab"})) == [
        ("p1", [1, 2]),
        ("p1", [2, 1]),
        ("p2", "invalid: several responses to 'b'"),
    ]


@pytest.mark.parametrize("seed", range(5))
def test_a_shuffled_long_file_gives_what_a_plain_loop_gives(study, said, seed):
    rng = np.random.default_rng(seed)
    models = {"x": "abc", "y": "cb"}
    trials = {
        (f"p{person}", trial, model): {q: int(rng.integers(9)) for q in models[model]}
        for person in range(20)
        for trial, model in enumerate(rng.choice(list(models), 6))
    }
    rows = [(*trial, *item) for trial, ratings in trials.items() for item in ratings.items()]
    rows = [rows[index] for index in rng.permutation(len(rows))[:-20]]
    whole = [
        (trial[0], list(ratings.values()))
        for trial, ratings in trials.items()
        if sum(row[:3] == trial for row in rows) == len(ratings)
    ]
    text = "id,trial,model,question,rating\n" + "\n".join(",".join(map(str, r)) for r in rows)
    responses = study(text, "rating", models)
    assert sorted(said(responses)[: len(whole)]) == sorted(whole)
    assert len(responses.exclusions) == len({row[:3] for row in rows}) - len(whole)


def test_a_column_map_names_the_files_own_headers(study, said):
    columns = {"id": "Wer", "questions": {"drink": "Trinkt er?", "hula": "Q3"}}
    text = "Alter,Wer,Q3,gurgle,Trinkt er?\n30,eins,1,3,2\n"
    assert said(study(text, columns=columns)) == [("eins", [2, 3, 1])]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("id,Q1,Q2,Q3\np,1,2,3\n", {}, "never by position"),
        ("id,drink,gurgle,hoola\np,1,2,3\n", {}, "no column is for 'hula'"),
        ("id,drink,gurgle,hula,Hula\np,1,2,3,3\n", {}, "two columns are for the question 'hula'"),
        ("Ada,hula>drink>gurgle\nBo,drink>hula>gurgle\n", {}, "no column is named after"),
        (WIDE, {}, "no responses below the header"),
        (WIDE + "p,10,20,30\n", {}, "no response is valid: invalid: the rank of 'drink'"),
        (WIDE + "p,1,2,3\n", {"columns": {"id": "who"}}, "no column 'who'"),
        (WIDE + "p,1,2,3\n", {"columns": {"questions": {"hat": "Q1"}}}, "'hat' is no key"),
        (WIDE + "p,1,2,3\n", {"response": "vote"}, "'vote' is no response"),
        (WIDE + "p,1,2,3\n", {"columns": {"trials": {"x": "cards"}}}, "'cards' is no model"),
        (WIDE + "p,1,2,3\n", {"questions": TWO_MODELS}, "no trial names its model"),
        ("Alter,drink,gurgle,hula\n30,1,2,3\n30,3,2,1\n", {}, "is the column 'Alter' the id"),
        ("question,rank\ndrink,1\ngurgle,2\nhula,3\n", {}, "needs a column 'participant'"),
    ],
)
def test_a_file_that_cannot_be_read_gets_a_message(study, text, options, message):
    with pytest.raises(InputError, match=message):
        study(text, **options)


@pytest.mark.parametrize(
    ("header", "first", "second"),
    [
        ("Name", "Ada Quill", "Bo Quill"),
        ("名前", "Ada Quill", "Bo Quill"),
        ("Kürzel", "quill1990", "quill1984"),
        ("participant", "ada@quill.example", "bo@quill.example"),
        ("participant", "Ada Quill", "Quill"),
        ("participant", "5f3c9a1be7d04c0012ab34cd", "A2QUILL7XK9Z1"),
        ("id", "0171 555 0134", "Ada Quill 2"),
    ],
)
def test_personal_data_reaches_no_result_and_no_log(study, said, caplog, header, first, second):
    caplog.set_level(logging.INFO)
    text = f"{header},drink,gurgle,hula,notes\n{first},1,2,3,Quill\n{second},1,2,I am Quill,\n"
    responses = study(text, publish_ids=False)
    assert said(responses) == [
        ("person 1 (row 2)", [1, 2, 3]),
        ("person 2 (row 3)", "invalid: the response to 'hula' is no rank"),
    ]
    assert header in caplog.text
    assert first not in f"{responses}"
    assert first not in caplog.text
    assert "Quill" not in caplog.text


def test_an_address_still_joins_a_persons_trials_across_files(study, said):
    text = "E-mail,drink,gurgle,hula\nada@quill.example,1,2,3\n"
    files = [text, text.replace("1,2,3", "3,2,1")]
    responses = study(files, columns={"id": "e-mail"}, publish_ids=False)
    assert [who for who, _ in said(responses)] == ["person 1 (file 1, row 2)"] * 2


def test_a_key_undoes_each_sheets_labels(tmp_path, said):
    key = "sheet,label,question\n01,A,drink\n01,B,hula\n02,A,hula\n02,B,drink\n"
    (tmp_path / "key.csv").write_text(key)
    (tmp_path / "r.csv").write_text("id,sheet,A,B\np1,1,1,2\np2,2,1,2\np3,9,1,2\np4,1,,\n")
    questions = {"vuma": ("drink", "hula")}
    assert said(
        read_responses(tmp_path, questions, key=tmp_path / "key.csv", publish_ids=True)
    ) == [
        ("p1", [1, 2]),
        ("p2", [2, 1]),
        ("p3", "invalid: the sheet is not in the key"),
        ("p4", "no response"),
    ]
    (tmp_path / "key.csv").write_text(key.replace("02,B,drink", "02,B,hula"))
    with pytest.raises(InputError, match="row 5, column 'question': sheet '02' has 'hula' twice"):
        read_responses(tmp_path, questions, key=tmp_path / "key.csv")


@pytest.mark.parametrize(
    "header", ["Participant ID*", "subject_nr", "SubjectID", "ID number", "VP"]
)
def test_the_usual_headers_for_an_id_join_a_persons_trials(study, header):
    text = f"{header},drink,gurgle,hula\nab,1,2,3\nab,3,2,1\n"
    assert study(text).participants == ("ab",)


@pytest.mark.parametrize(("header", "cell"), [("subject", "Maths"), ("worker id", "A1")])
def test_an_extra_column_does_not_merge_people(study, header, cell):
    text = f"code,drink,gurgle,hula,{header}\np1,1,2,3,{cell}\np2,3,2,1,{cell}\n"
    assert study(text).participants == ("p1", "p2")


def test_row_numbers_do_not_merge_the_people_of_two_files(study):
    with pytest.raises(InputError, match="is the column 1 the id"):
        study([",drink,gurgle,hula\n0,1,2,3\n"] * 2)


def test_initials_are_no_standard_deviation(study):
    assert study(WIDE + "JB,1,2,3\nSD,1,2,3\n").participants == ("JB", "SD")


def test_a_place_is_no_rating(study):
    with pytest.raises(InputError, match="Check `response`"):
        study(WIDE + "p,1st choice,2nd choice,3rd choice\n", "rating")


def test_a_file_in_a_folder_goes_by_its_number_in_messages_and_logs(tmp_path, caplog):
    caplog.set_level(logging.INFO)
    (tmp_path / "Ada Quill.csv").write_text(f"Pilot\n{WIDE}p1,1,2,3\n")
    (tmp_path / "Bo Quill.csv").write_text(f"{WIDE}p2,1,2,3,4\n")
    (tmp_path / "Cy Quill.json").write_text("[]")
    with pytest.raises(InputError, match="Response file 2, row 2") as error:
        read_responses(tmp_path, {"vuma": ("drink", "gurgle", "hula")})
    assert "is a title" in caplog.text
    assert "1 entries beside" in caplog.text
    assert "Quill" not in f"{error.value} {caplog.text}"


@pytest.mark.parametrize(
    ("limit", "files"),
    [
        ("surveys.trials.MAX_ENTRIES", [WIDE + "p,1,2,3\nq,3,2,1\n"]),
        ("surveys.trials.MAX_VALUES", ["id,ordering\np,hula>drink\nq,drink>hula\n"]),
        ("responses.MAX_TRIALS", [WIDE + "p,1,2,3\n"] * 4),
        ("responses.MAX_IDS", [WIDE + "a,1\nb,1\nc,1\nd,1\n"]),
    ],
)
def test_a_study_past_a_limit_is_refused(study, monkeypatch, limit, files):
    monkeypatch.setattr(f"vuma.files.{limit}", 3)
    with pytest.raises(InputError, match="over the limit"):
        study(files)


def test_carried_columns_come_along_as_text_and_are_no_candidates(study):
    text = "id,group,step,asked,answer\np,old,01,hula,drink\np,old,02,,hula\nq,new,01,drink,hula\n"
    responses = study(text, "choice", condition="Group", sequence={"game": "group"})
    assert responses.trials[["row", "condition", "step", "answer"]].to_numpy().tolist() == [
        [2, "old", "01", "drink"],
        [4, "new", "01", "hula"],
    ]
    assert responses.excluded.to_numpy().tolist() == [
        ["p", 1, 3, "vuma", 1, "no response", "old", "old", "02", "hula"]
    ]
    assert "Not used" not in dict(responses.reading)
    with pytest.raises(InputError, match="no column 'years', which `covariate years` names"):
        study(text, "choice", covariates=["years"])


def test_equal_choices_share_their_values(study):
    responses = study("id,choice\n" + "p1,hula\np2,drink\n" * 50, "choice")
    assert (len(responses.trials), len(responses.offers[0].given)) == (100, 2)
    assert responses.table.groupby("question")["value"].sum().tolist() == [50, 0, 50]


def test_a_notebook_may_give_paths_numbers_and_ranges(tmp_path, monkeypatch, said):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "m.csv").write_text("question,x,y\na,0.1,0.9\nb,0.4,0.6\n")
    (tmp_path / "r.csv").write_text("id,block,choice\np,1,7\nq,2,8\nr,3,8\n")
    keys = {"columns": {"questions": {"a": 7, "b": 8}}, "where": {"block": range(1, 3)}}
    responses = read_responses("~/r.csv", "~/m.csv", "choice", publish_ids=True, **keys)
    assert said(responses) == [("p", [1, 0]), ("q", [0, 1])]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"file": pd.DataFrame({"a": [1]})}, "That is a DataFrame, not a path"),
        ({"questions": [1, 2]}, "named by text"),
        ({"questions": None}, "questions takes"),
        ({"where": "test"}, "where takes"),
        ({"columns": {"questions": ["Q1", "Q2"]}}, "columns.questions takes"),
        ({"condition": ["age", "group"]}, "condition takes"),
        ({"sequence": "game"}, "sequence takes"),
        ({"scale": 7}, "scale takes"),
        ({"scale": [7, 1]}, "scale takes"),
    ],
)
def test_a_wrong_argument_gets_a_message(given, message):
    with pytest.raises(InputError, match=message):
        read_responses(**{"file": "r.csv", "questions": ["a", "b"], "response": "rating"} | given)
