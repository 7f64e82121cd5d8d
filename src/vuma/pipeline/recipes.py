"""Recipes: the one mechanism that keeps results from going stale.

A recipe is a file that holds a job's settings, with digests of its code and of the user's files.
It is named after its own digest and is an input of the job. Until the job has made its outputs
from it, it is dated after them, so Snakemake reruns the job even without its `.snakemake/` folder.
The job reads its settings from the recipe, so it can depend on nothing that is not in there.
"""

import json
import os
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from vuma.norms.names import own_function
from vuma.pipeline.fingerprint import RECIPES, code_digest, content_digest, digest, write_whole

_content_digest = cache(content_digest)


def recipe_inputs(script: Path, wildcards: dict[str, str], settings: dict[str, Any]) -> list[str]:
    """The recipe of one job, written if it is new, and the results that its settings name."""
    paths = dict.fromkeys(_paths(settings))
    built = {path for path in paths if path.parts[:1] == ("results",)}
    recipe = {
        "settings": settings,
        "files": {str(path): _content_digest(path) for path in paths if path not in built},
        "code": code_digest(script),
    }
    text = json.dumps(recipe, default=_path_as_json, indent=1)
    job = digest(repr(sorted(wildcards.items())).encode())
    path = RECIPES / script.stem / job / f"{digest(text.encode())}.json"
    if not path.exists():
        write_whole(path, text)
    if not path.with_suffix(".made").exists():
        _date_after_the_outputs(path)
    return [str(path), *sorted(map(str, built))]


def read_recipe(path: Path) -> dict[str, Any]:
    recipe: dict[str, Any] = json.loads(path.read_bytes(), object_hook=_json_as_path)
    return recipe


def mark_made(path: Path) -> None:
    """Record that the job's outputs follow this recipe, and no other."""
    for other in path.parent.iterdir():
        if other != path:
            other.unlink(missing_ok=True)
    path.with_suffix(".made").touch()


def _date_after_the_outputs(path: Path) -> None:
    path.touch()
    for made in path.parent.glob("*.made"):
        # Results can be dated in the future, as after unzipping in another time zone.
        if (dated := made.stat().st_mtime) > path.stat().st_mtime:
            os.utime(path, (dated + 600, dated + 600))


def _paths(value: Any) -> Iterator[Path]:
    """Every path in the settings, with the file of each of the user's own norms."""
    if isinstance(value, Path):
        yield value
    elif isinstance(value, str) and (own := own_function(value)) and own[0].is_file():
        yield own[0]
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _paths(item)


def _path_as_json(value: object) -> dict[str, str]:
    if not isinstance(value, Path):
        raise TypeError(f"A setting is plain JSON or a Path, not {value!r}.")
    return {"$path": str(value)}


def _json_as_path(mapping: dict[str, Any]) -> Any:
    return Path(mapping["$path"]) if list(mapping) == ["$path"] else mapping
