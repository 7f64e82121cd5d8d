"""Real Snakemake runs in a study folder."""

import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import yaml

from vuma.cli.init import init_study
from vuma.files.results import read_result

SMALL = Path(__file__).parent / "workflow" / "small.yaml"


def follow(page, folder):
    """Run the commands of a tutorial in the manual, and return its text."""
    text = (Path(__file__).parents[1] / "docs" / page).read_text("utf-8")
    commands = "".join(re.findall(r"```sh\n(.*?)```", text, re.DOTALL))
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    run = subprocess.run(
        ["bash", "-ec", commands],
        cwd=folder,
        env=os.environ | {"PATH": path},
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stderr
    return text


def small_config():
    """A config that runs every stage in seconds."""
    return yaml.safe_load(SMALL.read_text(encoding="utf-8"))


@dataclass
class Study:
    path: Path

    @classmethod
    def start(cls, path):
        init_study(path)
        return cls(path)

    def config(self, settings):
        text = yaml.safe_dump(settings, sort_keys=False, allow_unicode=True)
        (self.path / "config.yaml").write_text(text, encoding="utf-8")

    def command(self, *arguments, cores=2):
        return [sys.executable, "-m", "snakemake", *arguments, "--cores", str(cores)]

    def run(self, *arguments, cores=2, fails=False, **options):
        """What Snakemake printed."""
        done = subprocess.run(
            self.command(*arguments, cores=cores),
            cwd=self.path,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            **options,
        )
        assert bool(done.returncode) == fails, done.stdout[-6000:]
        return done.stdout

    def rules_run(self, *arguments, **options):
        """The rule of each job that a run starts, sorted, without the target rule."""
        line = r"^(\w+)[\w -]*: " if "--dry-run" in arguments else r"^\[ *\d+/\d+\] (\w+)"
        return sorted(re.findall(line, self.run(*arguments, **options), re.M))

    def table(self, name):
        return read_result(self.path / "results" / name)

    def tables(self):
        """The bytes of every table."""
        results = self.path / "results"
        files = (file.relative_to(results) for file in results.rglob("*.csv"))
        return {str(f): (results / f).read_bytes() for f in files if f.parts[0] != ".partial"}
