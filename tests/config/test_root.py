import re

import pytest
import yaml

from vuma.config.base import Section
from vuma.config.responses import ResponseFile
from vuma.config.root import load_config
from vuma.errors import InputError
from vuma.pipeline.home import HOME


def load(text):
    return load_config(yaml.safe_load(text))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("sead: 1", ["no key sead", "did you mean seed", "norms"]),
        ("environments: {a: {trails: 5}}", ["environments.a", "trails", "trials, questions"]),
        ("environments: {a: {trials: 5, prior: 1.5}}", ["environments.a.prior", "0 to 1", "1.5"]),
        ("environments: {a: {trials: yes}}", ["environments.a.trials", "number"]),
        ("environments: {a: {trials: 5, likelihood: [1, 0]}}", ["likelihood", "lowest, highest"]),
        ("environments: {a: {}}", ["environments.a.trials", "needs a value"]),
        ("environments: {../a: {trials: 5}}", ["../a", "letters"]),
        ("environments: {a: {trials: 5}, A: {trials: 6}}", ["environments", "a twice"]),
        ("{norms: impact, environments: {a: {trials: 5}}}", ["norms", "two or more"]),
        ("norms: [impact, entropy]", ["norms", "entropy", "information_gain"]),
        ("environments: {off: {trials: 5}}", ["environments", "in quotes"]),
        ("norms: [impact, impact]", ["norms", "impact twice"]),
        ("norms: ['gone.py:mine']", ["norms", "no gone.py"]),
        ("models: {a: gone.csv}", ["models.a", "no gone.csv"]),
        ("models: {a: results/a.csv}", ["models.a", "overwrite"]),
        ("limiting_cases: {priors: {0.1: 0.9}}", ["priors", "start, stop, step"]),
        ("models: {a: ~gone.csv}", ["models.a", "no ~gone.csv"]),
        ("participants: {a: {where: {day: }}}", ["participants.a.where.day: takes what a cell"]),
        ("limiting_cases: {priors: [0.5, 1]}", ["limiting_cases.priors", "less than 1"]),
        (
            "limiting_cases: {priors: {start: 0.5, stop: 0.6, by: 1}}",
            ["priors", "start, stop, step"],
        ),
    ],
)
def test_a_mistake_names_the_key_and_what_it_accepts(text, words):
    with pytest.raises(InputError) as caught:
        load(text)
    assert [word for word in words if word not in str(caught.value)] == []


def test_values_are_read_as_people_type_them():
    config = load("""
        norms: [impact, sharma_mittal(2, 0.5)]
        environments: {2024: {trials: 1e6, prior: '0.5'}}
        limiting_cases: {priors: {start: 0.5, stop: 0.995, step: 5e-3}}
        models: false
    """)
    assert config.norms == ["impact", "sharma_mittal(2, 0.5)"]
    assert config.environments["2024"].pick("trials", "prior") == {"trials": 10**6, "prior": [0.5]}
    assert config.limiting_cases.priors == [round(0.5 + i / 200, 3) for i in range(100)]
    assert not config.models


def sections(parent=Section):
    for section in parent.__subclasses__():
        yield from (section, *sections(section))


def test_the_docs_name_every_key():
    docs = "".join(page.read_text(encoding="utf-8") for page in (HOME / "docs").glob("*.md"))
    named = set(re.findall(r"\w+", " ".join(re.findall(r"`+([^`]+)`+", docs))))
    assert {key for section in sections() for key in section.model_fields} - named == set()


def test_data_files_belong_to_a_norm_that_is_used(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").touch()
    (tmp_path / "data.csv").touch()
    with pytest.raises(InputError, match=r"\(surprise\), not suprise"):
        load_config({"norms": "mine.py:surprise", "own_norms": {"suprise": {"files": "data.csv"}}})


@pytest.mark.parametrize("count", ["1E6", "1e+6", "1.0e6", "1_000_000"])
def test_a_count_may_have_an_exponent(count):
    assert load(f"seed: {count}").seed == 10**6


def test_where_takes_a_date_as_it_was_typed():
    study = {"file": __file__} | yaml.safe_load("where: {day: 2031-05-06, block: [2, yes]}")
    assert ResponseFile.model_validate(study).where == {"day": ["2031-05-06"], "block": [2, True]}
