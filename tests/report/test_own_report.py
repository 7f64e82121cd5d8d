"""The report on a user's own study, through Snakemake."""

import html
import re

NAME = "<script>alert(1)</script> {{ 7 * 7 }}"
FILLERS = "".join(f"filler {number},yes,0.4,0.5\n" for number in range(50))
MODEL = f"question,answer,glom,fizo\n{NAME},yes,0.1,0.9\n=1+1,yes,0.3,0.5\n"
RESPONSES = f"id,email,{NAME},=1+1\np01,ann@example.org,1,2\np02,bo@example.org,1,2\np03,,,2\n"


def page(study):
    text = (study.path / "results/report.html").read_text(encoding="utf-8")
    return re.sub(r'base64,[^"]*', "", text)


def test_the_report_follows_the_config_and_keeps_names_as_text(study):
    (study.path / "mine.csv").write_text(MODEL)
    (study.path / "long.csv").write_text(MODEL + FILLERS)
    (study.path / "Ann Lee.csv").write_text(RESPONSES)
    config = {
        "figures": {"dpi": 50},
        "models": {"mine": str(study.path / "mine.csv"), "lengthy": "long.csv"},
        "participants": {"pilot": {"model": "mine", "file": "Ann Lee.csv"}},
    }
    study.config(config)
    study.run()
    text = page(study)
    assert f"The norms agree in rating “{html.escape(NAME)}” highest." in text
    assert "1 response was excluded" in text
    assert "What was read" in text
    assert re.search(r"first 40 of 52 rows.\s+All are in\s+<code>results/models/lengthy/", text)
    assert not re.search(f"<script|Ann Lee|example.org|p01|{re.escape(str(study.path))}", text)
    assert "'=1+1" in (study.path / "results/tables/models_mine_questions.csv").read_text()
    assert not re.search("Nelson|Replication|cannot be checked", text)

    config["title"] = "Moths & <b>"
    config["participants"]["pilot"] |= {"title": "A first try", "note": "Two were friends."}
    config["models"]["lengthy"] = {"file": "long.csv", "title": NAME}
    study.config(config)
    assert study.rules_run() == ["write_report"]
    opening = page(study).partition("</section>")[0]
    assert re.search("<h1>Moths &amp; &lt;b&gt;</h1>.*A first try.*were friends", opening, re.S)
    assert "<script" not in page(study)

    study.config(config | {"figures": {"dpi": 60}})
    assert study.rules_run() == ["draw_models", "draw_participants", "write_report"]

    study.config({"seed": 77})
    study.run()
    assert re.findall(r'<section id="(\w+)"', page(study)) == ["findings", "run"]
    assert "seed is 77" in page(study)
    assert not re.search("pilot|lengthy", page(study))
    assert not list((study.path / "results/tables").glob("*.csv"))
