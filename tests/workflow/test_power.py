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


def test_a_design_becomes_a_set_and_back_without_leaving_the_other_models(study):
    design = {"norms": ["information_gain", "impact"], "questions": 2, "sweeps": 2, "searches": 1}
    folder = study.path / "results/designs/next"

    def run(environments, target):
        designs = {"next": design | {"environments": environments, "response": "choice"}}
        power = {"plan": {"models": "next", **PLAN}}
        study.config({"reference_trials": 1000, "designs": designs, "power": power})
        study.run(f"results/{target}", cores=1)
        return {file.stem for file in (*folder.glob("model.csv"), *folder.glob("models/*.csv"))}

    assert run(1, "designs/next/separation.csv") == {"model"}
    assert run(2, "power/plan/next/sample_sizes.csv") == {"next_1", "next_2"}
    sizes = study.table("power/plan/next/sample_sizes.csv")
    assert (set(sizes.response), set(sizes.trials)) == ({"choice"}, {2})
    assert run(1, "designs/next/separation.csv") == {"model"}
    assert len(list(study.path.glob("set_aside/*/designs/next/models/next_?.csv"))) == 2
