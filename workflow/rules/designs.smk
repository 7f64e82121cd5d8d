import re

from vuma.config.designs import CONSTRAINTS


def designs_named(sets):
    """A pattern for the names of the designs that are sets of environments, or of the others."""
    names = [name for name, study in settings.designs.items() if study.is_set == sets]
    return "|".join(map(re.escape, names)) or "(?!)"


def design_search(wildcards):
    study = settings.designs[wildcards.name]
    return {
        "constraints": study.pick(*CONSTRAINTS),
        "names": study.story.pick("hypotheses", "questions", "answers"),
        "payoffs": study.payoffs,
        "search": {
            **settings.pick("seed", "reference_trials"),
            **study.pick("norms", "objective", "response", "noise", "searches", "sweeps"),
            "name": wildcards.name,
        },
    }


def design_minutes(wildcards):
    study = settings.designs[wildcards.name]
    sweep = study.questions * (
        study.questions * len(study.norms) ** 2 + 2 * study.hypotheses**2 * study.answers
    )
    return 2 + (study.searches or 6) * study.sweeps * sweep * study.environments**2 // 500_000


def design_materials(wildcards):
    study = settings.designs[wildcards.name]
    return {
        "models": {wildcards.name: model_file(wildcards.name)},
        "response": study.response,
        "seed": settings.seed,
        "story": study.story.pick("place", "creatures"),
        **study.materials.model_dump(),
    }


rule optimise_design:
    input:
        recipe=recipe("optimise_design", design_search),
    output:
        model="results/designs/{name}/model.csv",
        separation="results/designs/{name}/separation.csv",
        predictions="results/designs/{name}/predictions.csv",
    log:
        "results/logs/optimise_design/{name}.log",
    wildcard_constraints:
        name=designs_named(sets=False),
    priority: 1  # power and the figures wait for it
    resources:
        mem_mb=memory(500),
        runtime=minutes(design_minutes),
    script:
        "../../scripts/optimise_design.py"


# A rule's outputs cannot depend on its wildcards, so a folder of models needs a rule of its own.
rule optimise_set:
    input:
        recipe=recipe("optimise_set", design_search),
    output:
        models=directory("results/designs/{name}/models"),
        separation="results/designs/{name}/separation.csv",
        predictions="results/designs/{name}/predictions.csv",
    log:
        "results/logs/optimise_set/{name}.log",
    wildcard_constraints:
        name=designs_named(sets=True),
    priority: 1  # power and the figures wait for it
    resources:
        mem_mb=memory(500),
        runtime=minutes(design_minutes),
    script:
        "../../scripts/optimise_set.py"


rule write_materials:
    input:
        recipe=recipe("write_materials", design_materials),
    output:
        sheets="results/designs/{name}/sheets.html",
        key="results/designs/{name}/key.csv",
        responses="results/designs/{name}/blank_responses.csv",
        training="results/designs/{name}/training.csv",
    log:
        "results/logs/write_materials/{name}.log",
    localrule: True
    resources:
        mem_mb=memory(500),
        runtime=minutes(2),
    script:
        "../../scripts/write_materials.py"


for design, study in settings.designs.items():
    search = rules.optimise_set if study.is_set else rules.optimise_design
    targets += expand([*search.output, *rules.write_materials.output], name=design)


# The two sections share one figures job, which the last of them includes.
if not settings.power:

    include: "design_figures.smk"
