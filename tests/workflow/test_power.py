"""Power through real Snakemake runs."""

MODELS = {name: f"resources/nelson2005/{name}.csv" for name in ("vuma_experiment", "slowiaczek")}
PLAN = {"noise": 0.1, "participants": [20], "simulations": 10}


def test_an_added_model_reuses_the_others_and_a_removed_one_leaves_the_table(study):
    def run(*models):
        power = {"plan": {"models": list(models), **PLAN}}
        study.config({"reference_trials": 1000, "models": MODELS, "power": power})
        rules = study.rules_run("results/power/plan/sample_sizes.csv", cores=1)
        table = study.table("power/plan/sample_sizes.csv")
        assert table.model.unique().tolist() == list(models)
        return rules.count("simulate_power")

    assert run("vuma_experiment") == 1
    assert run("slowiaczek", "vuma_experiment") == 1
    assert run("slowiaczek") == 0
