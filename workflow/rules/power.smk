from vuma.norms.names import distinct

POWER_TABLES = ("curves", "sample_sizes", "recovery", "separation")
MODEL_POWER = {table: f"results/power/{{name}}/{{model}}/{table}.csv" for table in POWER_TABLES}


def power_simulation(wildcards):
    study = settings.power[wildcards.name]
    own_norms = settings.designs.get(wildcards.model, settings).norms
    return {
        "model": model_file(wildcards.model),
        "plan": {
            "norms": study.norms or distinct(own_norms),
            **settings.pick("seed", "reference_trials"),
            **study.pick("noise", "participants", "simulations", "recovery_participants"),
        },
    }


def power_minutes(wildcards):
    study = settings.power[wildcards.name]
    people = sum(size + 20 for size in study.participants) * study.simulations
    return 2 + people * len(study.noise) // 100_000


def power_parts(wildcards):
    models = settings.power[wildcards.name].models
    return {
        table: [Path(path.format(name=wildcards.name, model=model)) for model in models]
        for table, path in MODEL_POWER.items()
    }


rule simulate_power:
    input:
        recipe=recipe("simulate_power", power_simulation),
    output:
        **MODEL_POWER,
    log:
        "results/logs/simulate_power/{name}/{model}.log",
    wildcard_constraints:
        model=r"[\w-]+",
    resources:
        mem_mb=memory(500),
        runtime=minutes(power_minutes),
    script:
        "../../scripts/simulate_power.py"


rule gather_power:
    input:
        recipe=recipe("gather_power", power_parts),
    output:
        **{table: f"results/power/{{name}}/{table}.csv" for table in POWER_TABLES},
    log:
        "results/logs/gather_power/{name}.log",
    localrule: True
    resources:
        mem_mb=memory(100),
        runtime=minutes(1),
    script:
        "../../scripts/gather_power.py"


targets += expand(rules.gather_power.output, name=settings.power)


include: "design_figures.smk"
