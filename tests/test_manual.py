"""Every Python snippet in the manual runs, and every docstring's example gives what it shows."""

import doctest
import inspect
import re
import shutil
from pathlib import Path

import pytest

import vuma
from vuma.cli.init import init_study
from vuma.norms.names import CATALOGUE

ROOT = Path(__file__).parents[1]
SNIPPETS = {
    page.name: snippets
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
    if (snippets := re.findall(r"^```py\w*\n(.*?)^```", page.read_text("utf-8"), re.S | re.M))
}
FUNCTIONS = [name for name in vuma.__all__ if name.islower()]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """What `vuma init` makes, with the tutorial's two files."""
    init_study(tmp_path)
    init_study(tmp_path, "ranking")
    shutil.copy(tmp_path / "simulated_export.csv", tmp_path / "export.csv")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", SNIPPETS)
def test_a_pages_snippets_run_in_order(page):
    names = {}
    for snippet in SNIPPETS[page]:
        exec(compile(snippet, page, "exec"), names)


@pytest.mark.parametrize("name", [*FUNCTIONS, "BeliefModel.update"])
def test_a_docstring_has_every_parameter_and_a_true_example(name):
    function = eval(f"vuma.{name}")
    text = inspect.getdoc(function)
    listed = re.findall(r"^[\w*, ]+(?=\n    )", text.partition("\nParameters\n")[2], re.M)
    parameters = set(inspect.signature(function).parameters) - {"self"}
    assert parameters <= set(re.findall(r"\w+", " ".join(listed)))
    example = doctest.DocTestParser().get_doctest(text, {"vuma": vuma}, name, None, None)
    outcome = doctest.DocTestRunner(verbose=False).run(example)
    assert outcome.attempted and not outcome.failed


def test_every_norms_docstring_has_a_formula():
    for name in (*CATALOGUE, "sharma_mittal(2, 3)"):
        assert "P(" in inspect.getdoc(vuma.get_norm(name)).splitlines()[0], name
