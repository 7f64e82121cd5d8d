"""What a local run cannot show: jobs that fail on a cluster, and events that vuma does not know."""

import logging
from logging.handlers import BufferingHandler

import pytest

from vuma.pipeline.fingerprint import SCRATCH
from vuma.pipeline.recipes import mistake_mark
from vuma.pipeline.terminal import Terminal

RECIPE = SCRATCH / "recipe.json"
JOB = {"jobid": 1, "rule_name": "score_model", "wildcards": {"name": "m"}, "local": False}
START = [{"event": "run_info", "stats": {"total": 2, "all": 1}}, {"event": "job_info", **JOB}]
FAILURE = {"event": "job_error", "jobid": 1, "input": [str(RECIPE)], "msg": "Snakemake's account"}
GROUP_FAILURE = {"event": "group_error", "job_error_info": [FAILURE], "msg": FAILURE["msg"]}


def shown(*events):
    screen = BufferingHandler(100)
    terminal = Terminal(screen, dry=False, reports=lambda: True)
    for event in events:
        terminal.handle(logging.makeLogRecord({"levelno": logging.INFO, **event}))
    terminal.close()
    return [record.msg for record in screen.buffer]


@pytest.mark.parametrize("failure", [FAILURE, GROUP_FAILURE])
@pytest.mark.parametrize("mistake", ["score_model failed: m.csv is empty.", None])
def test_a_failure_on_a_cluster_is_explained_once(tmp_path, monkeypatch, failure, mistake):
    monkeypatch.chdir(tmp_path)
    if mistake:
        SCRATCH.mkdir(parents=True)
        mistake_mark(RECIPE).write_text(mistake)
    started, why, last = shown(*START, failure, FAILURE)
    assert (started, why) == ("[1/1] score_model m", mistake or "Snakemake's account")
    assert last.startswith("Stopped at score_model m.")


def test_a_retry_that_succeeds_ends_with_the_report():
    *_, again, last = shown(*START, FAILURE, START[1], {"event": "progress", "done": 2, "total": 2})
    assert again == "[1/1] score_model m (again)"
    assert last.startswith("Done. The report is ")


def test_what_is_unknown_or_has_changed_passes_as_it_is():
    assert shown({"msg": "new"}, {"event": "job_info", "msg": "changed"}) == ["new", "changed"]
