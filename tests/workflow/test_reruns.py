"""After any change the tables equal a clean build's, and only what depends on it has run."""

import os
import shutil
import time

import pytest
from folders import Study, small_config

from vuma.pipeline.home import HOME, PACKAGE

REPORTING = ("replicate_papers", "write_tables", "write_report")


def own_work(rules):
    """Without the jobs that follow every change."""
    return [rule for rule in rules if rule not in REPORTING]


def only(*stages):
    config = small_config()
    return {key: config[key] for key in ("seed", "norms", "reference_trials", "figures", *stages)}


def assert_as_clean(study, config, *arguments):
    clean = Study.start(study.path.with_name("clean"))
    clean.config(config)
    clean.run(*arguments, cores=1)
    assert clean.tables().items() <= study.tables().items()


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    study = Study.start(tmp_path_factory.mktemp("reruns") / "original")
    study.config(small_config())
    study.run()
    return study


@pytest.fixture
def built(original, tmp_path):
    """A finished run of every stage, which has moved and lost its .snakemake folder."""
    ignore = shutil.ignore_patterns(".snakemake")
    return Study(shutil.copytree(original.path, tmp_path / "my study", ignore=ignore))


def test_a_second_run_does_nothing(original, built):
    assert original.rules_run() == built.rules_run() == []


def test_changes_to_every_stage_give_the_tables_of_a_clean_build_on_one_core(built):
    config = small_config()
    config["norms"].append("sharma_mittal(2, 3)")
    config["environments"]["few"] |= {"trials": 24_000, "questions": [3, 2]}
    config["limiting_cases"]["priors"].reverse()
    del config["models"]["cards"]
    for study in config["sparse"].values():
        study["games"] //= 2
    built.config(config)
    built.run()
    assert_as_clean(built, config)


def test_a_sparse_setting_leaves_the_other_stages_alone(built):
    config = small_config()
    next(iter(config["sparse"].values()))["explicit"] = 2
    built.config(config)
    rules = own_work(built.rules_run())
    assert rules
    assert [rule for rule in rules if "sparse" not in rule and "games" not in rule] == []


def test_an_added_norm_reuses_the_environments_and_the_pairs(built):
    config = only("environments", "limiting_cases")
    config["norms"].insert(1, "impact")
    built.config(config)
    rules = built.rules_run()
    assert not {"generate_environments", "draw_reference_sample"} & set(rules)
    assert rules.count("find_limiting_cases") == 3


def test_more_trials_reuse_the_full_blocks(built):
    rules = built.rules_run("--config", "environments={few: {trials: 24000}}")
    assert rules.count("generate_environments") == rules.count("score_environments") == 2
    assert built.table("environments/few/any_disagreement.csv").trials.tolist() == [24_000] * 2


def test_a_figure_setting_recomputes_nothing(built):
    tables = {file: file.stat().st_mtime_ns for file in built.path.glob("results/**/*.csv")}
    rules = built.rules_run("--config", "figures={dpi: 60}")
    assert [rule for rule in rules if not rule.startswith("draw_")] == ["write_report"]
    assert tables == {file: file.stat().st_mtime_ns for file in tables}


def test_an_edit_to_the_library_reruns_its_users(built, tmp_path):
    shutil.copytree(PACKAGE, tmp_path / "copy" / "src" / "vuma")
    for part in ("workflow", "scripts", "resources"):
        shutil.copytree(HOME / part, tmp_path / "copy" / part)
    shutil.copy(HOME / "Snakefile", tmp_path / "copy")
    module = tmp_path / "copy" / "src" / "vuma" / "studies" / "tasks.py"
    module.write_text(module.read_text().replace('"2", "3", "K")', '"2", "3", "King")'))
    rules = built.rules_run(env=os.environ | {"PYTHONPATH": str(tmp_path / "copy" / "src")})
    assert own_work(rules) == ["build_model", "draw_models", "score_model"]
    assert built.table("models/cards/questions.csv").question.iloc[-1] == "King"


