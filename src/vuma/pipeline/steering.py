"""Steering Snakemake. Whatever reaches past its documented interface is in this file."""

import gc
import os
import shutil
import time
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from threading import Timer
from typing import Any

from snakemake.dag import DAG
from snakemake.io import Mtime
from snakemake.iocontainers import Snakemake
from snakemake.logging import logger
from snakemake.scheduling.job_scheduler import JobScheduler
from snakemake.script import PythonScript

from vuma.pipeline.aside import Aside
from vuma.pipeline.fingerprint import content_digest
from vuma.pipeline.launchers import CAN_FORK, Launchers
from vuma.pipeline.recipes import mistake_mark, runs_own_code
from vuma.pipeline.records import RESULTS, why_stale
from vuma.pipeline.terminal import REPORT, Terminal, job_name

_SCHEDULE, _CLEAN = JobScheduler.schedule, DAG.clean
_EXECUTE, _STORE_PARAMS = PythonScript.execute_script, Snakemake._safely_store_params

# What Snakemake sets for each job.
_THREADS = [f"{name}_NUM_THREADS" for name in ("OMP", "GOTO", "OPENBLAS", "MKL", "NUMEXPR")]
_TEMPORARY = ("TMPDIR", "TMP", "TEMPDIR", "TEMP")


def shorten_output(workflow: Any) -> None:
    """Put vuma's terminal before Snakemake's, unless the user asks for details or another logger.

    A logger plugin would need a line in each study folder's profile, which no upgrade reaches.
    """
    asked = workflow.output_settings
    if not workflow.is_main_process or asked.verbose or asked.debug_dag:
        return

    def reports() -> bool:
        return REPORT in _outputs(workflow.dag.jobs)

    for screen in [h for h in logger.handlers if h.name == "DefaultStreamHandler"]:
        logger.removeHandler(screen)
        logger.addHandler(Terminal(screen, asked.dryrun, reports))


class Steering:
    """Tells Snakemake which jobs are stale, and keeps it from destroying a user's files."""

    def __init__(self, workflow: Any, stages: Collection[str], targets: Collection[str]) -> None:
        """Leftovers are sought in `stages`, by a run that needs all of the stages' `targets`."""
        # Or Python searches all of Snakemake for garbage as the graph grows, and again as it exits.
        gc.freeze()
        self._workflow, self._stages, self._targets = workflow, stages, targets
        self._now = Mtime(local=time.time())
        self._digest_now = cache(lambda f: content_digest(Path(f)) if Path(f).exists() else None)
        # Not `onstart`, which --no-hooks or a user's own hook would switch off.
        JobScheduler.schedule = lambda scheduler: self._schedule(scheduler)
        DAG.clean = _clean

    def judge(self, rule: str, wildcards: dict[str, str], recipe: Path) -> None:
        """While the graph is built: have this job run if it is stale, and not for a file's date.

        Snakemake itself adds the jobs whose outputs are missing, and all that follow from either.
        """
        workflow = self._workflow
        if not workflow.is_main_process:
            return
        outputs = [str(file.apply_wildcards(wildcards)) for file in workflow.get_rule(rule).output]
        if workflow.executor_plugin:  # not for --summary, which prints the dates
            workflow.iocache.mtime.update(dict.fromkeys([str(recipe), *outputs], self._now))
        paths = list(map(Path, outputs))
        if any(map(Path.exists, paths)) and (why := why_stale(paths, recipe, self._digest_now)):
            if workflow.dryrun and outputs[0] not in workflow.dag.forcefiles:
                stale = {"event": "stale", "job": job_name(rule, wildcards), "why": why}
                logger.info(f"{stale['job']} is out of date: {why}.", extra=stale)
            workflow.dag.forcefiles.update(outputs)

    def _schedule(self, scheduler: Any) -> Any:
        """Run the jobs. Snakemake comes here once it holds the lock, if there is work to do."""
        workflow = scheduler.workflow
        idle = workflow.dryrun or workflow.touch
        if idle or workflow is not self._workflow or not workflow.is_main_process:
            return _SCHEDULE(scheduler)
        scheduler._schedule_reevalutation = partial(_wake_later, scheduler)
        scheduler.error_callback = _after(_spare_retries, scheduler.error_callback)
        # Slurm's plugin guesses an account with sacct, and hangs where there is none.
        if hasattr(scheduler._executor, "_fallback_account_arg") and not shutil.which("sacct"):
            scheduler._executor._fallback_account_arg = ""
        if (RESULTS / ".recipes").exists():  # version 0.1.0 named files of responses in these
            for folder in ("logs/analyse_participants", ".recipes"):
                shutil.rmtree(RESULTS / folder, ignore_errors=True)
        with _setting_aside() as aside, _quick_starts():
            if (outputs := _outputs(workflow.dag.jobs)).issuperset(map(Path, self._targets)):
                aside.move_leftovers(self._stages, outputs)
            aside.keep_designs(_outputs(workflow.dag.needrun_jobs()))
            # Snakemake deletes a job's outputs as it starts it, which may be hours from now.
            scheduler.run = _after(lambda new: aside.keep_users_files(_outputs(new)), scheduler.run)
            return _SCHEDULE(scheduler)


