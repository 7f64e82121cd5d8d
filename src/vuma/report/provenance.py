"""The config and the versions, as a report may show them. The Snakefile imports this module."""

import platform
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any

from vuma.norms.names import norm_name, own_function

_HIDDEN = "(not shown)"
_PACKAGES = ("vuma", "snakemake", "numpy", "scipy", "pandas", "matplotlib", "seaborn")


def versions() -> dict[str, str]:
    return {"Python": platform.python_version(), **{name: version(name) for name in _PACKAGES}}


def shareable(config: Mapping[str, Any]) -> dict[str, Any]:
    """The config without a folder outside the study, and without what may name a participant.

    That is the name of a file of responses, and the values by which `where` keeps rows.
    """
    shown: dict[str, Any] = _without_folders(config)
    for study in shown.get("participants", {}).values():
        study["file"] = _HIDDEN
        if "where" in study:
            study["where"] = dict.fromkeys(study["where"], _HIDDEN)
    return shown


def _without_folders(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _without_folders(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_without_folders(item) for item in value]
    if isinstance(value, str) and (own := own_function(value)):
        return f"{_without_folders(own.file)}:{norm_name(value)}"
    if isinstance(value, Path):
        outside = value.is_absolute() or ".." in value.parts
        return f".../{value.name}" if outside else value.as_posix()
    return value
