"""Invented responses, in the shapes that survey tools export."""

import json
import logging
import zipfile

import pytest
from survey_files import GRID, as_text, jspsych, qualtrics

import vuma
from vuma.errors import InputError


@pytest.mark.parametrize("import_ids", [True, False])
def test_qualtrics_is_matched_by_its_question_text(study, said, caplog, import_ids):
    caplog.set_level(logging.INFO)
    shown = {t.replace("_", "_DO_"): n.replace("-", "- Display Order -") for t, n in GRID.items()}
    text = qualtrics(
        GRID | shown,
        "0,1,R_a,1,2,3,3,2,1",
        "IP Address,True,R_b,1,1,3,3,2,1",
        "0,1,R_c,-99,-99,-99,3,2,1",
        "0,0,R_d,1,2,3,3,2,1",
        "Survey Preview,True,R_e,1,2,3,3,2,1",
        import_ids=import_ids,
    )
    assert said(study(text)) == [
        ("R_a", [2, 3, 1]),
        ("R_b", [1, 3, 1]),
        ("R_c", "no response"),
        ("R_d", "the survey was not finished"),
        ("R_e", "a preview, a test or spam"),
    ]
    assert "Q4_1" in caplog.text
    assert "198.51" not in caplog.text


def test_the_numbers_in_qualtrics_tags_are_no_names(study, said):
    text = qualtrics({"Q1_1": "Rank - 2", "Q1_2": "Rank - 1"}, "0,1,R_a,1,2")
    assert said(study(text, questions={"m": ("1", "2")})) == [("R_a", [2, 1])]


def test_a_column_map_takes_qualtrics_tags_or_text(study, said):
    columns = {"Q2": "Your code", "Q4_1": "Rank - hoop", "Q4_2": "Rank - tea", "Q4_3": "Rank - b"}
    names = {"hula": "Q4_1", "drink": "Rank - tea", "gurgle": "Q4_3"}
    text = qualtrics(columns, "0,1,R_a,c7,1,2,3")
    responses = study(text, columns={"id": "Your code", "questions": names})
    assert said(responses) == [("c7", [2, 3, 1])]


def test_qualtrics_choices_need_text_or_a_map_of_their_codes(study, said):
    question, cards = {"Q1": "Which card?"}, {"m": ("A", "2", "3")}
    text = qualtrics(question, "0,1,R_a,A", "0,1,R_b,2")
    assert said(study(text, "choice", cards)) == [("R_a", [1, 0, 0]), ("R_b", [0, 1, 0])]
    coded = qualtrics(question, "0,1,R_a,2", "0,1,R_b,3")
    with pytest.raises(InputError, match="Export choice text"):
        study(coded, "choice", cards)
    columns = {"response": "Q1", "questions": {"A": "2", "2": "3", "3": "1"}}
    assert said(study(coded, "choice", cards, columns=columns)) == said(
        study(text, "choice", cards)
    )


def test_google_forms_grids_work_either_way_round(study, said):
    start = ["Timestamp", "Email Address"], ["2031/05/06 9:00:00 AM GMT+1", "ada@quill.example"]
    by_question = as_text(
        [*start[0], "Rank [Hula]", "Rank [Drink]", "Rank [Gurgle]"],
        *[[*start[1], "1st choice", "2nd choice", "3rd choice"]] * 2,
    )
    by_place = as_text(
        ["Zeitstempel", "Name", "Top 3 [1st]", "Top 3 [2nd]", "Top 3 [3rd]"],
        *[[*start[1], "Hula", "Drink", "Gurgle"]] * 2,
    )
    for text in (by_question, by_place):
        assert said(study(text)) == [
            ("person 1 (row 2)", [2, 3, 1]),
            ("person 2 (row 3)", [2, 3, 1]),
        ]


def test_a_name_inside_a_longer_name_is_not_confused_with_it(study, said):
    text = "id,Rate a colour [dark red],Rate a colour [red],Rate a colour [A]\np1,5,6,7\n"
    assert said(study(text, "rating", {"m": ("a", "red", "dark red")})) == [("p1", [7, 6, 5])]


def test_jspsych_rankings_are_found_among_the_other_screens(study, said):
    text = jspsych(
        ("html-button-response", 0, "0", "s1"),
        ("survey", 1, {"order": ["Hula", "Drink", "Gurgle"], "name": "Ada"}, "s1"),
        ("survey-text", 2, {"comments": "I liked the hula"}, "s1"),
        ("survey", 0, {"order": ["Hula"]}, "s2"),
        ("survey", 0, {"order": None}, "s3"),
        ("html-button-response", 0, "0", "s4"),
    )
    assert said(study(text, "ordering")) == [
        ("s1", [2, 3, 1]),
        ("s2", [2, 2, 1]),
        ("s3", "no response"),
        ("s4", "no response"),
    ]


