from vuma.config.designs import CONSTRAINTS


def design_search(wildcards):
    study = settings.designs[wildcards.name]
    return {
        "constraints": study.pick(*CONSTRAINTS),
        "names": study.story.pick("hypotheses", "questions", "answers"),
        "payoffs": study.payoffs,
        "search": {
            **settings.pick("seed", "reference_trials"),
            **study.pick("norms", "searches", "sweeps"),
        },
    }


def design_minutes(wildcards):
    study = settings.designs[wildcards.name]
    sweep = study.questions * (
        study.questions * len(study.norms) ** 2 + 2 * study.hypotheses**2 * study.answers
    )
    return 2 + (study.searches or 6) * study.sweeps * sweep // 500_000


def design_materials(wildcards):
    study = settings.designs[wildcards.name]
    return {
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
    resources:
        mem_mb=memory(500),
        runtime=minutes(design_minutes),
    script:
        "../../scripts/optimise_design.py"


rule write_materials:
    input:
        recipe=recipe("write_materials", design_materials),
        model=rules.optimise_design.output.model,
    output:
        sheets="results/designs/{name}/sheets.html",
        key="results/designs/{name}/key.csv",
        responses="results/designs/{name}/blank_responses.csv",
        training="results/designs/{name}/training.csv",
    log:
        "results/logs/write_materials/{name}.log",
    localrule: True
    resources:
        mem_mb=memory(300),
        runtime=minutes(2),
    script:
        "../../scripts/write_materials.py"


targets += expand(
    [*rules.optimise_design.output, *rules.write_materials.output], name=settings.designs
)


# The two sections share one figures job, which the last of them includes.
if not settings.power:

    include: "design_figures.smk"
