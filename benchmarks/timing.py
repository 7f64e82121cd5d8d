"""Clocks, and the lines that the benchmarks print."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import yaml

from vuma.cli.init import init_study

BIN = Path(sys.executable).parent


def fastest(*functions, repeats=5, calls=1, clock=time.perf_counter):
    """The best seconds per call of each function. They take turns, so they share any noise."""
    best = [float("inf")] * len(functions)
    for _ in range(repeats):
        for index, function in enumerate(functions):
            start = clock()
            for _ in range(calls):
                function()
            best[index] = min(best[index], (clock() - start) / calls)
    return best


def children_time():
    """A clock of the processor seconds that finished commands took."""
    return sum(os.times()[2:4])


def command(*words, **options):
    """Run a command. Returns its seconds, and the peak MB of its largest process."""
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        process = subprocess.Popen(words, stdout=output, stderr=output, **options)
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - start, status
        if status:
            output.seek(0)
            sys.exit(output.read().decode()[-3000:])
    return seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def snakemake(folder, *arguments, **options):
    return command(BIN / "snakemake", *arguments, "--cores", "2", cwd=folder, **options)


@contextmanager
def study(config=None):
    """A fresh study folder, with the default config or this one."""
    with tempfile.TemporaryDirectory() as folder:
        init_study(Path(folder))
        if config:
            Path(folder, "config.yaml").write_text(yaml.safe_dump(config))
        yield Path(folder)


def faster(work, ours, peer, goal):
    _show(work, ours, peer, f"{peer / ours:.1f}x faster", f"{goal}x", peer / ours >= goal)


def as_long(work, ours, peer, goal):
    _show(work, ours, peer, f"{ours / peer:.2f}x as long", f"at most {goal}x", ours / peer <= goal)


def _show(work, ours, peer, ratio, goal, met):
    verdict = "met" if met else "MISSED"
    print(f"{work:58} {ours:9.3g} s {peer:9.3g} s  {ratio:>16}  goal {goal}: {verdict}", flush=True)