def test_jspsych_likert_scales_count_from_zero(study, said):
    text = jspsych(("survey-likert", 0, {"hula": 0, "drink": 1, "gurgle": 2}, "s1"))
    assert said(study(text)) == [("s1", [2, 3, 1])]
    assert said(study(text, "rating")) == [("s1", [1, 2, 0])]


def test_jspsych_sessions_without_ids_are_told_apart(study, said):
    screens = [("survey", index, {"P0_Q0": {"a": 5, "b": index}}) for index in (0, 1, 0)]
    responses = study(jspsych(*screens, extra=()), "rating", {"m": "ab"})
    assert said(responses) == [
        ("person 1 (row 2)", [5, 0]),
        ("person 1 (row 2)", [5, 1]),
        ("person 2 (row 4)", [5, 0]),
    ]


def test_jspsych_buttons_are_named_by_their_saved_choices(study, said):
    text = jspsych(
        ("html-button-response", 0, "0", "s1", "", '["Start"]'),
        ("html-button-response", 1, "0", "s1", "vuma", '["Hula","Drink"]'),
        ("html-button-response", 2, "null", "s1", "vuma", '["Hula","Drink"]'),
        extra=("subject", "model", "choices"),
    )
    assert said(study(text, "choice")) == [("s1", [0, 0, 1]), ("s1", "no response")]
    with pytest.raises(InputError, match="save the trial's `choices`"):
        study(jspsych(("html-button-response", 0, "1", "s1")), "choice", {"m": ("1", "2")})


def test_a_folder_of_psychopy_forms_is_one_study(study, said, tmp_path):
    header = "form.itemText,form.type,form.response,participant,expName,\n"
    rows = "Rate them,heading,,{0},x,\nAsk Hula?,rating,1.0,{0},x,\nAsk Drink?,rating,2.0,{0},x,\n"
    rows += "Ask Gurgle?,rating,{1},{0},x,\nYour name,free text,Ada,{0},x,\n"
    columns = as_text(
        [f"form[{i}].{field}" for i in range(3) for field in ("itemText", "response")],
        ["Gurgle", 3, "Hula", 1, "Drink", 2],
    )
    (tmp_path / "responses").mkdir()
    (tmp_path / "responses" / "r0.log").write_text("not a table")
    files = [header + rows.format("p1", 3), header + rows.format("p2", "None"), columns]
    assert said(study([*files, "participant,psychopyVersion,\np4,x,\n", "\ufeff\n"])) == [
        ("p1", [2, 3, 1]),
        ("p2", [2, 3, 1]),
        ("person 3 (file 3, row 2)", [2, 3, 1]),
        ("p4", "no response (file 4)"),
        ("person 5 (file 5, row 1)", "no response (file 5)"),
    ]


def test_a_psychopy_loop_with_a_slider_is_a_long_file(study, said):
    text = "key.keys,question,slider.response,participant,expName\nspace,,,p1,x\n"
    text += ",hula,7,p1,x\n,drink,2.5,p1,x\n,gurgle,4,p1,x\n"
    assert said(study(text, "rating")) == [("p1", [2.5, 4, 7])]


def test_psychopy_sliders_named_after_the_questions_are_a_wide_file(study, said):
    text = "a_slider.response,a_slider.rt,b_slider.response,b_slider.rt,participant,expName\n"
    assert said(study(text + ",,,,p1,x\n6,0.8,2,1.9,,x\n", "rating", {"m": "ab"})) == [
        ("p1", [6, 2])
    ]


def test_a_jspsych_stimulus_is_not_taken_for_the_response(study):
    text = jspsych(("html-keyboard-response", 0, "f", "Hula"), extra=("stimulus",))
    with pytest.raises(InputError, match="never by position"):
        study(text, "choice")


def test_jspsych_screens_that_share_a_default_field_name_are_told_apart(study, said):
    text = jspsych(
        ("survey-multi-choice", 0, {"Q0": "Hula"}, "s1"),
        ("survey-multi-choice", 1, {"Q0": "Left-handed"}, "s1"),
        ("survey-text", 2, {"Q0": ""}, "s1"),
    )
    assert said(study(text, "choice")) == [("s1", [0, 0, 1])]


def test_a_key_pressed_to_go_on_is_no_jspsych_trial(study, said):
    screens = [("html-keyboard-response", 0, "a", ""), ("html-keyboard-response", 1, "k", "cards")]
    text = jspsych(*screens, extra=("model",))
    assert said(study(text, "choice", {"cards": "AK"})) == [("person 1 (row 3)", [0, 1])]


