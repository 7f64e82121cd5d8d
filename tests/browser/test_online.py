"""The online experiment, played by scripted participants."""

import csv
import io
import shutil
from dataclasses import replace

import numpy as np
import pytest
from online_people import (
    Jatos,
    answer_check,
    begin,
    open_file,
    press,
    respond,
    study_creatures,
    take_part,
)

from vuma.beliefs import BeliefModel, Payoffs
from vuma.config.online import Online
from vuma.files.online.page import JSPSYCH_URL, write_jatos_study, write_page
from vuma.files.responses import read_responses
from vuma.scoring import usefulness_in
from vuma.studies.design.materials import counterbalance
from vuma.studies.design.wording import WORDING

pytestmark = pytest.mark.browser

LINK = "https://example.org/complete?cc=AB12"


def model_of(prior, *chances):
    yes = np.array(chances)
    names = ("glom", "fizo"), ("horns", "wings", "spots"), (("yes", "no"),) * 3
    return BeliefModel(*names, np.array([prior, 1 - prior]), np.stack([yes, 1 - yes], axis=-1))


FIRST = model_of(0.6, [0.5, 0.25], [1, 0], [0.75, 0.25])
SECOND = model_of(0.7, [0.9, 0.2], [0.4, 0.5], [0.05, 0.6])
PAID = replace(SECOND, payoffs=Payoffs(("say glom", "flee"), np.array([[4, -10], [0, 3]])))


@pytest.fixture
def build(tmp_path):
    def built(models, response="rank", place="Vuma", **keys):
        settings = Online(**{"format": "percentages", "consent": "Do you?"} | keys).model_dump()
        story, page = {"place": place, "creatures": "creatures"}, tmp_path / "index.html"
        write_page("next", models, page, 1, ["impact"], story=story, response=response, **settings)
        write_jatos_study("next", page, tmp_path / "study.jzip")
        return page

    return built


@pytest.fixture
def host(online, build):
    return lambda *given, **keys: Jatos(online, build(*given, **keys).with_name("study.jzip"))


def rows(text, phase="test"):
    return [row for row in csv.DictReader(io.StringIO(text)) if row["phase"] == phase]


def assert_followed(responses, models, norm):
    """Every response is the norm's, under the model's own names."""
    assert [offer.model for offer in responses.offers] == list(models)
    for offer, model in zip(responses.offers, models.values(), strict=True):
        value = usefulness_in(model, [norm], model.prior[None]).ravel().round(9)
        ranks = 1 + (value[None] > value[:, None]).sum(axis=1)
        assert len(set(ranks)) == 3
        assert (offer.given == (ranks == 1 if responses.kind.marks else ranks)).all()


def test_the_workflow_recovers_the_norm_of_people_who_read_the_screen(study, online):
    norms = ["information_gain", "probability_gain", "impact"]
    design = {"norms": norms, "prior": [0.5, 0.95], "searches": 1, "sweeps": 10}
    choices = {"objective": "power", "environments": 2, "response": "choice", "questions": 3}
    designs = {"next": design, "pair": design | choices}
    config = {"norms": norms, "reference_trials": 2000, "designs": designs}
    study.config(config)
    study.run(*(f"results/designs/{name}/online/index.html" for name in designs))
    folder = shutil.copytree(study.path / "results/designs/next/online", study.path / "uploaded")
    for _ in range(10):
        open_file(online, folder / "index.html")
        with online.expect_download() as saved:
            take_part(online, "impact")
        saved.value.save_as(study.path / "lab" / saved.value.suggested_filename)
    assert "Please tell the experimenter" in online.inner_text("main")
    data = [rows(file.read_text("utf-8-sig")) for file in (study.path / "lab").iterdir()]
    assert len({tuple((row["question"], row["label"]) for row in each) for each in data}) == 10

    jatos = Jatos(online, study.path / "results/designs/pair/online/study.jzip")
    for _ in range(10):
        jatos.start()
        take_part(online, "probability_gain", parts=2)
        online.get_by_text("have been saved").wait_for()
    jatos.export(study.path / "jatos.txt")

    study.config(config | {"participants": {"lab": {"file": "lab"}, "web": {"file": "jatos.txt"}}})
    study.run("results/participants/lab/norms.csv", "results/participants/web/norms.csv")
    for name, norm, responses in (("lab", "impact", 10), ("web", "probability_gain", 20)):
        table = study.table(f"participants/{name}/norms.csv")
        assert table.norm[table.winner].tolist() == [norm]
        assert (table.responses == responses).all()


