import os
import subprocess
import sys

import pytest
import yaml
from folders import Study, small_config

from vuma.cli.init import STARTERS
from vuma.cli.main import main
from vuma.config.root import load_config
from vuma.pipeline.home import HOME


def test_init_overwrites_nothing(tmp_path, capsys):
    (tmp_path / "config.yaml").write_text("seed: 7")
    assert main(["init", str(tmp_path)]) == 0
    assert (tmp_path / "config.yaml").read_text() == "seed: 7"
    assert (tmp_path / "resources" / "zoo.csv").exists()
    assert f"Kept your own {tmp_path / 'config.yaml'}" in capsys.readouterr().out


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_makes_a_folder_that_runs(tmp_path, source):
    pip = [sys.executable, "-m", "pip", "--quiet"]
    alone = ["--no-deps", "--no-build-isolation", "--no-index"]
    if source == "wheel":
        subprocess.run([*pip, "wheel", *alone, "--wheel-dir", tmp_path, HOME], check=True)
        [package] = tmp_path.glob("*.whl")
    elif (HOME / ".git").exists():
        package = f"git+{HOME.as_uri()}"
    else:
        pytest.skip("this copy of vuma is no git checkout")
    site, study = tmp_path / "site packages", Study(tmp_path / "my study")
    subprocess.run([*pip, "install", *alone, "--target", site, package], check=True)
    installed = os.environ | {"PYTHONPATH": str(site)}
    init = [site / "bin" / "vuma", "init", study.path]
    if source == "git":
        subprocess.run([*init, "--starter", "ranking"], check=True, env=installed)
    else:
        subprocess.run(init, check=True, env=installed)
        study.config(small_config())
    study.run(env=installed)
    assert (study.path / "results" / "report.html").exists()

    # The folder uses the installed rules, so an upgrade reaches it.
    with (site / "vuma" / "shipped" / "scripts" / "score_model.py").open("a") as script:
        script.write("UPGRADED = True\n")
    assert "score_model" in study.rules_run("--dry-run", env=installed)


@pytest.mark.parametrize("starter", STARTERS)
def test_a_starter_holds_a_valid_config_and_all_that_it_names(tmp_path, monkeypatch, starter):
    assert main(["init", str(tmp_path), "--starter", starter]) == 0
    assert not (tmp_path / "resources").exists()
    monkeypatch.chdir(tmp_path)
    settings = load_config(yaml.safe_load((tmp_path / "config.yaml").read_text()))
    [name] = [*settings.participants, *settings.power]
    assert name.startswith("simulated_")
