"""Who responded: nobody is merged, split or counted twice, and a stimulus is no person."""

import pytest
from survey_files import ASKED, GRID, WIDE, as_text, jspsych, qualtrics

from vuma.errors import InputError


@pytest.mark.parametrize(
    "absent", ["NA", "null", "undefined", "<NA>", "unknown", "{{%PROLIFIC_PID%}}"]
)
def test_people_without_an_id_are_not_merged(study, absent):
    text = f"{WIDE}{absent},1,2,3\n{absent},3,2,1\np,1,2,3\n"
    assert study(text).participants == ("person 1 (row 2)", "person 2 (row 3)", "p")
    assert [each.reason for each in study(text + "p,2,1,3\n").exclusions] == [
        "invalid: the id is empty"
    ] * 2
    session = jspsych(("survey", 0, {"order": ["hula", "drink"]}, absent))
    assert len(study([session] * 3).participants) == 3


@pytest.mark.parametrize(
    ("first", "second", "message"),
    [("1.23457E+11", "1.23457E+11", "rounded"), ("P1", "p1", "case"), ("007", "7", "zeros")],
)
def test_damaged_ids_are_asked_about(study, first, second, message):
    with pytest.raises(InputError, match=message):
        study(f"{WIDE}{first},1,2,3\n{second},3,2,1\n")


def test_a_stimulus_called_id_is_no_person(options):
    rows = [(who, planet) for who in ("w1", "w2", "w3") for planet in ("mars", "venus")]
    screens = [("survey", i % 2, {"a": 1, "b": 2}, *row) for i, row in enumerate(rows)]
    log = jspsych(*screens, extra=("workerid", "id"))
    plain = as_text(["id", "worker", "a", "b"], *([p, w, 1, 2] for w, p in rows))
    for text in (log, plain):
        assert [who for who, _ in options(text, "rank", {"m": "ab"})[1]] == [w for w, _ in rows]


def test_an_id_that_comes_round_like_a_stimulus_is_asked_about(study, options):
    rows = "mars,1,2,3\nvenus,3,2,1\n" * 3
    assert [len(set(dict(found))) for found in options(WIDE + rows)] == [2, 6]
    rounds = "".join(f"{i // 2},{row}\n" for i, row in enumerate(rows.split()))
    assert study("round," + WIDE + rounds).participants == ("mars", "venus")
    with pytest.raises(InputError, match="is the column 'id' the id"):
        study("id,model,choice\n" + "1,x,a\n2,y,b\n" * 2, "choice", {"x": "ab", "y": "ab"})


@pytest.mark.parametrize(
    "download",
    [
        lambda n: WIDE + "".join(f"p{i},1,2,3\n" for i in range(n)),
        lambda n: (
            "Timestamp,drink,gurgle,hula\n" + "".join(f"2031/5/6 9:0{i},1,2,3\n" for i in range(n))
        ),
        lambda n: qualtrics(GRID | {f"Q{n}": "More"}, *(f"0,1,R_{i},1,2,3,x" for i in range(n))),
        lambda n: jspsych(*(("survey", 0, {"order": ASKED}, f"s{i}") for i in range(n))),
    ],
)
def test_a_download_counts_once_beside_its_copy_and_a_later_one(study, download):
    responses = study([download(2), download(2), download(3)])
    assert (len(responses.participants), len(responses.trials), responses.exclusions) == (3, 3, ())


def test_someone_may_respond_alike_in_two_sessions(study):
    assert len(study([WIDE + "p,1,2,3\nq,1,2,3\n", WIDE + "p,1,2,3\nq,3,2,1\n"]).trials) == 4


def test_files_with_the_same_few_choices_in_another_order_are_no_copies(study):
    files = ["choice\nhula\ndrink\nhula\ngurgle\n", "choice\ndrink\nhula\ngurgle\nhula\n"]
    assert len(study(files, "choice").participants) == 8
    sessions = ["id,choice\np,hula\np,drink\np,hula\n", "id,choice\np,drink\np,hula\n"]
    assert len(study(sessions, "choice").trials) == 5


def test_a_survey_that_was_finished_after_the_first_download_counts(study, said):
    files = [qualtrics(GRID, "0,0,R_a,1,,"), qualtrics(GRID, "0,1,R_a,1,2,3")]
    assert said(study(files))[0] == ("R_a", [2, 3, 1])


def test_a_first_column_that_is_crossed_with_the_id_is_its_rival(options):
    text = "who,id,choice\nann,1,hula\nbo,1,drink\nann,2,hula\nbo,2,hula\n"
    assert [who for who, _ in options(text, "choice")[1]] == ["ann", "bo", "ann", "bo"]