@pytest.mark.parametrize("forget", [False, True])
def test_swapped_values_and_a_change_back_are_noticed(study, forget):
    seen = []
    for x, y in [(0.1, 0.2), (0.2, 0.1), (0.1, 0.2)]:
        study.config({"models": {"m": {"covariation": {"x": x, "y": y, "correlation": 0.3}}}})
        if forget:
            shutil.rmtree(study.path / ".snakemake", ignore_errors=True)
        study.run("results/models/m/answers.csv")
        seen.append(study.tables())
    assert seen[0] == seen[2] != seen[1]


@pytest.mark.parametrize("hours", [-1, 9])
def test_a_change_is_noticed_whatever_dates_a_copy_gives_the_files(study, hours):
    def configure(error):
        study.config({"models": {"m": {"selection_task": {"p": 0.2, "q": 0.3, "error": error}}}})

    configure(0.1)
    study.run("results/models/m/model.csv")
    before = study.tables()
    configure(0.2)
    study.run("--dry-run")
    shutil.rmtree(study.path / ".snakemake")
    date = time.time() + 3600 * hours
    for file in study.path.glob("results/**/*"):
        os.utime(file, (date, date))
    assert study.rules_run("results/models/m/model.csv") == ["build_model"]
    assert study.tables() != before
    assert study.rules_run("results/models/m/model.csv") == []


def test_a_users_files_count_by_content_not_by_date(study):
    model, norm = study.path / "m.csv", study.path / "mine.py"
    study.config({"norms": ["mine.py:mine"], "models": {"m": "m.csv"}})

    def score(yes, factor):
        model.write_text(f"question,answer,a,b\nq,yes,{yes},0.9\n")
        norm.write_text(f"def mine(prior, likelihood): return {factor} * likelihood[..., 0, 0]")
        for file in (model, norm):
            os.utime(file, (1e9, 1e9))
        study.run("results/models/m/questions.csv")
        return study.table("models/m/questions.csv").mine.item()

    assert [score(0.1, 1), score(0.2, 1), score(0.2, 2)] == [0.1, 0.2, 0.4]
    model.touch()
    assert study.rules_run("results/models/m/questions.csv") == []


def test_a_removed_study_leaves_the_report(built):
    report, config = built.path / "results" / "report.html", small_config()
    assert ">cards<" in report.read_text(encoding="utf-8")
    del config["models"]["cards"]
    built.config(config)
    assert own_work(built.rules_run()) == ["draw_models"]
    assert ">cards<" not in report.read_text(encoding="utf-8")


def test_a_config_file_replaces_the_default(study):
    (study.path / "mine.yaml").write_text("models: {m: resources/nelson2005/slowiaczek.csv}")
    rules = study.rules_run("--dry-run", "--configfile", "mine.yaml")
    assert own_work(rules) == ["draw_models", "score_model"]


def test_neither_job_size_nor_streaming_changes_a_table(built, original):
    config = only("environments", "limiting_cases", "sparse")
    config["environments"]["few"] |= {"trials_per_job": 11_000, "keep_up_to": 100}
    config["limiting_cases"]["priors_per_job"] = 1
    for study in config["sparse"].values():
        study["games_per_job"] = study["games"] // 2
    shutil.rmtree(built.path / "results")
    built.config(config)
    built.run()
    stages = ("environments", "limiting_cases", "sparse")
    tables = {name: table for name, table in built.tables().items() if name.startswith(stages)}
    assert tables.items() <= original.tables().items()
    kept = {file.suffixes[0] for file in built.path.glob("results/environments/few/blocks/*")}
    assert kept == {".streamed"}


def test_a_list_of_values_makes_one_table_and_one_figure(study):
    sweep = {"trials": 500, "prior": [0.5, 0.9], "likelihood": [[0, 1], [0, 0.5]]}
    study.config({"environments": {"sweep": sweep}})
    study.run()
    table = study.table("environments/sweep/any_disagreement.csv")
    assert table.prior.tolist() == [0.5, 0.5, 0.9, 0.9]
    assert table.likelihood.tolist() == ["0 to 1", "0 to 0.5"] * 2
    assert (study.path / "results" / "figures" / "environments_sweep_sweep.pdf").exists()
