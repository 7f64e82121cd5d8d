import subprocess

import pytest
from folders import Study, small_config


@pytest.mark.slurm
def test_slurm_gives_the_tables_of_a_local_run(tmp_path):
    local, cluster = Study.start(tmp_path / "local"), Study.start(tmp_path / "cluster")
    for study in (local, cluster):
        study.config(small_config())
    local.run()
    cluster.run("--profile", "profiles/slurm", timeout=1500)
    assert cluster.tables() == local.tables()
    states = subprocess.check_output(["squeue", "-h", "-t", "all", "-o", "%T"], text=True).split()
    assert set(states) == {"COMPLETED"}
    assert cluster.rules_run("--profile", "profiles/slurm") == []
