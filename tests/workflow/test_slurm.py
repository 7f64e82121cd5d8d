import os
import shutil
import subprocess
from pathlib import Path

import pytest
from folders import Study, small_config


def queue(field):
    """One field of every job so far, oldest first."""
    command = ["squeue", "--noheader", "--states=all", "--sort=i", f"--format={field}"]
    return subprocess.check_output(command, text=True).split()


@pytest.mark.slurm
def test_slurm_gives_the_tables_of_a_local_run(tmp_path):
    local, cluster = Study.start(tmp_path / "local"), Study.start(tmp_path / "cluster")
    for study in (local, cluster):
        study.config(small_config())
    local.run()
    cluster.run("--profile", "profiles/slurm", timeout=1500)
    assert cluster.tables() == local.tables()
    assert set(queue("%T,%C")) == {"COMPLETED,1"}
    assert min(int(memory.removesuffix("M")) for memory in queue("%m")) >= 500
    assert cluster.rules_run("--profile", "profiles/slurm") == []


@pytest.mark.slurm
def test_a_bad_file_stops_its_own_study_once_and_sacct_is_not_needed(study, tmp_path):
    (study.path / "bad.csv").write_text("nothing,useful\n")
    config = small_config()
    good = config["participants"]["nelson"]
    studies = {"good": good, "bad": good | {"file": "bad.csv"}}
    study.config({"models": config["models"], "participants": studies})
    (tmp_path / "bin").mkdir()
    for program in Path(shutil.which("sbatch")).parent.iterdir():
        if program.name != "sacct":
            (tmp_path / "bin" / program.name).symlink_to(program)
    before = len(queue("%T"))
    tables = (f"results/participants/{name}/groups.csv" for name in studies)
    env = os.environ | {"PATH": str(tmp_path / "bin")}
    printed = study.run(*tables, "--profile", "profiles/slurm", fails=True, env=env, timeout=600)
    assert "analyse_participants failed: " in printed
    assert len(study.table("participants/good/groups.csv"))
    assert sorted(queue("%T")[before:]) == ["COMPLETED", "FAILED"]


@pytest.mark.slurm
def test_a_block_gets_its_steps_summed_time_and_more_after_a_crash(study):
    (study.path / "mine.py").write_text(
        "import os\n"
        "def mine(prior, likelihood):\n"
        "    if not os.path.exists('crashed'):\n"
        "        os.mkdir('crashed')\n"
        "        os._exit(9)\n"
        "    return likelihood[..., 0, 0]\n"
    )
    study.config({"norms": ["impact", "mine.py:mine"], "environments": {"e": {"trials": 100}}})
    before = len(queue("%T"))
    study.run("results/environments/e/agreement.csv", "--profile", "profiles/slurm", timeout=600)
    assert queue("%T,%C,%m,%l")[before:] == ["FAILED,1,700M,6:00", "COMPLETED,1,1100M,12:00"]
