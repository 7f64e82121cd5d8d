"""Study folders, and the default run."""

import fcntl
import os

import pytest
from folders import Study
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def study(tmp_path):
    """A study folder with the example inputs, whose path has a space in it."""
    return Study.start(tmp_path / "my study")


@pytest.fixture(scope="session")
def default_run(tmp_path_factory):
    """The full default run, built once for all test processes. Tests only read it."""
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    with (shared / "default run.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        study = Study.start(shared / "default run")
        study.run()
    return study
