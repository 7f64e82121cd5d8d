"""All the way round: a design, its sheets, simulated readers of them, and their norm recovered."""

import csv
import re
import shutil
import subprocess
import sys

import numpy as np
import yaml
from simulated_people import respond

from vuma.files.results import read_result
from vuma.scoring import merit

NORMS = ["diagnosticity", "log_diagnosticity", "information_gain", "probability_gain", "impact"]
FOLLOWED = ["probability_gain", "impact"]  # the two that Nelson's design cannot tell apart


def snakemake(root, folder, config, *targets, fails=False):
    (folder / "config.yaml").write_text(yaml.safe_dump(config))
    command = [sys.executable, "-m", "snakemake", *targets, "-s", root / "Snakefile", "-d", folder]
    run = subprocess.run([*command, "--cores", "1"], capture_output=True, text=True)
    assert bool(run.returncode) == fails, run.stderr
    return run.stdout + run.stderr


def reading(sheet):
    """The labels, prior and likelihood that someone who has only this printed sheet would see."""
    labels = re.findall(r'scope="rowgroup"[^>]*>(.*?)</th>', sheet)
    prior = np.array(re.findall(r"<b>(\d+)%</b>", sheet), dtype=float) / 100
    cells = np.array(re.findall(r"<td>(\d+)%</td>", sheet), dtype=float) / 100
    return labels, prior, cells.reshape(len(labels), -1, len(prior)).swapaxes(1, 2)


def fill_in(design, norm, path):
    sheets = (design / "sheets.html").read_text("utf-8").split("<section>")[1:]
    by_number = {re.search(r"Sheet (\d+)", sheet)[1]: sheet for sheet in sheets}
    rows = list(csv.DictReader((design / "blank_responses.csv").read_text("utf-8").splitlines()))
    random = np.random.default_rng(0)
    for row in rows:
        labels, prior, likelihood = reading(by_number[row["sheet"]])
        (ranking,) = respond(random, merit(prior, likelihood, [norm]), [0], 0.15)
        row.update(zip(labels, ranking.astype(int), strict=True))
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)


def test_the_norm_that_readers_of_counterbalanced_sheets_follow_is_recovered(
    tmp_path, pytestconfig
):
    story = {"questions": ["wears a hat", "trinkt Tee", "sings, loudly", "泳ぐ"]}
    design = {"norms": NORMS, "prior": [0.5, 0.95], "searches": 1, "sweeps": 20, "story": story}
    plan = {"models": "next", "noise": 0.15, "participants": 32, "simulations": 20}
    plan["noise_model"] = "order"
    config = {"norms": NORMS, "designs": {"next": design}, "power": {"plan": plan}}
    snakemake(pytestconfig.rootpath, tmp_path, config)
    results = tmp_path / "results"
    promised = read_result(results / "power/plan/sample_sizes.csv").query("target == 0.8")
    assert promised.participants.le(32).all()

    for name in ("model.csv", "key.csv"):
        shutil.copy(results / "designs/next" / name, tmp_path)
    for norm in FOLLOWED:
        fill_in(results / "designs/next", norm, tmp_path / f"{norm}.csv")
    studies = {norm: {"model": "run", "file": f"{norm}.csv", "key": "key.csv"} for norm in FOLLOWED}
    config = {"norms": NORMS, "models": {"run": "model.csv"}, "participants": studies}
    targets = [f"results/participants/{norm}/norms.csv" for norm in FOLLOWED]
    snakemake(pytestconfig.rootpath, tmp_path, config, *targets)
    for norm, target in zip(FOLLOWED, targets, strict=True):
        table = read_result(tmp_path / target)
        assert table.norm[table.winner].tolist() == [norm]
        assert (table.responses == 32).all()

    # With another seed, the design is no longer the one that was printed.
    study = studies["impact"] | {"model": "next"}
    config = {"seed": 7, "norms": NORMS, "designs": {"next": design}, "participants": {"s": study}}
    target = "results/participants/s/norms.csv"
    printed = snakemake(pytestconfig.rootpath, tmp_path, config, target, fails=True)
    assert re.search(r"model with the code M\w+, but 'next' has the code .* set_aside/", printed)
