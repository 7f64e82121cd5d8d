"""A million logged questions on a space of 100 by 100, from the files to the last table.

    python benchmarks/time_logs.py [QUESTIONS]

The players are simulated. The analysis runs in a process of its own, so that its memory is known.
"""

import resource
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

NORMS = ["information_gain", "probability_gain", "positive_test"]


def write(folder, questions):
    import numpy as np
    from simulated_games import play

    from vuma.files.spaces import write_space
    from vuma.spaces import Space

    rng = np.random.default_rng(18)
    space = Space.from_yes_no(rng.random((100, 100)) < rng.uniform(0.05, 0.5, 100))
    write_space(space, folder / "space.csv")
    follows = rng.choice([0, 2, -1], questions // 100, p=[0.5, 0.3, 0.2])
    play(rng, space.model(), NORMS, follows, 5, games=10, steps=10).to_csv(
        folder / "log.csv", index=False
    )


def analyse(folder):
    from vuma.config.participants import ParticipantStudy
    from vuma.files.participant_study import analyse_files
    from vuma.files.results import write_table

    model = {"space": folder / "space.csv"}
    study = ParticipantStudy(model=model, file=folder / "log.csv", response="choice", sequence=True)
    tables = analyse_files(**study.job_settings({}), models={}, norms=NORMS, seed=1)
    for name, table in tables.items():
        write_table(table, folder / f"{name}.out")
    summary, used = tables["summary"].iloc[0], resource.getrusage(resource.RUSAGE_SELF)
    print(f"{summary.responses:,} questions: {summary.verdict}, {summary.closest_group}")
    print(f"{time.process_time():.0f} s of processor time, {used.ru_maxrss / 1000:.0f} MB")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["write", folder, questions]:
            write(Path(folder), int(questions))
        case ["analyse", folder]:
            analyse(Path(folder))
        case given:
            with TemporaryDirectory() as folder:
                command = [sys.executable, __file__]
                subprocess.run([*command, "write", folder, *(given or ["1000000"])], check=True)
                started = time.perf_counter()
                subprocess.run([*command, "analyse", folder], check=True)
                print(f"{time.perf_counter() - started:.0f} s in all")