@pytest.mark.parametrize("form", ["Rank them [{}]", "Rank them - {}"])
def test_a_grids_items_may_hold_the_names_in_words_of_their_own(study, said, form):
    items = ["Does it wear a hula hoop?", "Does it drink tea?", "Can it gurgle?"]
    header = ["id", "Do you drink?", *map(form.format, items)]
    assert said(study(as_text(header, ["p1", 3, 1, 2, 3]))) == [("p1", [2, 3, 1])]
    with pytest.raises(InputError, match="matched by name"):
        study(as_text(header, ["p1", 3, 1, 2, 3]).replace("drink tea", "sip tea"))


def test_qualtrics_is_known_by_its_second_header_row_alone(study, said):
    _, text = qualtrics(GRID, "0,1,R_a,1,2,3", "1,1,R_b,1,2,3", import_ids=False).split("\n", 1)
    assert said(study(text)) == [("R_a", [2, 3, 1]), ("R_b", "a preview, a test or spam")]


def test_an_exports_count_is_no_number_of_people(study):
    assert study(qualtrics(GRID | {"count": "count"}, "0,1,R_a,1,2,3,9")).counts.tolist() == [1]


def test_jspsych_sessions_survive_being_saved_with_decimal_points(study):
    screens = [("survey", index, {"a": 1, "b": 2}) for index in ("0.0", "1.0", "0.0")]
    assert study(jspsych(*screens, extra=()), "rank", {"m": "ab"}).participants == (
        "person 1 (row 2)",
        "person 2 (row 4)",
    )


def test_joined_psychopy_sessions_are_told_apart_by_their_dates(study, said):
    text = "form.itemText,form.response,date\na,1,09h00\nb,2,\na,2,10h00\nb,1,10h00\n"
    assert said(study(text, "rank", {"m": "ab"})) == [
        ("person 1 (row 2)", [1, 2]),
        ("person 2 (row 4)", [2, 1]),
    ]


def test_a_plain_file_with_the_experiments_name_is_no_psychopy_session(study):
    text = "nr,expName,drink,gurgle,hula\n1,x,1,2,3\n2,x,3,2,1\n"
    assert study(text).participants == ("1", "2")


def test_branches_of_a_survey_are_one_grid(study, said):
    text = "id,R [a],R [b],R [b],R [a]\np,1,2,,\nq,,,1,2\n"
    assert said(study(text, "rank", {"m": "ab"})) == [("p", [1, 2]), ("q", [2, 1])]


def session(who, rating):
    answers = {"drink": rating, "gurgle": 0, "hula": 6}
    return [
        {"trial_type": "instructions", "trial_index": 0, "subject": who},
        {"trial_type": "survey-likert", "trial_index": 1, "response": answers, "subject": who},
    ]


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(session("s1", 4) + session("s2", 5), indent=1),
        json.dumps(session("s1", 4)) + "\n" + json.dumps(session("s2", 5)),
        json.dumps(session("s1", 4)) + json.dumps(session("s2", 5)),
        jspsych(("survey-likert", 0, session("s1", 4)[1]["response"], "s1"))
        + jspsych(
            ("survey-likert", 0, session("s2", 5)[1]["response"], 9, "s2"), extra=("rt", "subject")
        ),
    ],
)
def test_json_joined_sessions_and_zips_are_read(tmp_path, said, text):
    (tmp_path / "results.txt").write_bytes(text.encode())
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.writestr("study/data.txt", text)
        archive.writestr("__MACOSX/._data.txt", "x")
    for file in ("results.txt", "all.zip", ""):
        responses = vuma.read_responses(
            tmp_path / file, ("drink", "gurgle", "hula"), "rating", publish_ids=True
        )
        assert said(responses) == [("s1", [4, 0, 6]), ("s2", [5, 0, 6])]


def test_jspsych_6_saves_buttons_and_keys_in_columns_of_their_own(study, said):
    header = ["trial_type", "trial_index", "button_pressed", "key_press", "choices", "subject"]
    button = ["html-button-response", 0, 1, "", '["k","a"]', "s1"]
    assert said(study(as_text(header, button), "choice", {"m": "AK"})) == [("s1", [1, 0])]
    key = ["html-keyboard-response", 0, "", 75, "", "s1"]
    assert said(study(as_text(header, key), "choice", {"m": "AK"})) == [("s1", [0, 1])]


