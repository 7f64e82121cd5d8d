from vuma.norms.names import distinct


def power_simulation(wildcards):
    study = settings.power[wildcards.name]

    def norms(model):
        design = settings.designs.get(model)
        return study.norms or distinct(design.norms if design else settings.norms)

    return {
        **settings.pick("seed", "reference_trials"),
        "models": {name: {"file": model_file(name), "norms": norms(name)} for name in study.models},
        "plan": study.pick("noise", "participants", "simulations", "recovery_participants"),
    }


def power_minutes(wildcards, attempt):
    study = settings.power[wildcards.name]
    people = sum(size + 20 for size in study.participants) * study.simulations
    return attempt * (2 + people * len(study.noise) * len(study.models) // 100_000)


rule simulate_power:
    input:
        recipe=recipe("simulate_power", power_simulation),
    output:
        curves="results/power/{name}/curves.csv",
        sample_sizes="results/power/{name}/sample_sizes.csv",
        recovery="results/power/{name}/recovery.csv",
        separation="results/power/{name}/separation.csv",
    log:
        "results/logs/simulate_power/{name}.log",
    resources:
        mem_mb=memory(500),
        runtime=power_minutes,
    script:
        "../../scripts/simulate_power.py"


targets += expand(rules.simulate_power.output, name=settings.power)


include: "design_figures.smk"
