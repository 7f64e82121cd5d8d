"""The online experiment's page as a file, and its data. tests/browser plays it."""

import json
import re
import zipfile
from dataclasses import replace

import numpy as np
import pytest

from vuma.beliefs import BeliefModel
from vuma.config.online import Online
from vuma.errors import InputError
from vuma.files.online.page import write_jatos_study, write_page
from vuma.files.responses import read_responses
from vuma.studies.design.model_code import model_code

YES = np.array([[0.9, 0.2], [0.4, 0.5]])
NAMES = ("glom", "fizo"), ("horns", "wings"), (("yes", "no"),) * 2
MODEL = BeliefModel(*NAMES, np.array([0.7, 0.3]), np.stack([YES, 1 - YES], axis=-1))
OTHER = replace(MODEL, prior=np.array([0.6, 0.4]))
HEADER = (
    "participant,vuma_session,started,prolific_study,prolific_session,version,format,status,phase,"
    "trial,model,model_code,response_kind,question,response,label,position,step,stimulus,truth,"
    "correct,seconds\n"
)


def session(who, values=(1, 2), status="complete", kind="rank", visit=1):
    """One simulated session's table."""
    about = f"{who},s{who}{visit},2030-01-0{visit}T10:00:00Z,,,2,icons,{status}"
    model = f"1,next,{model_code(MODEL)},{kind}"
    rows = [f"{about},check,{model},,Just one,,,1,ask,Just one,1,3.5\n"]
    for place, (question, value) in enumerate(zip(MODEL.questions, values, strict=True)):
        label = MODEL.questions[1 - place]
        rows.append(f"{about},test,{model},{question},{value},{label},{place + 1},,,,,9.5\n")
    return HEADER + "".join(rows)


@pytest.fixture
def read(study):
    return lambda texts, response=None, models=None, **keys: study(
        texts, response, models or {"other": OTHER, "next": MODEL}, **keys
    )


@pytest.mark.parametrize(
    ("kind", "values"), [("rank", [2, 1]), ("rank", [1, 1]), ("choice", [0, 1])]
)
def test_every_way_of_getting_the_data_gives_the_same_study(tmp_path, said, kind, values):
    texts = [session(who, values, kind=kind) for who in ("a", "b", "c")]
    (tmp_path / "downloads").mkdir()
    with zipfile.ZipFile(tmp_path / "results.zip", "w") as archive:
        archive.writestr("metadata.json", "{}")
        for n, text in enumerate(texts):
            archive.writestr(f"study_result_{n}/comp-result_{n}/data.txt", text)
            (tmp_path / f"downloads/{n}.csv").write_text(text, "utf-8-sig")
        archive.extractall(tmp_path / "unzipped")
    (tmp_path / "results.txt").write_text("\n".join(texts))
    (tmp_path / "resaved.csv").write_text("".join(texts).replace(",", ";").upper())
    ways = ["downloads", "results.zip", "unzipped", "results.txt"]
    for given in [*([way] for way in ways), ways, ["resaved.csv"]]:
        files = [tmp_path / name for name in given]
        responses = read_responses(files, {"other": OTHER, "next": MODEL}, publish_ids=True)
        assert (responses.kind.name, responses.offers[0].model) == (kind, "next")
        assert [(who.lower(), v) for who, v in said(responses)] == [(w, values) for w in "abc"]


def test_people_who_failed_are_excluded_unless_where_names_their_status(read, said):
    texts = [
        session("a"),
        session("b", status="failed check"),
        session("c", status="failed learning"),
        session("d", ("", ""), "unfinished"),
    ]
    assert said(read("".join(texts))) == [
        ("a", [1, 2]),
        ("b", "failed the comprehension check"),
        ("c", "did not reach the learning criterion"),
        ("d", "the experiment was not finished"),
    ]
    kept = read("".join(texts), where={"status": ["complete", "failed check"]})
    assert said(kept) == [("a", [1, 2]), ("b", [1, 2])]


def test_a_reload_is_harmless_but_a_second_go_is_not_counted(read, said):
    texts = [
        session("twice", (2, 1), visit=2),
        session("twice"),
        session("reloaded", ("", ""), "unfinished"),
        session("reloaded", visit=2),
        session("retried", ("", ""), "failed check"),
        session("retried", visit=2),
    ]
    assert said(read("".join(texts))) == [
        ("twice", [1, 2]),
        ("reloaded", [1, 2]),
        ("twice", "took part before"),
        ("reloaded", "the experiment was not finished"),
        ("retried", "failed the comprehension check"),
        ("retried", "took part before"),
    ]


def test_the_model_is_found_by_its_code_and_no_other_is_accepted(read):
    assert read(session("a"), models={"next": OTHER, "kept": MODEL}).offers[0].model == "kept"
    for name in ("next", "renamed"):
        with pytest.raises(InputError, match=f"the code {model_code(MODEL)}"):
            read(session("a"), models={name: OTHER})


def test_ranks_and_choices_do_not_mix(read):
    with pytest.raises(InputError, match="has choice and rank"):
        read(session("a", (1, 0), kind="choice"), "rank")
    with pytest.raises(InputError, match="has choice and rank"):
        read([session("a", (1, 0), kind="choice"), session("b")])
    with pytest.raises(InputError, match="has choice and rank"):
        read([session("a", (1, 0), kind="choice"), "id,model,horns,wings\nb,next,1,2\n"])


def test_the_page_holds_text_as_data_and_jatos_gets_the_same_page(tmp_path):
    def built(consent):
        settings = Online(consent=consent, format="icons").model_dump()
        write_page("next", {"next": MODEL}, page, 1, story={}, response="rank", **settings)
        write_jatos_study("next", page, tmp_path / "study.jzip")
        with zipfile.ZipFile(tmp_path / "study.jzip") as archive:
            properties, inside = archive.namelist()
            study = json.loads(archive.read(properties))["data"]
            assert inside == f"{study['dirName']}/{study['componentList'][0]['htmlFilePath']}"
            assert archive.read(inside) == page.read_bytes()
        return study["uuid"]

    page, consent = tmp_path / "index.html", "</script><!-- {{ 1 }} \u2028"
    assert built("Do you?") == built("Do you?") != built(consent)
    html = page.read_text("utf-8")
    assert html.count("</script>") == 3
    assert json.loads(re.search("const EXPERIMENT = (.*);", html)[1])["consent"] == consent
    assert HEADER.strip().split(",") == re.findall(
        r'"(\w+)"', html.split("COLUMNS")[1].split(";")[0]
    )
