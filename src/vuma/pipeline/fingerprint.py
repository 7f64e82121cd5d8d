"""Digests of everything besides its settings that a job's results depend on."""

import ast
import hashlib
import json
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from itertools import filterfalse
from pathlib import Path
from typing import Any

import vuma
from vuma.pipeline.home import PACKAGE

# What may be lost without harm, and is not passed on with results/.
SCRATCH = Path(".snakemake/vuma")

LIBRARIES = {"jinja2", "matplotlib", "numpy", "pandas", "python_calamine", "scipy", "seaborn"}

_LARGE = 1 << 20  # bytes, from which a file is not read again at every start
_PARSER = Path(__file__).read_bytes() + sys.version.encode()


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:24]


def content_digest(path: Path) -> str:
    """A digest of a file, or of the files under a folder. Modification times play no part."""
    if path.is_dir():
        listing = [(str(f.relative_to(path)), content_digest(f)) for f in files_in(path)]
        return digest(repr(listing).encode())
    if (status := path.stat()).st_size < _LARGE or os.name != "posix":
        return _read_digest(path)
    # The system sets ctime at every write, and no copy or `touch` can set it back.
    state = (path, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    return str(_remembered(repr(state).encode(), lambda: _read_digest(path)))


def files_in(path: Path) -> list[Path]:
    """The files under a folder, or the file itself, if there is one."""
    return sorted(filter(Path.is_file, path.rglob("*") if path.is_dir() else [path]))


@cache
def code_digest(script: Path) -> str:
    """A digest of a script, the vuma modules that it reaches, and the libraries that they use.

    It hashes syntax trees without their docstrings, so only what can run plays a part.
    """
    return _digest_of(_reached(script, ()))


@cache
def own_code(file: Path) -> tuple[list[Path], str]:
    """A user's Python file with the helpers that it imports, and a digest of the rest of its code.

    The rest is the modules of vuma and the libraries that any of them imports.
    """
    reached = _reached(file.resolve(), (file.resolve().parent, Path.cwd()))
    own = {module for module in reached if not module.is_relative_to(PACKAGE)}
    helpers = sorted(Path(os.path.relpath(module)) for module in own - {file.resolve()})
    libraries = sorted({_library(name) for module in own for name in _libraries(module)})
    return [file, *helpers], digest(f"{_digest_of(reached - own)} {libraries}".encode())


def write_whole(path: Path, text: str) -> None:
    """Write a small file that appears complete or not at all, even with several writers."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f"{os.urandom(8).hex()}.partial")
    partial.write_text(text, encoding="utf-8")
    partial.replace(path)


def _read_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:24]


def _remembered(key: bytes, compute: Callable[[], object]) -> Any:
    """The value that an earlier process computed for this key, or else a new one."""
    file = SCRATCH / "remembered" / digest(key)
    with suppress(FileNotFoundError, ValueError):
        return json.loads(file.read_bytes())
    write_whole(file, json.dumps(value := compute()))
    return value


def _digest_of(modules: set[Path]) -> str:
    parts = set()
    for file in modules:
        libraries = _libraries(file)
        parts |= {f"{file.parent.name}/{file.name} {_outline(file)[0]}", *map(_library, libraries)}
        if "jinja2" in libraries and (file.parent / "templates").is_dir():
            parts.add(content_digest(file.parent / "templates"))
    return digest(repr(sorted(parts)).encode())


def _reached(start: Path, folders: tuple[Path, ...]) -> set[Path]:
    """`start`, and every module of vuma or in these folders that running it can import."""
    seen, waiting = {start}, [start]
    while waiting:
        file = waiting.pop()
        new = _imported(file, () if file.is_relative_to(PACKAGE) else folders) - seen
        waiting += new
        seen |= new
    return seen


@cache
def _imported(file: Path, folders: tuple[Path, ...]) -> set[Path]:
    modules: set[Path] = set()
    for level, name in _outline(file)[1]:
        if level:
            packages = file.parents[:level]
            modules.update(filter(Path.is_file, (folder / "__init__.py" for folder in packages)))
            modules.update(_modules(packages[-1], name))
        else:
            for folder in [PACKAGE.parent] if name.partition(".")[0] == "vuma" else folders:
                modules.update(_modules(folder, name))
    return modules


def _modules(folder: Path, name: str) -> list[Path]:
    """The files that importing `name` from `folder` runs: each package on the way, then its own."""
    first, _, rest = name.partition(".")
    files, package = _look_up(folder, first)
    if package == PACKAGE:
        rest = vuma._HOMES.get(rest, rest)  # an export, loaded on first use
    return files + (_modules(package, rest) if package and rest else [])


@cache
def _look_up(folder: Path, name: str) -> tuple[list[Path], Path | None]:
    """The module of this name in `folder`, if there is one, and likewise the package."""
    path = folder / name
    files = filter(Path.is_file, (path / "__init__.py", folder / f"{name}.py"))
    return list(files), path if path.is_dir() else None


@cache
def _outline(file: Path) -> Any:
    source = file.read_bytes()
    return _remembered(_PARSER + source, lambda: _parse(source))  # parsing would slow every start


def _parse(source: bytes) -> tuple[str, list[tuple[int, str]]]:
    """The digest of the code that can run, and each import's leading dots and full name."""
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):  # the job that runs the file will report it
        return digest(source), []
    imports: list[tuple[int, str]] = []
    for node in _runnable(tree):
        if isinstance(node, ast.Import):
            imports += [(0, alias.name) for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            prefix = f"{node.module}." if node.module else ""
            imports += [(node.level, prefix + alias.name) for alias in node.names]
    return digest(repr(_flat(tree)).encode()), imports


def _runnable(block: ast.AST) -> Iterator[ast.AST]:
    """Each statement, once docstrings and what only a type checker reads are taken out of it."""
    if isinstance(block, ast.If) and _name(block.test) == "TYPE_CHECKING":
        block.body = []
    yield block
    for field in ("body", "orelse", "finalbody", "handlers", "cases"):
        if inner := getattr(block, field, None):
            inner[:] = filterfalse(_is_docstring, inner)
            for each in inner:
                yield from _runnable(each)


def _flat(tree: ast.AST) -> list[Any]:
    """The tree, level by level, without line numbers. `ast.dump` would slow every first run."""
    items: list[Any] = [tree]
    for place, item in enumerate(items):
        if isinstance(item, ast.AST):
            items[place] = (type(item).__name__,)
            for field in item._fields:
                items.append(getattr(item, field))
        elif type(item) is list:
            items[place] = [len(item)]
            items += item
    return items


def _is_docstring(node: object) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _name(node: ast.expr) -> str:
    return (
        ast.unparse(node).removeprefix("typing.") if type(node) in (ast.Name, ast.Attribute) else ""
    )


@cache
def _libraries(file: Path) -> set[str]:
    return {name.partition(".")[0] for level, name in _outline(file)[1] if not level} & LIBRARIES


@cache
def _library(name: str) -> str:
    return f"{name} {version(name)}"
