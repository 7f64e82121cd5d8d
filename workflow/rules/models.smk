rule build_model:
    input:
        recipe=recipe("build_model", lambda w: settings.models[w.name].model_dump()),
    output:
        model="results/models/{name}/model.csv",
    log:
        "results/logs/build_model/{name}.log",
    localrule: True
    resources:
        mem_mb=memory(500),
        runtime=minutes(5),
    script:
        "../../scripts/build_model.py"


rule score_model:
    input:
        recipe=recipe(
            "score_model", lambda w: {"model": model_file(w.name), "norms": settings.norms}
        ),
    output:
        questions="results/models/{name}/questions.csv",
        answers="results/models/{name}/answers.csv",
    log:
        "results/logs/score_model/{name}.log",
    priority: 1  # as for its figure
    localrule: True
    resources:
        mem_mb=memory(500),
        runtime=minutes(10),
    script:
        "../../scripts/score_model.py"


rule draw_models:
    input:
        recipe=recipe(
            "draw_models",
            lambda w: {
                "figures": settings.figures.model_dump(),
                "scores": {n: Path(f"results/models/{n}/questions.csv") for n in settings.models},
            },
        ),
    output:
        figure_files("Belief models", {"models": "models"}),
    log:
        "results/logs/draw_models.log",
    priority: 1  # while people are analysed, this imports what their figures will need
    localrule: True
    resources:
        mem_mb=memory(400),
        runtime=minutes(5),
    script:
        "../../scripts/draw_models.py"


targets += rules.draw_models.output
targets += expand(rules.score_model.output, name=settings.models)
