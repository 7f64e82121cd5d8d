"""Recipes: everything that a job's results depend on, besides other results.

A recipe is a file that holds a job's settings, with digests of its code and of the user's files.
It is named after its own digest and is an input of the job. The job reads its settings from the
recipe, so it can depend on nothing that is not in there. Settings name files of responses, which
may be named after people, so recipes are kept out of results/.
"""

import json
from collections.abc import Collection, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from vuma.norms.names import own_function
from vuma.pipeline.fingerprint import (
    SCRATCH,
    code_digest,
    content_digest,
    digest,
    files_in,
    own_code,
    write_whole,
)

_content_digest = cache(content_digest)


def write_recipe(
    script: Path,
    wildcards: dict[str, str],
    settings: dict[str, Any],
    norm_files: Mapping[str, list[Path]],
    private: Collection[Path],
) -> tuple[Path, list[Path]]:
    """The recipe of one job, and the results that its settings name.

    `norm_files` has the data files of the user's own norms, by the name of the function.
    `private` has the files whose names and contents must stay out of a job's log.
    """
    leaves = list(_leaves(settings))
    paths = [leaf for leaf in leaves if isinstance(leaf, Path)]
    code = {"script": code_digest(script)}
    for leaf in leaves:
        if isinstance(leaf, str) and (own := own_function(leaf)) and own[0].is_file():
            modules, code[leaf] = own_code(own[0])
            paths += [*modules, *norm_files.get(own[1], ())]
    built = {path for path in paths if path.parts[:1] == ("results",)}
    recipe = {
        "settings": settings,
        "files": {str(path): _content_digest(path) for path in paths if path not in built},
        "code": code,
        "private": any(path in private for path in paths),
    }
    text = json.dumps(recipe, default=_path_as_json, indent=1)
    job = digest(repr(sorted(wildcards.items())).encode())
    path = SCRATCH / "recipes" / script.stem / job / f"{digest(text.encode())}.json"
    if not path.exists() or path.read_text(encoding="utf-8") != text:
        write_whole(path, text)
    return path, sorted(built)


def read_recipe(path: Path) -> dict[str, Any]:
    recipe: dict[str, Any] = json.loads(path.read_bytes(), object_hook=_json_as_path)
    return recipe


def runs_own_code(recipe: Path) -> bool:
    """Whether the job calls a user's own norm."""
    return len(read_recipe(recipe)["code"]) > 1


def mistake_mark(recipe: Path) -> Path:
    """The file by which a job tells Snakemake's main process of a user's mistake."""
    return recipe.with_suffix(".mistake")


def drop_other_recipes(recipe: Path) -> None:
    """Delete the recipes that this job had before."""
    for other in files_in(recipe.parent):
        if other != recipe:
            other.unlink(missing_ok=True)


def _leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _leaves(item)
    else:
        yield value


def _path_as_json(value: object) -> dict[str, str]:
    if not isinstance(value, Path):
        raise TypeError(f"A setting is plain JSON or a Path, not {value!r}.")
    return {"$path": str(value)}


def _json_as_path(mapping: dict[str, Any]) -> Any:
    return Path(mapping["$path"]) if list(mapping) == ["$path"] else mapping
