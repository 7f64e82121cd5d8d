import pytest

from vuma.config.root import load_config
from vuma.errors import InputError

MANY = list(range(2, 102))
SHARES = [n / 1000 for n in range(1, 1000)]
NORMS = [f"sharma_mittal({order}, {degree})" for order in range(8) for degree in range(8)]
MODEL = {"models": {"m": {"selection_task": {"p": 0.1, "q": 0.2, "error": 0.1}}}}


def one(stage, **keys):
    return {stage: {"a": keys}}


@pytest.mark.parametrize(
    ("config", "message"),
    [
        (
            one("environments", trials="1e9", trials_per_job=10),
            "100,000,000 jobs.*raise environments.a.trials_per_job",
        ),
        (one("environments", trials=50_000, trials_per_job=1), "150,000 jobs"),
        (one("sparse", games="1e10", games_per_job=1), "5,000,000 jobs.*sparse.a.games_per_job"),
        (
            {"sparse": {name: {"games": "3e9"} for name in "ab"}},
            "120,000 jobs",
        ),
        (
            {"norms": NORMS, "limiting_cases": {"priors": SHARES[:99], "priors_per_job": 1}},
            "199,584 jobs.*priors_per_job",
        ),
        ({"norms": NORMS, "limiting_cases": {"priors": SHARES}}, "2,013,984 rows"),
        ({"norms": NORMS, **one("environments", trials=1, prior=SHARES)}, "2,013,984 rows"),
        (
            one("environments", trials=1, prior=SHARES, likelihood=[[0, p] for p in SHARES]),
            "environments.a sweeps 998,001 settings.*prior or likelihood",
        ),
        (
            one("sparse", games=1, hypotheses=MANY, queries=MANY, sparsity=SHARES, explicit=MANY),
            "sparse.a sweeps 999,000,000 settings",
        ),
        (
            one("plans", random={"hypotheses": MANY, "questions": MANY, "sparsity": SHARES}),
            "plans.a.random sweeps 9,990,000 settings",
        ),
        (MODEL | one("plans", model="m", budget=MANY, confidence=SHARES), "99,900 settings"),
        (MODEL | one("power", models="m", noise=SHARES, participants=MANY), "99,900 settings"),
    ],
)
def test_too_much_work_is_refused_with_the_key_to_change(config, message):
    with pytest.raises(InputError, match=message):
        load_config(config)


def test_the_most_trials_fit_in_jobs_of_the_default_size():
    assert len(load_config(one("environments", trials="1e12")).environments["a"].jobs()) == 100_000


def test_trials_have_no_default():
    with pytest.raises(InputError, match="trials: needs a value"):
        load_config(one("environments"))
