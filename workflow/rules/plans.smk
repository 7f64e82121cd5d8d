def plan_settings(wildcards):
    study = settings.plans[wildcards.name]
    if study.random:
        sample = {"seed": settings.seed, "spaces": study.random.spaces}
        subject = {"random": [sample | shape for shape in study.random.shapes]}
    elif study.model:
        subject = {"model": model_file(study.model), "joint": study.joint, "goals": study.goals}
    else:
        subject = study.pick("space", "ignore", "costs")
    return {"study": subject, "search": {"norms": settings.norms, "max_nodes": study.max_nodes}}


def plan_minutes(wildcards):
    study = settings.plans[wildcards.name]
    if study.random:
        # Few searches use their budget, and these only on large spaces.
        rows = sum(shape["hypotheses"] for shape in study.random.shapes)
        return 5 + study.random.spaces * rows**2 // 200_000
    return 5 + len(study.goals) * study.max_nodes // 200_000


def plan_results(name):
    study = settings.plans[name]
    return {
        "summary": Path(f"results/plans/{name}/summary.csv"),
        "trees": None if study.random else Path(f"results/plans/{name}/trees.csv"),
        "pictures": study.tree_figures(name),
        "levels": study.levels,
    }


def plan_captions():
    captions = {}
    for name, study in settings.plans.items():
        captions[f"plans_{name}_summary"] = f"plans_{study.kind}"
        captions |= dict.fromkeys(study.tree_figures(name), "plans_trees")
    return captions


rule plan_questions:
    input:
        recipe=recipe("plan_questions", plan_settings),
    output:
        summary="results/plans/{name}/summary.csv",
        trees="results/plans/{name}/trees.csv",
    log:
        "results/logs/plan_questions/{name}.log",
    resources:
        mem_mb=memory(500),
        runtime=minutes(plan_minutes),
    script:
        "../../scripts/plan_questions.py"


rule draw_plans:
    input:
        recipe=recipe(
            "draw_plans",
            lambda w: {
                "figures": settings.figures.model_dump(),
                "studies": {name: plan_results(name) for name in settings.plans},
            },
        ),
    output:
        figure_files("Plans", plan_captions()),
    log:
        "results/logs/draw_plans.log",
    localrule: True
    resources:
        mem_mb=memory(400),
        runtime=minutes(5),
    script:
        "../../scripts/draw_plans.py"


targets += rules.draw_plans.output
targets += expand(rules.plan_questions.output, name=settings.plans)