async def _clean(dag: Any, only_temp: bool = False, dryrun: bool = False) -> None:
    """What --delete-all-output does."""
    with _setting_aside() as aside:
        if not (only_temp or dryrun):
            aside.keep_designs(outputs := _outputs(dag.jobs))
            aside.keep_users_files(outputs)
        await _CLEAN(dag, only_temp=only_temp, dryrun=dryrun)


@contextmanager
def _quick_starts() -> Iterator[None]:
    """Start vuma's jobs on this machine from launchers, unless they need a Python of their own."""
    launchers = Launchers()

    def execute(script: Any, fname: str, edit: bool = False) -> None:
        special = script.conda_env or script.container_img or script.env_modules
        special = special or script.shadow_dir or script.bench_record or script.threads != 1
        recipe = script.input.get("recipe")
        if special or not (CAN_FORK and recipe) or runs_own_code(Path(recipe[0])):
            _EXECUTE(script, fname, edit)
            return
        environment = os.environ | dict.fromkeys(_THREADS, "1")
        if folder := script.resources.get("tmpdir"):
            environment |= dict.fromkeys(_TEMPORARY, folder)
        launchers.run(fname, environment)

    def store_params(job: Any, params: Any) -> None:
        """Snakemake would import pandas to look for data frames, even among no params."""
        if params:
            _STORE_PARAMS(job, params)
        else:
            job._params_store, job._params_types = params, {}

    PythonScript.execute_script, Snakemake._safely_store_params = execute, store_params
    try:
        yield
    finally:
        PythonScript.execute_script, Snakemake._safely_store_params = _EXECUTE, _STORE_PARAMS
        launchers.close()


@contextmanager
def _setting_aside() -> Iterator[Aside]:
    aside = Aside()
    try:
        yield aside
    finally:
        if message := aside.close():
            logger.warning(message)


def _wake_later(scheduler: Any, seconds: float) -> None:
    """Snakemake's own timer would keep a finished run waiting for up to a second."""
    timer = Timer(seconds, scheduler._open_jobs.release)
    timer.daemon = True
    timer.start()


def _spare_retries(failed: Any) -> None:
    """More memory and time do not mend a user's mistake."""
    for job in _members([failed]):
        if (mark := mistake_mark(Path(job.input.recipe[0]))).exists():
            mark.unlink()
            failed.attempt = failed.restart_times + 1


def _members(jobs: Iterable[Any]) -> Iterator[Any]:
    """Those of these jobs, and of the jobs in these groups, that are vuma's."""
    for job in jobs:
        yield from (j for j in (job if job.is_group() else [job]) if j.input.get("recipe"))


def _outputs(jobs: Iterable[Any]) -> set[Path]:
    return {Path(file) for job in _members(jobs) for file in job.output}


def _after(first: Callable[[Any], None], method: Callable[..., None]) -> Callable[..., None]:
    def both(subject: Any, **options: Any) -> None:
        first(subject)
        method(subject, **options)

    return both
