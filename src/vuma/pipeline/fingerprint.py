"""Digests of everything besides its settings that a job's results depend on."""

import ast
import hashlib
import json
import os
from functools import cache
from importlib.metadata import version
from pathlib import Path

from vuma.pipeline.home import PACKAGE

RECIPES = Path("results/.recipes")

LIBRARIES = {"jinja2", "matplotlib", "numpy", "pandas", "python_calamine", "scipy", "seaborn"}


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:24]


def content_digest(path: Path) -> str:
    """A digest of a file, or of the files under a folder. Modification times play no part."""
    if path.is_dir():
        files = sorted(file for file in path.rglob("*") if file.is_file())
        return digest(repr([(str(f.relative_to(path)), content_digest(f)) for f in files]).encode())
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:24]


@cache
def code_digest(script: Path) -> str:
    """A digest of a script, the vuma modules that it reaches, and the libraries that they use.

    It hashes syntax trees, so comments and layout play no part.
    """
    parts, seen, waiting = set(), {script}, [script]
    while waiting:
        syntax, modules, libraries = _outline(file := waiting.pop())
        parts |= {f"{file.name} {syntax}", *map(_library, libraries)}
        if "jinja2" in libraries and (file.parent / "templates").is_dir():
            parts.add(content_digest(file.parent / "templates"))
        waiting += modules - seen
        seen |= modules
    return digest(repr(sorted(parts)).encode())


def write_whole(path: Path, text: str) -> None:
    """Write a small file that appears complete or not at all, even with several writers."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f"{path.name}.{os.urandom(8).hex()}.partial")
    partial.write_text(text, encoding="utf-8")
    partial.replace(path)


@cache
def _outline(file: Path) -> tuple[str, set[Path], set[str]]:
    """The digest of a file's syntax tree, and the vuma modules and libraries that it imports."""
    source = file.read_bytes()
    parsed = RECIPES / "syntax" / digest(source)  # parsing every module would slow every start
    if not parsed.exists():
        tree = ast.parse(source, file)
        write_whole(parsed, json.dumps([digest(ast.dump(tree).encode()), _imports(tree)]))
    syntax, imports = json.loads(parsed.read_bytes())
    modules = {module for name in imports if (module := _module(name))}
    return syntax, modules, {name.partition(".")[0] for name in imports} & LIBRARIES


def _imports(tree: ast.Module) -> list[str]:
    """The full name of everything that is imported."""
    names = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module:
            names += [f"{node.module}.{alias.name}" for alias in node.names]
    return names


@cache
def _module(name: str) -> Path | None:
    """The file of the vuma module that is, or that defines, this name."""
    package, *parts = name.split(".")
    if package != "vuma":
        return None
    path = PACKAGE.joinpath(*parts)
    files = (path.with_suffix(".py"), path / "__init__.py")
    return next(filter(Path.is_file, files), None) or _module(name.rpartition(".")[0])


@cache
def _library(name: str) -> str:
    return f"{name} {version(name)}"