def test_rounded_ids_are_not_merged_across_files(study):
    with pytest.raises(InputError, match="rounded"):
        study([WIDE + "1.2E+11,1,2,3\n", "id,hula,drink,gurgle\n1.2E+11,3,2,1\n"])


@pytest.mark.parametrize(
    ("text", "response"),
    [
        ("id,choice\n" + "mars,hula\nvenus,drink\nvenus,hula\nmars,hula\n" * 3, "choice"),
        ("id,choice\nitem 1,hula\nitem 1,drink\nitem_2,hula\n", "choice"),
        (WIDE + "a.png,1,2,3\na.png,2,1,3\nb.png,1,2,3\n", "rank"),
        (WIDE + "mars,1,2,3\n" * 6 + "venus,2,1,3\n" * 6, "rank"),
        ([f"id,choice\n1,{a}\n2,{b}\n" for a in ASKED for b in ASKED[:2]], "choice"),
    ],
)
def test_a_stimulus_called_id_is_asked_about_in_any_order(study, text, response):
    with pytest.raises(InputError, match="is the column 'id' the id"):
        study(text, response)


@pytest.mark.parametrize(
    "text",
    [
        "id,choice\n" + "ann,hula\n" * 9 + "bo,drink\n" * 9,
        "id,choice\n" + "P01,hula\nP02,drink\n" * 9,
        [f"id,session,choice\n1,{n},hula\n2,{n},drink\n" for n in range(9)],
    ],
)
def test_people_called_id_may_have_many_trials(study, text):
    responses = study(text, "choice")
    assert (len(responses.participants), len(responses.trials)) == (2, 18)


@pytest.mark.parametrize(
    "text",
    [
        "pid,drink,gurgle,hula\n" + "1,1,2,3\n" * 6 + "2,2,1,3\n" * 6,
        [WIDE + "1,1,2,3\n" * 6, WIDE + "2,2,1,3\n" * 6],
        *(
            f"id,{name},drink,gurgle,hula\n"
            + "".join(f"1,{n},1,2,3\n2,{n},2,1,3\n" for n in range(6))
            for name in ("trialNum", "rep")
        ),
    ],
)
def test_a_few_people_may_rank_many_times(study, text):
    responses = study(text)
    assert (responses.participants, len(responses.trials)) == (("1", "2"), 12)


def test_a_session_that_is_like_two_others_in_turn_is_no_copy(study):
    turns = [("hula", "hula"), ("drink", "drink"), ("hula", "drink"), ("drink", "hula")]
    files = [f"id,choice\np,{first}\np,{second}\n" for first, second in turns]
    assert len(study(files, "choice").trials) == 8


@pytest.mark.parametrize("header", ["id", "worker_id", "code"])
def test_where_may_list_the_people_to_keep(study, header):
    rows = [f"{who},{trial},hula\n" for who in "abc" for trial in (1, 2)]
    responses = study(f"{header},trial,choice\n" + "".join(rows), "choice", where={header: [*"ab"]})
    assert (responses.participants, len(responses.trials)) == (("a", "b"), 4)


def test_trials_without_an_id_are_not_taken_for_people(study):
    text = "trial,vpn,choice\n1,a,hula\n2,a,drink\n1,b,hula\n2,b,hula\n"
    with pytest.raises(InputError, match="'trial' suggests several rows for each person"):
        study(text, "choice")
    assert study(text, "choice", columns={"id": "vpn"}).participants == ("a", "b")
    assert len(study(text, "choice", columns={"id": "none"}).participants) == 4


@pytest.mark.parametrize("header", ["trial", "model"])
def test_each_file_may_be_a_person(study, header):
    files = [f"{header},choice\n1,hula\n2,{second}\n" for second in ("drink", "hula", "hula")]
    models = {"1": ASKED, "2": ASKED} if header == "model" else None
    with pytest.raises(InputError, match=r"columns: \{id: file\}"):
        study(files, "choice", models)
    responses = study(files, "choice", models, columns={"id": "file"})
    assert responses.trials["participant"].tolist() == [0, 0, 1, 1, 2, 2]


def test_one_person_is_spelt_alike_in_files_with_different_columns(study):
    files = ["id,choice\n007,hula\n", "id,age,choice\n7,30,drink\n"]
    with pytest.raises(InputError, match="only in letter case or zeros"):
        study(files, "choice")
    assert study(files, "choice", columns={"id": "id"}).participants == ("007", "7")
