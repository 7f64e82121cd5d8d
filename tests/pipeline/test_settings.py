"""What a rule puts into its recipe has the type that its script states."""

import ast
from pathlib import Path
from types import UnionType
from typing import Any, get_args, get_origin, get_type_hints, is_typeddict

import pytest
import yaml

from vuma.pipeline.fingerprint import SCRATCH
from vuma.pipeline.home import HOME
from vuma.pipeline.job import FigureSettings
from vuma.pipeline.recipes import read_recipe


def stated_type(script):
    """The argument of `run_job`, from running all that comes before the job."""
    *before, job = ast.parse(script.read_bytes()).body
    names = {}
    exec(compile(ast.Module(before, []), script, "exec"), names)
    return eval(ast.unparse(job.items[0].context_expr.args[0]), names)


def fits(value, kind):
    origin, parts = get_origin(kind), get_args(kind)
    if is_typeddict(kind):
        kinds = get_type_hints(kind)
        return set(value) == set(kinds) and all(fits(value[key], kinds[key]) for key in kinds)
    if origin is UnionType:
        return any(fits(value, part) for part in parts)
    if origin:
        items = value.values() if isinstance(value, dict) else value
        return isinstance(value, origin) and all(fits(item, parts[-1]) for item in items)
    return kind is Any or isinstance(value, int | float if kind is float else kind)


def test_every_recipe_has_the_type_that_its_script_states(study):
    config = yaml.safe_load((study.path / "config.yaml").read_bytes())
    config["environments"]["streamed"] = {"trials": 10, "keep_up_to": 1}
    study.config(config)
    study.run("--dry-run")
    for script in (HOME / "scripts").glob("*.py"):
        kind = stated_type(script)
        recipes = list((study.path / SCRATCH / "recipes" / script.stem).rglob("*.json"))
        assert recipes, script.stem
        for recipe in recipes:
            assert fits(read_recipe(recipe)["settings"], kind), script.stem


@pytest.mark.parametrize(
    ("value", "kind"),
    [
        ({"dpi": 200}, FigureSettings),
        ({"dpi": "200", "font_size": 9}, FigureSettings),
        ({"a": ["file.csv"]}, dict[str, list[Path]]),
        (1.5, int | None),
    ],
)
def test_the_check_can_fail(value, kind):
    assert not fits(value, kind)
