"""The tutorial beside the first release; the default run and `vuma score` beside their start-up."""

import compileall
import os
import re
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import BIN, as_long, children_time, command, faster, fastest, snakemake, study

RELEASE = "c6c919a"  # version 0.1.0
ROOT = Path(__file__).resolve().parents[1]


def first_run(tree):
    """Clock and processor seconds of the first Snakemake run in the tutorial of a source tree."""
    blocks = re.findall(r"```sh\n(.*?)```", (tree / "docs/tutorial.md").read_text("utf-8"), re.S)
    set_up = "".join(blocks).partition("\nsnakemake")[0]
    path = os.pathsep.join([str(BIN), os.environ["PATH"]])
    environment = os.environ | {"PATH": path, "PYTHONPATH": str(tree / "src")}
    with TemporaryDirectory() as folder:
        command("bash", "-ec", set_up, cwd=folder, env=environment)
        start = children_time()
        seconds, _ = snakemake(Path(folder, "moths"), env=environment)
        return seconds, children_time() - start


def tutorial():
    with TemporaryDirectory() as folder:
        command("git", "archive", "--output", Path(folder, "release.zip"), RELEASE, cwd=ROOT)
        shutil.unpack_archive(Path(folder, "release.zip"), folder)
        trees = ROOT, Path(folder)
        for tree in trees:
            compileall.compile_dir(tree / "src", quiet=1)  # as an install does
        runs = [list(map(first_run, trees)) for _ in range(3)]
    ours, theirs = (list(map(min, *each)) for each in zip(*runs, strict=True))
    faster("The tutorial's study, beside version 0.1.0", ours[0], theirs[0], 1.5)
    print(f"  processor time: {ours[1]:.1f} s beside {theirs[1]:.1f} s")


def default_run():
    compileall.compile_dir(ROOT / "src", quiet=1)
    with study() as folder, TemporaryDirectory() as bare:
        # With no job at all: even an idle job adds a second of waiting to the baseline.
        Path(bare, "Snakefile").write_text('rule all:\n    input: "Snakefile"\n')
        start = children_time()
        build, megabytes = snakemake(folder)
        work = children_time() - start
        rerun, empty = fastest(lambda: snakemake(folder), lambda: snakemake(bare))
        [least] = fastest(lambda: snakemake(bare), repeats=3, clock=children_time)
        as_long("The default run, beside an empty Snakemake run", build, empty, 50)
        print(f"  processor time: {work:.1f} s beside {least:.2f} s; {megabytes:.0f} MB at most")
        as_long("A rerun with nothing to do, beside the same", rerun, empty, 1.5)
        model = folder / "resources/nelson2005/vuma_experiment.csv"
        times = fastest(
            lambda: command(BIN / "vuma", "score", model),
            lambda: command(sys.executable, "-c", "import pandas"),
        )
        as_long("vuma score, beside importing pandas", *times, 1.5)


def main():
    tutorial()
    default_run()
