"""Digests of everything besides its settings that a job's results depend on."""

import ast
import hashlib
import json
import os
import sys
from functools import cache
from importlib.metadata import version
from pathlib import Path

import vuma
from vuma.pipeline.home import PACKAGE

RECIPES = Path("results/.recipes")

LIBRARIES = {"jinja2", "matplotlib", "numpy", "pandas", "python_calamine", "scipy", "seaborn"}

_PARSER = Path(__file__).read_bytes() + sys.version.encode()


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

    It hashes syntax trees without their docstrings, so only what can run plays a part.
    """
    parts, seen, waiting = set(), {script}, [script]
    while waiting:
        syntax, modules, libraries = _outline(file := waiting.pop())
        parts |= {f"{file.parent.name}/{file.name} {syntax}", *map(_library, libraries)}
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
    """The digest of a file's code, and the vuma modules and libraries that it imports."""
    source = file.read_bytes()
    parsed = RECIPES / "syntax" / digest(_PARSER + source)  # parsing would slow every start
    if not parsed.exists():
        write_whole(parsed, json.dumps(_parse(source)))
    syntax, imports = json.loads(parsed.read_bytes())
    modules: set[Path] = set()
    for level, name in imports:
        if level or name.partition(".")[0] == "vuma":
            modules.update(_modules(file.parents[level - 1] if level else PACKAGE.parent, name))
            modules.update(filter(Path.is_file, (p / "__init__.py" for p in file.parents[:level])))
    return syntax, modules, {name.partition(".")[0] for _, name in imports} & LIBRARIES


def _parse(source: bytes) -> tuple[str, list[tuple[int, str]]]:
    """The digest of the code that can run, and each import's leading dots and full name."""
    tree = _Runnable().visit(ast.parse(source))
    imports = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            imports += [(0, alias.name) for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            prefix = f"{node.module}." if node.module else ""
            imports += [(node.level, prefix + alias.name) for alias in node.names]
    return digest(ast.dump(tree).encode()), imports


class _Runnable(ast.NodeTransformer):
    """Drops docstrings, and what only a type checker reads."""

    def visit_Expr(self, node: ast.Expr) -> ast.Expr | None:
        return None if isinstance(node.value, ast.Constant) else node

    def visit_If(self, node: ast.If) -> ast.AST:
        if ast.unparse(node.test) in ("TYPE_CHECKING", "typing.TYPE_CHECKING"):
            node.body = []
        return self.generic_visit(node)


@cache
def _modules(folder: Path, name: str) -> list[Path]:
    """The files that importing `name` from `folder` runs: each package on the way, then its own."""
    first, _, rest = name.partition(".")
    path = folder / first
    if path == PACKAGE and (home := vuma._HOMES.get(rest)):  # an export, loaded on first use
        rest = home
    files = (path / "__init__.py", folder / f"{first}.py")
    inside = _modules(path, rest) if rest and path.is_dir() else []
    return [*filter(Path.is_file, files), *inside]


@cache
def _library(name: str) -> str:
    return f"{name} {version(name)}"
