"""Records: what each result was made from, and what vuma wrote there.

A result is up to date if it holds what its job wrote, from today's recipe and from what its inputs
hold now. A record has digests and the names of results only, so it travels with results/.
"""

import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from vuma.pipeline.fingerprint import content_digest, files_in, write_whole

RESULTS = Path("results")


def digests(files: Iterable[Path]) -> dict[str, str]:
    return {file.as_posix(): content_digest(file) for file in files}


def write_record(output: Path, stage: Path, recipe: Path, inputs: dict[str, str]) -> None:
    """Record an output, a file or a folder, which still lies under `stage`."""
    files = {f.relative_to(stage).as_posix(): content_digest(f) for f in files_in(stage / output)}
    write_whole(_file(output), json.dumps({"recipe": recipe.stem, "from": inputs, "wrote": files}))


def why_stale(
    outputs: Iterable[Path], recipe: Path, digest_now: Callable[[str], str | None]
) -> str | None:
    """Why the job with these outputs must run, or None if a run would change nothing."""
    for output in outputs:
        if not (record := _read(output)):
            return f"there is no record of {output}"
        if record["recipe"] != recipe.stem:
            return "its settings, its code or one of your files changed"
        for file, then in (record["wrote"] | record["from"]).items():
            if (now := digest_now(file)) != then:
                return f"{file} {'changed' if now else 'is missing'}"
    return None


def is_recorded(output: Path) -> bool:
    return _file(output).exists()


def not_as_written(output: Path) -> list[Path]:
    """The files of an output that vuma is not known to have written as they are now."""
    wrote = _read(output).get("wrote", {})
    files = (file for file in files_in(output) if file.name != ".snakemake_timestamp")
    return [file for file in files if wrote.get(file.as_posix()) != content_digest(file)]


def _file(output: Path) -> Path:
    return RESULTS / ".records" / f"{output.relative_to(RESULTS)}.json"


def _read(output: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(_file(output).read_bytes()))
    except (FileNotFoundError, ValueError):  # a power cut can leave it empty
        return {}