@pytest.mark.parametrize(
    "top",
    [
        "V1,V10,Q1_1,Q1_2\nResponseID,Finished,Rank-a,Rank-b\n",
        "ResponseID,Finished,Q1_1,Q1_2\nResponseID,Finished,Rank-a,Rank-b\n"
        + ",".join(["{'ImportId': 'x'}"] * 4)
        + "\n",
    ],
)
def test_older_qualtrics_headers_are_read(study, said, top):
    assert said(study(top + "R_a,1,2,1\nR_b,0,1,2\n", "rank", {"m": "ab"})) == [
        ("R_a", [2, 1]),
        ("R_b", "the survey was not finished"),
    ]


@pytest.mark.parametrize("other", ["Age", "1"])
def test_the_oldest_qualtrics_exports_name_their_columns_in_the_second_row(study, said, other):
    text = (
        "V1,V7,V10,Q1,Q2_1,Q2_2,Q2_3\n"
        f"ResponseID,Status,Finished,{other},Rank-Drink,Rank-Gurgle,Rank-Hula\n"
        "R_a,0,1,5,1,2,3\nR_b,0,0,5,3,2,1\n"
    )
    assert said(study(text)) == [("R_a", [1, 2, 3]), ("R_b", "the survey was not finished")]


def test_a_psychopy_loops_twin_columns_are_read_once(study, said):
    text = "question,slider.response,loop.slider.response,participant,psychopyVersion\n"
    assert said(study(text + "a,7,7,p,x\nb,2,2,p,x\n", "rating", {"m": "ab"})) == [("p", [7, 2])]


def test_a_folder_gets_the_hint_of_its_files(study):
    files = [jspsych(("html-button-response", 0, "1", who)) for who in ("s1", "s2")]
    with pytest.raises(InputError, match="save the trial's `choices`"):
        study(files, "choice")


def test_branches_of_a_choice_are_one_column(study, said):
    found = said(study("id,Which?,Which?.1\np,a,\nq,,b\n", "choice", {"m": "ab"}))
    assert found == [("p", [1, 0]), ("q", [0, 1])]


@pytest.mark.parametrize("tags", ["Status,Finished,ResponseId,Q1_1,Q1_2\n", ""])
def test_qualtrics_headers_in_another_language_are_understood(study, said, tags):
    text = "Antworttyp,Beendet,Antwort-ID,R - a,R - b\n0,Wahr,R_a,1,2\n0,Falsch,R_b,1,2\n"
    assert said(study(tags + text, "rank", {"m": "ab"})) == [
        ("R_a", [1, 2]),
        ("R_b", "the survey was not finished"),
    ]


def test_a_key_to_go_on_in_jspsych_6_is_no_rating(study, said):
    rows = [["key", 0, "", 32, "a"], ["slider", 1, 40, "", "a"]]
    rows += [["key", 2, "", 32, "b"], ["slider", 3, 70, "", "b"]]
    text = as_text(["trial_type", "trial_index", "response", "key_press", "question"], *rows)
    assert said(study(text, "rating", {"m": "ab"}))[0][1] == [40, 70]


def test_a_reshaped_qualtrics_export_keeps_each_trial_of_a_response(study):
    text = "ResponseId,choice\nR_a,hula\nR_a,drink\nR_b,hula\nR_b,hula\n"
    assert len(study(text, "choice").trials) == len(study([text] * 2, "choice").trials) == 4


@pytest.mark.parametrize("tagged", [True, False])
def test_qualtrics_is_known_in_any_language(study, said, tagged):
    tags = "StartDate,EndDate,Status,Progress,Duration,Finished,RecordedDate,ResponseId,Q1,Q2\n"
    row = "{0},{0},0,100,9,{1},{0},R_{2},1,2\n".format
    text = tags * tagged + "Od,Do,Typ,Postęp,Czas,Koniec,Zapis,Identyfikator,R - a,R - b\n"
    text += row("2031-05-06 09:00", 1, "a" * 15) + row("2031-05-06 09:30", 0, "b" * 15)
    assert said(study(text, "rank", {"m": "ab"})) == [
        ("R_" + "a" * 15, [1, 2]),
        ("R_" + "b" * 15, "the survey was not finished"),
    ]


def test_half_an_emoji_in_json_is_harmless(study):
    assert study(json.dumps(session("s1\ud83d", 4)), "rating").participants == ("s1?",)


@pytest.mark.parametrize("truth", ["VERO FALSO", "WAAR ONWAAR", "VERDADEIRO FALSO"])
def test_a_spreadsheet_may_translate_true_and_false(study, said, truth):
    rows = (f"0,{word},R_{n},1,2,3" for n, word in enumerate(truth.split()))
    expected = [("R_0", [2, 3, 1]), ("R_1", "the survey was not finished")]
    assert said(study(qualtrics(GRID, *rows))) == expected
