"""What a design for power gains, by the real analysis of simulated people: the manual's figures.

    python benchmarks/design_for_power.py [people] [stand-in] [--simulations N] [--studies N]

`people` compares the default run's designs, and puts each one's worst case through the full
analysis too. `stand-in` asks whether the search's objective orders cases as the analysis does. The
seeds are none that the default run or the search was tried with.
"""

import argparse
from itertools import product
from pathlib import Path

import numpy as np
import yaml
from scipy.stats import spearmanr
from simulated_people import responses_of

from vuma.behaviour.kinds import KINDS
from vuma.behaviour.noise_models import noise_models
from vuma.behaviour.simulation import simulate
from vuma.behaviour.verdict import judge_simulated
from vuma.config.designs import CONSTRAINTS
from vuma.config.root import load_config
from vuma.norms.catalogue import resolve
from vuma.scoring import usefulness_in
from vuma.studies.design.constraints import Constraints
from vuma.studies.design.experiment import Experiment
from vuma.studies.design.fewest_people import FewestPeople
from vuma.studies.design.optimise import optimise
from vuma.studies.design.power import power
from vuma.studies.participants.analysis import analyse

SEED = 91_873
PLAN = {"noise": [0.3], "targets": [0.8]}
GIVEN = yaml.safe_load((Path(__file__).parents[1] / "config.yaml").read_text("utf-8"))
CONFIG = load_config({key: GIVEN[key] for key in ("seed", "reference_trials", "designs")})
NORMS = CONFIG.designs["fewest_people"].norms


def design(name, seed=CONFIG.seed, **changes):
    """The environments of one of the default run's designs."""
    study = CONFIG.designs[name].model_copy(update=changes)
    search = study.pick("objective", "response", "noise", "searches", "sweeps")
    return optimise(study.norms, Constraints(**study.pick(*CONSTRAINTS)), seed, **search).models


def people(simulations, studies):
    five = design("five_norms")
    for title, models, repeats in (
        ("five_norms", five, 1),
        ("one ranking, designed for power", design("fewest_people", environments=1), 1),
        ("five_norms, three times", five, 3),
        ("fewest_people", design("fewest_people"), 1),
    ):
        found = power(models, NORMS, SEED, repeats=repeats, simulations=simulations, **PLAN)
        for noise, own in found.sample_sizes.groupby("noise_model"):
            worst = own[own.participants == own.participants.max(skipna=False)]
            reached = worst.merge(found.curves, on=["norm", "noise_model", "participants"])
            case = reached.loc[reached.power.idxmin()]
            short, full = named(models, repeats, noise, case.norm, case.participants, studies)
            print(
                f"{title}, {noise}: {case.participants} people ({case.power:.0%}, {case.norm}). "
                f"Of {studies} new studies, short chains name it in {short.sum()} and the full "
                f"analysis in {full.sum()}; they differ in {(short != full).sum()}.",
                flush=True,
            )


def named(models, repeats, noise_model, norm, size, studies):
    """Whether power's short chains name `norm` in each study, and whether `analyse` does."""
    rng, k = np.random.default_rng(SEED), NORMS.index(norm)
    task = Experiment(list(models.values()), resolve(NORMS), KINDS["rank"])
    (noise,) = noise_models(noise_model, task.stimuli, PLAN["noise"])
    follows = np.full((studies, size), k)
    drawn = simulate(rng, task.kind, noise, task.stimuli, follows, repeats=repeats)
    short = judge_simulated(rng, drawn, task.groups, noise_models("both", task.stimuli)).leader
    full = []
    for study in range(studies):
        blocks = drawn.sample.of(np.array([study])).blocks
        given = {
            name: (model.questions, block.person, block.rankings[block.response])
            for (name, model), block in zip(models.items(), blocks, strict=True)
        }
        full.append(analyse(responses_of("rank", given), models, NORMS, seed=study).norms.winner[k])
    return short == task.groups.group[k], np.array(full)


def stand_in(simulations):
    for response, sizes in (("rank", (1, 3)), ("choice", (3, 6))):
        burdens, needs = [], []
        for seed, (environments, sweeps) in enumerate(product(sizes, (1, 4, 20)), SEED):
            effort = {"environments": environments, "response": response, "sweeps": sweeps}
            models = design("fewest_people", seed, **effort)
            merits = np.stack([usefulness_in(m, NORMS)[0] for m in models.values()], 1)[..., None]
            aim = FewestPeople(resolve(NORMS), {}, 4, response == "choice", 0.3)
            first, second = np.triu_indices(4, 1)
            _, burden = aim.burden(merits, aim.terms(merits[:, :, first], merits[:, :, second]))
            found = power(models, NORMS, seed, response=response, simulations=simulations, **PLAN)
            burdens.append(burden[..., 0].T.ravel())
            needs.append(found.sample_sizes.participants.fillna(10_000).to_numpy(float))
        each = spearmanr(np.ravel(burdens), np.ravel(needs)).statistic
        worst = spearmanr(np.max(burdens, axis=1), np.max(needs, axis=1)).statistic
        print(
            f"{response}: Spearman {each:.2f} over {np.size(needs)} cases, and {worst:.2f} over "
            f"{len(needs)} designs' worst cases, which need {np.max(needs, axis=1)}",
            flush=True,
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", default=["people", "stand-in"])
    parser.add_argument("--simulations", type=int, default=600, help="a tenth for the stand-in")
    parser.add_argument("--studies", type=int, default=100, help="for the full analysis")
    options = parser.parse_args()
    if "people" in options.tables:
        people(options.simulations, options.studies)
    if "stand-in" in options.tables:
        stand_in(options.simulations // 10)


if __name__ == "__main__":
    main()
