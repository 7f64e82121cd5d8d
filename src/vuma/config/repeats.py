"""Keys that a config file gives twice, of which YAML would silently keep the last."""

from pathlib import Path

import yaml

from vuma.errors import InputError


def refuse_repeated_keys(file: Path) -> None:
    if file.suffix.lower() != ".json":
        _check(yaml.compose(file.read_bytes(), yaml.SafeLoader), file)


def _check(node: yaml.Node | None, file: Path) -> None:
    lines: dict[str, int] = {}
    for item in node.value if isinstance(node, yaml.SequenceNode) else ():
        _check(item, file)
    for key, value in node.value if isinstance(node, yaml.MappingNode) else ():
        line = key.start_mark.line + 1
        if (name := str(key.value)) in lines:
            raise InputError(
                f"{file} has the key {name} twice, in lines {lines[name]} and {line}. "
                "Join the two, or rename one."
            )
        lines[name] = line
        _check(value, file)
