"""After any change the tables equal a clean build's, and only what depends on it has run."""

import os
import random
import shutil
import time
from pathlib import Path

import pytest
from folders import Study, small_config

from vuma.pipeline.fingerprint import content_digest, files_in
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


def shuffle_dates(study):
    """Some a day ahead, as after unzipping in another time zone."""
    rng = random.Random(0)
    for file in sorted(study.path.glob("results/**/*")):
        date = time.time() + rng.uniform(-86_400, 86_400)
        os.utime(file, (date, date))


def set_aside(study):
    """The bytes of each file that was set aside, by the path that it had in results/."""
    folder = study.path / "set_aside"
    return {"/".join(f.relative_to(folder).parts[1:]): f.read_bytes() for f in files_in(folder)}


def test_a_second_run_does_nothing_whatever_the_dates(original, built):
    shuffle_dates(built)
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
    of_wasons_cards = ["analyse_participants", "draw_participants"]  # their base rates are fitted
    assert own_work(rules) == sorted(
        ["build_model", "draw_models", "score_model", *of_wasons_cards]
    )
    assert built.table("models/cards/questions.csv").question.iloc[-1] == "King"


def test_swapped_values_and_a_change_back_are_noticed(study):
    seen = []
    for x, y in [(0.1, 0.2), (0.2, 0.1), (0.1, 0.2)]:
        study.config({"models": {"m": {"covariation": {"x": x, "y": y, "correlation": 0.3}}}})
        study.run("results/models/m/model.csv")
        seen.append(study.tables())
    assert seen[0] == seen[2] != seen[1]


def test_a_partial_build_is_finished_in_a_copy(study):
    def configure(error):
        study.config({"models": {"m": {"selection_task": {"p": 0.2, "q": 0.3, "error": error}}}})

    configure(0.1)
    study.run("results/models/m/questions.csv")
    before = study.table("models/m/questions.csv")
    configure(0.2)
    study.run("results/models/m/model.csv")
    shutil.rmtree(study.path / ".snakemake")
    for hours, name in enumerate(["model", "questions", "answers"], start=1):
        date = time.time() + 3600 * hours
        os.utime(study.path / f"results/models/m/{name}.csv", (date, date))
    assert study.rules_run("results/models/m/questions.csv") == ["score_model"]
    assert not study.table("models/m/questions.csv").equals(before)
    assert study.rules_run("results/models/m/questions.csv") == []


def test_results_changed_by_hand_are_set_aside_and_built_again(built, original):
    results = built.path / "results"
    by_hand = {
        "models/cards/questions.csv": b"question,impact\nA,99\n",
        "number_rules/paper/summary.csv": b"",
        "designs/pair/blank_responses.csv": b"id,sheet\np1,1\n",
        "tables/mine.tex": b"mine",
    }
    for name, content in by_hand.items():
        (results / name).write_bytes(content)
    shuffle_dates(built)
    before = content_digest(results)
    assert "results/models/cards/questions.csv changed" in built.run("--dry-run")
    assert content_digest(results) == before and not set_aside(built)
    printed = built.run("--no-hooks")
    assert built.tables() == original.tables()
    assert by_hand.items() <= set_aside(built).items()
    assert all(Path(name).name in printed.partition("now set aside")[2] for name in by_hand)

    (results / "tables/models_cards_questions.tex").unlink()
    assert built.rules_run() == ["write_tables"]
    assert content_digest(results / "tables") == content_digest(original.path / "results/tables")


def test_a_folder_without_records_loses_nothing_and_keeps_no_needless_copy(built, original):
    """As version 0.1.0 left it."""
    results = built.path / "results"
    (results / ".records").rename(results / ".recipes")
    (results / "models/cards/answers.csv").write_bytes(b"typed")
    materials = (f"results/designs/pair/{file}" for file in ("key.csv", "online/index.html"))
    built.run("results/models/cards/answers.csv", *materials)
    assert set_aside(built) == {"models/cards/answers.csv": b"typed"}
    assert built.tables() == original.tables()
    assert not [*results.glob(".recipes"), *results.glob("logs/analyse_participants")]


def test_a_replaced_design_is_kept_whole(built):
    design = built.path / "results/designs/pair"
    files = filter(Path.is_file, design.rglob("*"))
    printed = {f"designs/pair/{file.relative_to(design)}": file.read_bytes() for file in files}
    config = small_config()
    config["designs"]["pair"]["questions"] = 3
    built.config(config)
    assert "designs/pair (differs in" in built.run("results/designs/pair/model.csv")
    assert set_aside(built) == printed
    assert not (design / "key.csv").exists()


def test_deleting_all_output_spares_a_users_files(built):
    (built.path / "results/tables/mine.tex").write_bytes(b"mine")
    built.run("--delete-all-output")
    assert not built.tables()
    assert {"tables/mine.tex", "designs/pair/model.csv"} <= set_aside(built).keys()


def test_a_users_files_count_by_content_not_by_date(study):
    (study.path / "own").mkdir()
    (study.path / "own/mine.py").write_text(
        "from helper import FACTOR\n"
        "def mine(prior, likelihood):\n"
        "    return FACTOR * float(open('weight.txt').read()) * likelihood[..., 0, 0]"
    )
    own = {"norms": ["own/mine.py:mine"], "own_norms": {"mine": {"files": "weight.txt"}}}
    study.config(own | {"models": {"m": "m.csv"}})

    def score(yes, factor, weight):
        model = f"question,answer,a,b\nq,yes,{yes},0.9\n"
        files = {"m.csv": model, "own/helper.py": f"FACTOR = {factor}", "weight.txt": f"{weight}"}
        for name, text in files.items():
            (study.path / name).write_text(text)
            os.utime(study.path / name, (1e9, 1e9))
        study.run("results/models/m/questions.csv")
        return study.table("models/m/questions.csv").mine.item()

    scores = [score(0.1, 1, 1), score(0.2, 1, 1), score(0.2, 2, 1), score(0.2, 2, 2)]
    assert scores == [0.1, 0.2, 0.4, 0.8]
    (study.path / "m.csv").touch()
    assert study.rules_run("results/models/m/questions.csv") == []


def test_a_removed_study_leaves_the_report_and_results(built):
    report, config = built.path / "results" / "report.html", small_config()
    assert ">cards<" in report.read_text(encoding="utf-8")
    del config["models"]["cards"], config["number_rules"]
    built.config(config)
    assert own_work(built.rules_run("--config", "sparse=false")) == ["draw_models"]
    assert ">cards<" not in report.read_text(encoding="utf-8")
    assert set(set_aside(built)) == {
        *(f"models/cards/{table}.csv" for table in ("model", "questions", "answers")),
        *(f"number_rules/paper/{table}.csv" for table in ("rules", "summary")),
        *(f"figures/number_rules_paper.{kind}" for kind in ("png", "pdf")),
    }
    assert not [name for name in built.tables() if "cards" in name or "number_rules" in name]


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
