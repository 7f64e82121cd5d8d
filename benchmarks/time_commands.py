"""The default run and `vuma score`, beside what it costs to start their libraries."""

import sys
import tempfile
from pathlib import Path

from timing import BIN, as_long, command, fastest, snakemake, study


def main():
    with study() as folder, tempfile.TemporaryDirectory() as bare:
        # With no job at all: even an idle job adds a second of waiting to the baseline.
        Path(bare, "Snakefile").write_text('rule all:\n    input: "Snakefile"\n')
        build, megabytes = snakemake(folder)
        rerun, empty = fastest(lambda: snakemake(folder), lambda: snakemake(bare))
        as_long("The default run, beside an empty Snakemake run", build, empty, 50)
        print(f"  its largest process took {megabytes:.0f} MB")
        as_long("A rerun with nothing to do, beside the same", rerun, empty, 1.5)
        model = folder / "resources/nelson2005/vuma_experiment.csv"
        times = fastest(
            lambda: command(BIN / "vuma", "score", model),
            lambda: command(sys.executable, "-c", "import pandas"),
        )
        as_long("vuma score, beside importing pandas", *times, 1.5)
