"""Outputs appear whole or not at all, and a resumed run equals an uninterrupted one."""

import os
import random
import resource
import shutil
import signal
import subprocess
import time
from contextlib import suppress

import psutil
import pytest
from folders import Study, small_config

from vuma.pipeline.fingerprint import content_digest, files_in


def outputs(study):
    """A digest of everything that a run builds."""
    results = study.path / "results"
    files = (file.relative_to(results) for file in results.rglob("*") if file.is_file())
    private = ("logs", ".records", ".partial")
    return {str(f): content_digest(results / f) for f in files if f.parts[0] not in private}


def kill(run):
    """As a power cut would: nothing gets the chance to tidy up."""
    os.killpg(run.pid, signal.SIGSTOP)
    processes = [psutil.Process(run.pid), *psutil.Process(run.pid).children(recursive=True)]
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    run.wait()


def test_a_run_killed_20_times_resumes_to_the_same_results(study, tmp_path):
    whole = Study.start(tmp_path / "whole")
    for folder in (whole, study):
        folder.config(small_config())
    whole.run()
    expected, inputs = outputs(whole), content_digest(study.path / "resources")
    rng = random.Random(0)
    for _ in range(20):
        run = subprocess.Popen(
            study.command(), cwd=study.path, stderr=subprocess.PIPE, start_new_session=True
        )
        with run.stderr:
            if any(line.startswith(b"[") for line in run.stderr):
                time.sleep(rng.uniform(0, 1.5))
            if run.poll() is None:
                kill(run)
            else:
                assert run.returncode == 0
        assert outputs(study).items() <= expected.items()
        if rng.random() < 0.7:
            study.run("--unlock")
        else:
            shutil.rmtree(study.path / ".snakemake")
    study.run()
    assert outputs(study) == expected
    assert content_digest(study.path / "resources") == inputs


def test_a_failing_job_names_its_cause_and_leaves_finished_work(study):
    good = {"good": "resources/nelson2005/slowiaczek.csv"}
    study.config({"models": good})
    study.run()
    finished = study.table("models/good/questions.csv")
    (study.path / "bad.csv").write_text("question,answer,a,b\nprior,,0.7,0.6\nq,yes,0.1,0.2\n")
    study.config({"models": good | {"bad": "bad.csv"}})
    printed = study.run("--retries", "2", fails=True)
    assert "bad.csv" in printed and "1.3" in printed and "Traceback" not in printed
    assert printed.count("score_model failed") == 1 and len(printed) < 600
    assert printed.splitlines()[-1].startswith("Stopped at score_model bad.")
    assert study.table("models/good/questions.csv").equals(finished)
    assert not list(study.path.glob("results/models/bad/*"))


def test_a_write_that_fails_half_way_leaves_no_output(study):
    def limit():  # fails a write part-way, as a full disk does
        resource.setrlimit(resource.RLIMIT_FSIZE, (1_000_000, 1_000_000))

    study.config({"environments": {"e": {"trials": 50_000}}})
    printed = study.run("--retries", "1", fails=True, preexec_fn=limit)
    assert printed.count("generate_environments failed") == 2 and "File too large" in printed
    assert "Traceback" not in printed
    assert not list(study.path.glob("results/**/*.npy"))
    study.run()
    assert study.table("environments/e/any_disagreement.csv").trials.item() == 50_000


def test_a_file_that_changes_during_its_job_is_not_trusted(study):
    (study.path / "mine.py").write_text(
        "def mine(prior, likelihood):\n"
        "    open('mine.py', 'a').write('\\n')\n"
        "    return likelihood[..., 0, 0]\n"
    )
    study.config({"norms": "mine.py:mine", "models": {"m": "resources/nelson2005/slowiaczek.csv"}})
    assert "mine.py changed during the run" in study.run(fails=True)


def test_a_wrong_config_stops_the_run_before_any_job(study):
    study.config({"environments": {"e": {"trails": 10}}})
    printed = study.run(fails=True)
    assert "did you mean trials" in printed
    assert not any(word in printed for word in ("Traceback", "Snakefile", "WorkflowError"))
    assert not (study.path / "results").exists()


@pytest.mark.parametrize("arguments", [(), ("--configfile", "config.yaml")])
def test_a_repeated_key_does_not_silently_drop_a_study(study, arguments):
    text = "environments:\n  a: {trials: 10}\n  a: {trials: 20}\n"
    (study.path / "config.yaml").write_text(text)
    assert "the key a twice, in lines 2 and 3" in study.run(*arguments, fails=True)


def test_the_name_of_a_response_file_stays_out_of_results(study):
    good = (study.path / "resources/nelson2005/rankings.csv").read_text()
    (study.path / "Maria Garcia.csv").write_text(f"A title\n{good}")
    (study.path / "Maria Lopez.csv").write_text("nothing,useful\n")
    config = small_config()
    nelson = config["participants"]["nelson"]
    studies = {name: nelson | {"file": f"Maria {name}.csv"} for name in ("Garcia", "Lopez")}
    study.config({"models": config["models"], "participants": dict(enumerate(studies.values()))})
    tables = (f"results/participants/{name}/groups.csv" for name in range(2))
    assert "analyse_participants failed: " in study.run(*tables, "--keep-going", fails=True)
    assert len(study.table("participants/0/groups.csv"))
    log = study.path / "results/logs/analyse_participants/0.log"
    assert ": the header is in row 2" in log.read_text()
    assert not [file for file in files_in(study.path / "results") if b"Maria" in file.read_bytes()]
