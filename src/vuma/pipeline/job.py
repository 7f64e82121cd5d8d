"""What every script runs inside: settings in, a log, and outputs that are whole or absent."""

import gc
import logging
import os
import re
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from typing import Any, Generic, Protocol, TypedDict, TypeVar

from vuma.errors import InputError
from vuma.pipeline.fingerprint import code_digest, content_digest, files_in
from vuma.pipeline.recipes import drop_other_recipes, mistake_mark, read_recipe
from vuma.pipeline.records import digests, write_record

PARTIAL = Path("results/.partial")

_NOT_FOR_FIGURES = ("scipy.cluster", "scipy.stats")
_WITHHELD = "The message may name a participant, so it is in the job's printed output, not here."

log = logging.getLogger(__name__)


Settings = TypeVar("Settings")


class FigureSettings(TypedDict):
    dpi: int
    font_size: float


class Drawing(TypedDict):
    """What the settings of the jobs that draw have in common."""

    figures: FigureSettings


class NamedFiles(Protocol):
    def __getattr__(self, name: str) -> Path: ...


@dataclass(frozen=True)
class Job(Generic[Settings]):
    """A job's settings and named files. `output` and `results` point into a staging folder."""

    settings: Settings
    wildcards: Any
    input: NamedFiles
    output: NamedFiles
    results: Path


@contextmanager
def run_job(settings: type[Settings]) -> Iterator[Job[Settings]]:
    """Run the body as a job. Its outputs move into results/ only after it has succeeded.

    `settings` is the type of what the rule puts into the recipe. A test holds the rules to it.
    """
    snakemake = sys.modules["__main__"].snakemake  # Snakemake puts it into every script
    started = time.perf_counter()
    # A short job would spend a quarter of its time searching its libraries for garbage.
    gc.freeze()
    gc.set_threshold(20_000)
    recipe_file = Path(snakemake.input.recipe[0])
    recipe = read_recipe(recipe_file)
    if "figures" in recipe["settings"]:
        # Most of seaborn's import is these, which it can do without and no figure needs.
        sys.modules.update(dict.fromkeys(_NOT_FOR_FIGURES))  # type: ignore[arg-type]
    with _reporting(snakemake.rule, Path(snakemake.log[0]), recipe_file, recipe["private"]):
        log.info("Settings: %s", recipe_file)
        sources = list(map(Path, snakemake.input))
        for source in sources:
            # Snakemake refuses outputs that are older than an input, as after unzipping in
            # another time zone.
            if source.stat().st_mtime > time.time():
                source.touch()
        made_from = digests(source for source in sources if source != recipe_file)
        with _staging(f"{snakemake.rule}.{recipe_file.parent.name}.") as stage:
            for output in snakemake.output:
                (stage / output).parent.mkdir(parents=True, exist_ok=True)
            inputs = _named(snakemake.input, Path)
            outputs = _named(snakemake.output, stage.joinpath)
            yield Job(recipe["settings"], snakemake.wildcards, inputs, outputs, stage / "results")
            _check_unchanged(recipe, Path(snakemake.scriptdir, f"{snakemake.rule}.py"))
            for output in snakemake.output:
                _flush(stage / output)
                write_record(Path(output), stage, recipe_file, made_from)
            for output in snakemake.output:
                (stage / output).replace(output)
        drop_other_recipes(recipe_file)
        log.info("Done in %.1f s.", time.perf_counter() - started)
    gc.freeze()  # or Python searches once more as it exits


def warnings_in(log_file: Path) -> list[str]:
    """The first line of each distinct warning in a job's log."""
    text = log_file.read_text("utf-8", "replace") if log_file.exists() else ""
    return list(dict.fromkeys(re.findall(r"^\S+ \S+ WARNING (.*)", text, re.MULTILINE)))


@contextmanager
def _reporting(rule: str, log_file: Path, recipe_file: Path, private: bool) -> Iterator[None]:
    """Log to the file. A user's mistake or a full disk ends the job without a traceback."""
    try:
        logging.raiseExceptions = False  # a log on a full disk must not bury the message
        style = "%(asctime)s %(levelname)s %(message)s"
        logging.basicConfig(filename=log_file, filemode="w", encoding="utf-8", format=style)
        logging.getLogger("vuma").setLevel(logging.INFO)
        logging.captureWarnings(True)
        yield
    except (InputError, OSError) as error:
        log.error("%s", _WITHHELD if private else error)
        message = f"{rule} failed: {error}"
        if isinstance(error, InputError) and not isinstance(error.__cause__, MemoryError):
            mistake_mark(recipe_file).write_text(message, encoding="utf-8")
        sys.exit(message)
    except KeyboardInterrupt:
        log.error("Interrupted.")
        sys.exit(f"{rule} was interrupted.")
    except Exception:
        log.error("This is a fault in vuma. %s", _WITHHELD if private else "", exc_info=not private)
        raise


@contextmanager
def _staging(prefix: str) -> Iterator[Path]:
    PARTIAL.mkdir(parents=True, exist_ok=True)
    for left_by_a_crash in PARTIAL.glob(f"{prefix}*"):
        shutil.rmtree(left_by_a_crash, ignore_errors=True)
    with TemporaryDirectory(prefix=prefix, dir=PARTIAL) as folder:
        yield Path(folder)


def _named(files: Any, place: Callable[[str], Path]) -> Any:
    return SimpleNamespace(
        **{
            name: place(value) if isinstance(value, str) else list(map(place, value))
            for name, value in files.items()
        }
    )


def _check_unchanged(recipe: dict[str, Any], script: Path) -> None:
    """Refuse results that were not made from what the recipe says."""
    changed = [file for file, old in recipe["files"].items() if content_digest(Path(file)) != old]
    if changed or code_digest(script) != recipe["code"]["script"]:
        what = changed[0] if changed else "vuma's code"
        raise InputError(f"{what} changed during the run. Run snakemake again.")


def _flush(output: Path) -> None:
    """Put the bytes on disk, so that a power cut cannot leave a short file under its final name."""
    for file in files_in(output):
        with file.open("r+b") as stream:
            os.fsync(stream.fileno())
