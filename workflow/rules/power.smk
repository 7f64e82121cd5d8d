from vuma.norms.names import distinct

POWER_TABLES = ("curves", "sample_sizes", "recovery", "separation")
MODEL_POWER = {table: f"results/power/{{name}}/{{model}}/{table}.csv" for table in POWER_TABLES}


def power_models(wildcards):
    """The files and folders of one candidate, which every simulated person sees."""
    members = settings.power[wildcards.name].sets.get(wildcards.model, [wildcards.model])
    if isinstance(members, list):
        return {name: model_file(name) for name in members}
    return {wildcards.model: members.folder}


def power_simulation(wildcards):
    study = settings.power[wildcards.name]
    design = None if wildcards.model in study.sets else settings.designs.get(wildcards.model)
    return {
        "models": power_models(wildcards),
        "plan": {
            "norms": study.norms or distinct((design or settings).norms),
            **settings.pick("seed", "reference_trials"),
            **(study.plan(design.response) if design else study.plan()),
        },
    }


def power_minutes(wildcards):
    study = settings.power[wildcards.name]
    sizes = study.participants or [200] * 4 * len(study.targets)
    people = sum(size + 50 for size in sizes) * study.simulations * (2 if study.conditions else 1)
    return 2 + people * len(study.noise) * study.repeats // 20_000


def power_parts(wildcards):
    models = settings.power[wildcards.name].candidates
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
    priority: 1  # a long job would run alone at the end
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
