"""Games and number rules through real Snakemake runs."""

import pytest

ZOO = {"space": "resources/zoo.csv", "ignore": ["type"]}


def test_more_games_reuse_their_blocks_and_the_split_changes_nothing(study):
    def run(games, games_per_job):
        keys = {"games": games, "games_per_job": games_per_job, "explicit": [2, 7]}
        study.config({"sparse": {"zoo": {**ZOO, **keys}}})
        return study.rules_run("results/sparse/zoo/curves.csv", cores=1).count("play_games")

    assert run(2000, 2000) == 1
    assert run(4500, 2000) == 2
    in_parts = study.tables()
    assert run(4500, 6000) == 1
    assert study.tables() == in_parts
    assert study.table("sparse/zoo/curves.csv").explicit.unique().tolist() == [2, 7]


def test_a_space_is_reported_beside_a_shuffled_copy_of_equal_sparsity(study):
    study.config({"figures": {"dpi": 50}, "sparse": {"zoo": {**ZOO, "games": 200}}})
    study.run("all", cores=1)
    zoo, shuffled = (study.table(f"sparse/zoo{copy}/summary.csv") for copy in ("", "/shuffled"))
    assert zoo.sparsity[0] == pytest.approx(shuffled.sparsity[0])
    assert zoo.mean_queries.max() > shuffled.mean_queries.max()
    groups = study.table("sparse/zoo/inseparable.csv")
    assert len(groups) - groups.group.nunique() == 101 - 59
    assert (study.path / "results/figures/sparse_zoo_curves.pdf").exists()


def test_a_rule_listing_gives_its_tables_without_its_participants(study):
    (study.path / "rules.csv").write_text("participant,rule\nzelda,even\nzelda,cube\nyuri,even\n")
    study.config({"number_rules": {"mine": {"file": "rules.csv", "range": [1, 100]}}})
    study.run("all", cores=1)
    rules = study.table("number_rules/mine/rules.csv")
    assert rules[["rule", "count", "sparsity"]].values.tolist() == [
        ["even", 2, 0.5],
        ["cube", 1, 0.04],
    ]
    files = [file for file in (study.path / "results").rglob("*") if file.is_file()]
    assert not any(b"zelda" in file.read_bytes() for file in files)
