"""A job from a launcher behaves as one in a fresh Python does."""

import os
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest

from vuma.pipeline.launchers import CAN_FORK, Launchers

pytestmark = pytest.mark.skipif(not CAN_FORK, reason="only Linux has launchers")


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "library").mkdir()
    (tmp_path / "library/slow.py").write_text("print('imported', flush=True)\nseen = []\n")
    launchers, numbers = Launchers(), count()
    path = os.pathsep.join([str(tmp_path / "library"), os.environ.get("PYTHONPATH", "")])

    def run(code, **variables):
        script = tmp_path / f"job {next(numbers)}.py"
        script.write_text(code)
        environment = os.environ | {"PYTHONPATH": path.rstrip(os.pathsep)} | variables
        launchers.run(str(script), environment)

    yield run
    launchers.close()


def test_jobs_share_their_imports_and_nothing_else(run, capfd):
    for _ in range(2):
        run("from slow import seen\nseen.append(__name__)\nprint(*seen)")
    assert capfd.readouterr().out.split() == ["imported", "__main__", "__main__"]


def test_each_job_has_its_own_environment(run, capfd):
    for value in "aba":
        run("import os\nprint(os.environ['WHICH'])", WHICH=value)
    assert capfd.readouterr().out.split() == list("aba")


@pytest.mark.parametrize(
    ("code", "status", "printed"),
    [
        ("raise SystemExit('a mistake')", 1, "a mistake"),
        ("from missing import thing", 1, "No module named 'missing'"),
        ("import os\nos.kill(os.getpid(), 9)", -signal.SIGKILL, ""),
        ("import os\nos.kill(os.getppid(), 9)", -signal.SIGKILL, ""),
    ],
)
def test_a_job_that_dies_fails_and_the_next_starts_afresh(run, capfd, code, status, printed):
    with pytest.raises(subprocess.CalledProcessError) as failure:
        run(f"from slow import seen\n{code}")
    assert failure.value.returncode == status
    run("from slow import seen")
    out, err = capfd.readouterr()
    assert out.split() == ["imported"] * 2 and printed in err


def test_jobs_run_side_by_side(run, tmp_path):
    os.mkfifo(tmp_path / "meeting")  # opening it waits for the other job
    with ThreadPoolExecutor(2) as pool:
        reads = "open('heard', 'w').write(open('meeting').read())"
        list(pool.map(run, [reads, "open('meeting', 'w').write('hello')"]))
    assert (tmp_path / "heard").read_text() == "hello"


def test_a_file_in_the_study_folder_does_not_stand_in_for_a_library(run, tmp_path, capfd):
    (tmp_path / "statistics.py").write_text("mean = max\n")
    run("from statistics import mean\nprint(mean([1, 3]))")
    assert capfd.readouterr().out == "2\n"
