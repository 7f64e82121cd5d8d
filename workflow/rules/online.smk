def online_experiment(wildcards):
    study = settings.designs[wildcards.name]
    page = {
        "seed": settings.seed,
        "story": study.story.pick("place", "creatures"),
        "norms": study.norms,
        "response": study.response,
        **study.online.model_dump(),
        "format": study.online.format or study.materials.format,
    }
    return {"model": model_file(wildcards.name), "page": page}


rule write_experiment:
    input:
        recipe=recipe("write_experiment", online_experiment),
    output:
        page="results/designs/{name}/online/index.html",
        jatos="results/designs/{name}/online/study.jzip",
    log:
        "results/logs/write_experiment/{name}.log",
    localrule: True
    resources:
        mem_mb=memory(300),
        runtime=minutes(2),
    script:
        "../../scripts/write_experiment.py"


targets += expand(rules.write_experiment.output, name=settings.designs)
