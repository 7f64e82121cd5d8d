import os
import re
import shutil
from pathlib import Path

import pytest

from vuma.pipeline import fingerprint, recipes
from vuma.pipeline.home import HOME, PACKAGE
from vuma.pipeline.recipes import read_recipe, write_recipe

RULES = "".join(file.read_text() for file in (HOME / "workflow" / "rules").glob("*.smk"))


def forget():
    for cached in [*vars(fingerprint).values(), recipes._content_digest]:
        if hasattr(cached, "cache_clear"):
            cached.cache_clear()


def recipe_of(settings, norm_files=None):
    forget()
    return write_recipe(HOME / "scripts" / "score_model.py", {}, settings, norm_files or {}, ())


@pytest.fixture(autouse=True)
def in_a_study_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def digests(tmp_path, monkeypatch):
    """Gives each script's code digest, on a copy of the package in ./vuma."""

    def compute():
        forget()
        return {s.stem: fingerprint.code_digest(s) for s in (HOME / "scripts").glob("*.py")}

    monkeypatch.setattr(fingerprint, "PACKAGE", shutil.copytree(PACKAGE, tmp_path / "vuma"))
    yield compute
    forget()


def test_every_rule_has_its_own_recipe_script_log_and_resources():
    rules = re.findall(r"^ *rule (\w+):\n((?: {4}.*\n)+)", RULES, re.M)
    assert {name for name, _ in rules} == {
        script.stem for script in (HOME / "scripts").glob("*.py")
    }
    for name, body in rules:
        assert re.search(rf'recipe=recipe\(\s*"{name}"', body), name
        for part in (f"scripts/{name}.py", "log:", "mem_mb=memory(", "runtime=minutes("):
            assert part in body, name
        assert "params:" not in body, name
        # A failure deletes the outputs of a whole group.
        assert "group:" not in body or "{BLOCKS}" in body, name


def test_no_script_reads_past_its_recipe():
    for script in (HOME / "scripts").glob("*.py"):
        assert "snakemake." not in script.read_text(), script


def test_code_changes_reach_their_users_and_comments_reach_nobody(digests):
    before, module = digests(), Path("vuma/studies/environments/tally.py")
    module.write_text(f"# A remark.\n\n{module.read_text()}")
    assert digests() == before
    module.write_text(f"{module.read_text()}\nCHANGED = True\n")
    changed = {script for script, digest in digests().items() if digest != before[script]}
    assert changed == {"tally_environments", "stream_environments", "summarise_environments"}


def append(file, text):
    with Path(file).open("a") as stream:
        stream.write(f"\n{text}\n")


def test_docstrings_reach_nobody(digests):
    module = Path("vuma/errors.py")
    module.write_text("class InputError(ValueError):\n    def f(self):\n        return 'text'")
    before = digests()
    module.write_text(
        '"""New."""\nclass InputError(ValueError):\n    """New."""\n'
        '    def f(self):\n        """New."""\n        return "text"'
    )
    assert digests() == before
    module.write_text(module.read_text().replace("text", "other"))
    assert digests()["score_model"] != before["score_model"]


@pytest.mark.parametrize(
    ("statement", "module"),
    [
        ("from . import extra", "studies/environments/extra.py"),
        ("from .extra import X", "studies/environments/extra.py"),
        ("from ..extra import *", "studies/extra.py"),
        ("def late():\n    from ... import extra", "extra.py"),
        ("try: pass\nexcept OSError: from ... import extra", "extra.py"),
        ("try: pass\nfinally: from ... import extra", "extra.py"),
        ("match 1:\n    case 1: from ... import extra", "extra.py"),
        ("if TYPE_CHECKING: pass\nelse: from ... import extra", "extra.py"),
        ("import vuma.studies.extra as extra", "studies/extra.py"),
        ("from vuma import read_model", "files/models.py"),
        ("", "studies/environments/__init__.py"),
        ("", "studies/__init__.py"),
        ("", "__init__.py"),
    ],
)
def test_every_way_to_run_a_module_counts(digests, statement, module):
    append("vuma/studies/environments/tally.py", statement)
    append(f"vuma/{module}", "X = 1")
    before = digests()
    append(f"vuma/{module}", "X = 2")
    assert digests()["tally_environments"] != before["tally_environments"]


def test_games_do_not_depend_on_how_models_are_read(digests):
    before, module = digests(), Path("vuma/files/models.py")
    module.write_text(f"{module.read_text()}\nCHANGED = True\n")
    changed = {script for script, digest in digests().items() if digest != before[script]}
    assert changed & {"score_model", "play_games"} == {"score_model"}


def test_a_template_is_code(digests):
    before = digests()
    for template in Path("vuma").glob("**/templates/*"):
        template.write_text("changed")
    changed = {script for script, digest in digests().items() if digest != before[script]}
    assert {"write_report", "write_materials"} <= changed


def test_settings_come_back_as_they_went_in():
    Path("mine.csv").write_text("a")
    settings = {"file": Path("mine.csv"), "parts": [Path("results/a.npy")], "x": 0.1 + 0.2}
    recipe, built = recipe_of(settings)
    assert built == [Path("results/a.npy")]
    assert read_recipe(recipe)["settings"] == settings


def test_a_norms_helpers_and_data_count_and_its_neighbours_do_not():
    Path("own/tools").mkdir(parents=True)
    used = {
        "own/norm.py": "import first\ndef f(p, l):\n    from . import second",
        "own/first.py": "from tools.third import x",
        "own/second.py": "this is no Python",
        "own/tools/__init__.py": "",
        "own/tools/third.py": "import first",
        "weights.csv": "",
    }
    for file, text in (used | {"own/other.py": ""}).items():
        Path(file).write_text(text)

    def changes(file):
        given = {"norms": ["own/norm.py:f"]}, {"f": [Path("weights.csv")]}
        before = recipe_of(*given)
        append(file, "x = 1")
        return recipe_of(*given) != before

    assert list(filter(changes, [*used, "own/other.py"])) == list(used)


def test_a_large_file_is_read_again_after_an_edit_that_hides_its_date():
    file = Path("large.npy")
    file.write_bytes(bytes(2_000_000))
    before, status = fingerprint.content_digest(file), file.stat()
    while file.stat().st_ctime_ns == status.st_ctime_ns:  # the clock has steps
        with file.open("r+b") as stream:
            stream.write(b"1")
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert fingerprint.content_digest(file) != before
