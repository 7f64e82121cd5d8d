"""Launchers: processes that import a job's libraries, and keep them for the jobs that follow.

Imports take longer than most jobs. A launcher only imports and forks, so each job still has a
process of its own, and leaves nothing behind for the next. A launcher serves one job at a time.
"""

import ast
import atexit
import gc
import os
import runpy
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import Connection, Pipe
from pathlib import Path
from threading import Lock

CAN_FORK = sys.platform == "linux"  # macOS's own libraries do not survive a fork


class Launchers:
    """As many launchers as there are jobs at once. Any thread may call `run`."""

    def __init__(self) -> None:
        self._idle: list[_Launcher] = []
        self._lock = Lock()

    def run(self, script: str, environment: Mapping[str, str]) -> None:
        """Do what `subprocess.run([python, script], env=environment, check=True)` does."""
        modules = _imports(Path(script))
        with self._lock:
            able = [each for each in self._idle if each.serves(environment)]
            if launcher := max(able, key=lambda each: len(each.modules & {*modules}), default=None):
                self._idle.remove(launcher)
        launcher = launcher or _Launcher(environment)
        if status := launcher.run(script, modules):
            launcher.close()  # its code may be what failed, and may have been mended since
            raise subprocess.CalledProcessError(status, f"{sys.executable} {script}")
        with self._lock:
            self._idle.append(launcher)

    def close(self) -> None:
        with self._lock:
            while self._idle:
                self._idle.pop().close()


class _Launcher:
    def __init__(self, environment: Mapping[str, str]) -> None:
        self.modules: set[str] = set()
        self._environment = environment
        self._pipe, theirs = Pipe()
        with theirs:
            # With -P, no file in the study's folder can stand in for a library.
            command = [sys.executable, "-P", "-m", __name__, str(theirs.fileno())]
            self._process = subprocess.Popen(command, env=environment, pass_fds=[theirs.fileno()])

    def serves(self, environment: Mapping[str, str]) -> bool:
        return environment == self._environment and self._process.poll() is None

    def run(self, script: str, modules: list[str]) -> int:
        """The job's exit status."""
        self.modules.update(modules)
        try:
            self._pipe.send((script, modules))
            return int(self._pipe.recv())
        except (EOFError, ConnectionError):
            return self._process.wait() or 1

    def close(self) -> None:
        self._pipe.close()
        self._process.wait()


def _imports(script: Path) -> list[str]:
    body = ast.parse(script.read_bytes()).body
    return [node.module for node in body if isinstance(node, ast.ImportFrom) and node.module]


def _next_job(pipe: Connection) -> str:
    """Serve until Snakemake has gone. Only a forked process returns, with the script to run."""
    gc.disable()  # imports leave no garbage worth the search
    with suppress(EOFError, ConnectionError, KeyboardInterrupt):
        while True:
            script, modules = pipe.recv()
            with suppress(Exception):  # the job will meet it again, and report it
                for module in modules:
                    import_module(module)
            gc.freeze()
            if not (job := os.fork()):
                pipe.close()
                gc.enable()
                return str(script)
            pipe.send(os.waitstatus_to_exitcode(os.waitpid(job, 0)[1]))
    with suppress(ChildProcessError, KeyboardInterrupt):
        os.wait()  # for an interrupted job to tidy up
    os._exit(0)  # there is nothing to save, and unloading the libraries takes time


if __name__ == "__main__":
    sys.argv = [_next_job(Connection(int(sys.argv[1])))]
    runpy.run_path(sys.argv[0], run_name="__main__")
    # Unloading the libraries would take longer than many jobs, which have closed their files.
    atexit._run_exitfuncs()
    sys.stdout.flush()
    os._exit(0)