@pytest.mark.parametrize(
    ("format", "response", "models", "norm"),
    [
        ("icons", "choice", {"a": FIRST, "b": SECOND}, "information_gain"),
        ("frequencies", "rank", {"paid": PAID}, "utility_gain"),
    ],
)
def test_jatos_keeps_what_people_from_prolific_said(
    online, host, tmp_path, format, response, models, norm
):
    jatos = host(models, response, format=format, completion_url=LINK)
    for person in range(4):
        jatos.start(PROLIFIC_PID=f"p{person}", SESSION_ID="7f")
        take_part(online, norm, len(models))
        assert online.get_by_role("link").get_attribute("href") == LINK
    assert [run["end"] for run in jatos.runs] == ["true"] * 4
    firsts = [rows(run["data"])[0]["model"] for run in jatos.runs]
    assert firsts == [*models] * (4 // len(models))
    responses = read_responses(jatos.export(tmp_path / "all.txt"), models, publish_ids=True)
    assert (responses.kind.name, responses.participants) == (response, ("p0", "p1", "p2", "p3"))
    assert_followed(responses, models, norm)


@pytest.mark.parametrize("count", [2, 3, 5])
def test_versions_cross_every_sheet_with_every_place_in_the_order(online, build, count):
    open_file(online, build(dict.fromkeys("abcde"[:count], FIRST)))
    sheets = len(counterbalance(FIRST))
    seen = online.evaluate(
        """versions => range(versions).flatMap(version => partsOf(version).map(
            ({model, sheet}, place) => `${model.name} ${model.sheets.indexOf(sheet)} ${place}`))""",
        sheets * count,
    )
    assert len(set(seen)) == len(seen) == sheets * count * count


def test_learners_meet_the_model_and_must_master_both_kinds(online, host, tmp_path):
    def learner(seen, results):
        votes = [
            sum(n for (k, r), n in seen.items() if (k, r[2]) == (h, results[2])) for h in (0, 1)
        ]
        return int(np.argmax(votes))

    model = model_of(0.8, [0.5, 0.25], [0.75, 0.25], [1, 0])
    learning = {"trials": 10, "rounds": 2, "criterion": 0.8}
    jatos = host({"m": model}, format="experience", learning=learning)
    for version, guess in (("1", lambda *_: 0), ("10", learner)):
        jatos.start(version=version, participant=version)
        begin(online)
        answer_check(online)
        seen = study_creatures(online, guess)
        assert "%" not in online.inner_text("main")
        respond(online, "information_gain", seen)
        online.get_by_text("have been saved").wait_for()
    responses = read_responses(jatos.export(tmp_path / "all.txt"), {"m": model}, publish_ids=True)
    assert [(e.participant, e.reason) for e in responses.exclusions] == [
        ("1", "did not reach the learning criterion")
    ]
    assert responses.offers[0].given[0, 2] == 1
    training = rows(jatos.runs[0]["data"], "training")
    assert [row["truth"] for row in training].count("glom") == 16 == len(training) - 4


def test_failing_leaving_and_declining_are_told_apart(online, host, tmp_path):
    jatos = host({"m": FIRST}, check_attempts=2)
    for name, attempts in (("slow", [False, True]), ("lost", [False, False])):
        jatos.start(PROLIFIC_PID=name)
        begin(online)
        for rightly in attempts:
            answer_check(online, rightly)
        respond(online, "impact")
        online.get_by_text("have been saved").wait_for()
    jatos.start(PROLIFIC_PID="gone")
    with online.expect_response("**/data"):
        press(online, "I agree")
    jatos.start(PROLIFIC_PID="unwilling")
    with online.expect_response("**/abort"):
        press(online, "I do not agree")
    assert jatos.runs[-1]["data"] == ""
    responses = read_responses(jatos.export(tmp_path / "all.txt"), FIRST, publish_ids=True)
    assert responses.participants == ("slow",)
    assert [(e.participant, e.reason) for e in responses.exclusions] == [
        ("lost", "failed the comprehension check"),
        ("gone", "the experiment was not finished"),
    ]


def test_when_saving_fails_the_participant_keeps_the_data(online, host, tmp_path):
    jatos = host({"m": FIRST}, contact="lab@example.org", completion_url=LINK)
    jatos.start(PROLIFIC_PID="p1")
    with online.expect_response("**/data"):
        begin(online)
    jatos.refuses = {"data"}
    answer_check(online)
    with online.expect_download() as kept:
        respond(online, "impact")
    kept.value.save_as(tmp_path / "data" / "sent.csv")
    assert "send it to lab@example.org" in online.inner_text("main")
    assert online.input_value("textarea") == (tmp_path / "data/sent.csv").read_text("utf-8-sig")
    assert "end" not in jatos.runs[0] and online.get_by_role("link").count() == 1
    jatos.export(tmp_path / "data" / "jatos.txt")
    responses = read_responses(tmp_path / "data", {"m": FIRST})
    assert (len(responses.trials), responses.exclusions) == (1, ())

    jatos.refuses = {"end"}
    press(online, "Try saving again")
    online.get_by_text("have been saved").wait_for()
    assert rows(jatos.runs[0]["data"])[0]["status"] == "complete"


def test_nobody_starts_without_jatos_or_with_another_jspsych(online, host):
    jatos = host({"m": FIRST})
    jatos.refuses = {"jatos.js"}
    jatos.start()
    assert "could not be loaded" in online.inner_text("main")
    jatos.refuses = set()
    other = {"body": "window.initJsPsych = 1", "headers": {"Access-Control-Allow-Origin": "*"}}
    online.route(JSPSYCH_URL, lambda route: route.fulfill(**other))
    jatos.start()
    assert "could not be loaded" in online.inner_text("main")


def test_long_names_of_kinds_stay_whole_on_a_phone(online, build):
    online.set_viewport_size({"width": 320, "height": 600})
    open_file(online, build({"m": replace(PAID, hypotheses=("hallucinogenic", "poisonous"))}))
    begin(online)
    answer_check(online)
    lines = online.locator("th + th").evaluate_all(
        """cells => cells.map(cell => {
            const name = new Range();
            name.selectNode(cell.lastChild);
            return name.getClientRects().length;
        })"""
    )
    assert lines == [1] * 8
    assert online.evaluate("document.documentElement.scrollWidth") == 320


def test_own_words_on_a_phone_by_keyboard_stay_text(online, build, tmp_path):
    markup = "</script><i>{place}</i> $& &amp;"
    model = replace(
        SECOND, questions=("=1+1", '<i>"a", b</i>', "泳ぐ"), hypotheses=("<i>", "{kind}")
    )
    words = dict.fromkeys(WORDING, "<i>ü</i>")
    page = build({"m": model}, consent=markup, language="de", wording=words, check_attempts=1)
    online.set_viewport_size({"width": 320, "height": 600})
    open_file(online, page, participant="=cmd()", version=1)
    assert markup in online.inner_text("main")

    def screen(*keys):
        text = online.inner_text("main")
        assert online.locator("main i").count() == 0
        assert online.evaluate("document.documentElement.scrollWidth") == 320
        for key in keys:
            online.keyboard.press(key)
        return text

    screen("Tab", "Enter")
    english = screen("Tab", "Enter").replace("<i>ü</i>", "")
    english += screen("Tab", *["Tab", "Space"] * 4, "Enter")
    # An unfinished ranking is not accepted, and the focus moves to what is missing.
    assert "70\N{NO-BREAK SPACE}%" in screen("Tab", "Space", "ArrowRight", "Enter")
    with online.expect_download() as saved:
        english += screen("Space", "ArrowRight", "Tab", "Space", "ArrowLeft", "Enter")
    assert not {"the", "of", "Continue", "Result", "Your"} & set((english + screen()).split())
    saved.value.save_as(file := tmp_path / "data.csv")
    cells = [cell for row in csv.reader(io.StringIO(file.read_text("utf-8-sig"))) for cell in row]
    assert "'=cmd()" in cells and not any(cell.startswith("=") for cell in cells)
    responses = read_responses(file, model, where={"status": "failed check"}, publish_ids=True)
    assert responses.participants == ("=cmd()",)
    assert responses.offers[0].given.tolist() == [[1, 1, 3]]
