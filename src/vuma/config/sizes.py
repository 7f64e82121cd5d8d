"""How much work a config may ask for. Sizes are multiplied out, and nothing is listed."""

from collections.abc import Iterator
from math import comb, prod
from typing import TYPE_CHECKING

from vuma.config.base import Section
from vuma.config.environments import SWEEPS
from vuma.config.plans import GOAL, SHAPE
from vuma.config.sparse import LEARNER, RANDOM_SPACE
from vuma.norms.names import distinct

if TYPE_CHECKING:
    from vuma.config.root import Config

MAX_JOBS = 100_000
MAX_SETTINGS = 10_000
MAX_GOALS = 100  # each has a picture
MAX_ROWS = 250_000


def check_sizes(config: "Config") -> None:
    """Refuse a config whose sweeps, jobs or tables would exhaust memory, naming what to change."""
    for key, study, swept, limit in _sweeps(config):
        if (settings := _settings(study, *swept)) > limit:
            raise ValueError(
                f"{key} sweeps {settings:,} settings, and the limit is {limit:,}: "
                f"list fewer values for {' or '.join(study.swept(*swept))}"
            )
    for key, settings, norms in _pair_tables(config):
        if (rows := settings * comb(norms, 2)) > MAX_ROWS:
            raise ValueError(
                f"{key} would have {rows:,} rows, one for each setting and pair of norms, and the "
                f"limit is {MAX_ROWS:,}: list fewer norms or settings"
            )
    jobs = list(_jobs(config))
    if (total := sum(count for count, _ in jobs)) > MAX_JOBS:
        raise ValueError(
            f"it would make {total:,} jobs, and the limit is {MAX_JOBS:,}: {max(jobs)[1]}"
        )


def _settings(study: Section, *keys: str) -> int:
    return prod(len(getattr(study, key) or [None]) for key in keys)


def _sweeps(config: "Config") -> Iterator[tuple[str, Section, tuple[str, ...], int]]:
    for stage, keys, limit in (
        ("environments", SWEEPS, MAX_SETTINGS),
        ("sparse", RANDOM_SPACE + LEARNER, MAX_SETTINGS),
        ("power", ("noise", "participants"), MAX_SETTINGS),
        ("plans", GOAL, MAX_GOALS),
    ):
        for name, study in getattr(config, stage).items():
            yield f"{stage}.{name}", study, keys, limit
    for name, plan in config.plans.items():
        if plan.random:
            yield f"plans.{name}.random", plan.random, SHAPE, MAX_SETTINGS


def _pair_tables(config: "Config") -> Iterator[tuple[str, int, int]]:
    for name, study in config.environments.items():
        yield f"environments.{name}", _settings(study, *SWEEPS), len(config.norms_without_payoffs)
    if config.limiting_cases:
        yield (
            "limiting_cases",
            len(config.limiting_cases.priors),
            len(distinct(config.norms_without_payoffs)),
        )


def _jobs(config: "Config") -> Iterator[tuple[int, str]]:
    """The jobs of each study that splits its work, and how to make them fewer."""
    for name, study in config.environments.items():
        steps = 3 if study.keeps_arrays else 1  # generate, score and tally
        yield (
            steps * -(-study.trials // study.job_size),
            f"raise environments.{name}.trials_per_job",
        )
    for name, games in config.sparse.items():
        count = len(games.copies) * -(-games.games // games.job_size)
        yield count, f"raise sparse.{name}.games_per_job"
    if cases := config.limiting_cases:
        count = comb(len(distinct(config.norms_without_payoffs)), 2) * len(cases.jobs())
        yield count, "raise limiting_cases.priors_per_job, or list fewer norms"
    for name, power in config.power.items():
        yield len(power.candidates), f"list fewer power.{name}.models"
