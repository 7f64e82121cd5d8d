rule measure_rules:
    input:
        recipe=recipe("measure_rules", lambda w: settings.number_rules[w.name].model_dump()),
    output:
        rules="results/number_rules/{name}/rules.csv",
        summary="results/number_rules/{name}/summary.csv",
    log:
        "results/logs/measure_rules/{name}.log",
    localrule: True
    resources:
        mem_mb=memory(300),
        runtime=minutes(10),
    script:
        "../../scripts/measure_rules.py"


rule draw_number_rules:
    input:
        recipe=recipe(
            "draw_number_rules",
            lambda w: {
                "figures": settings.figures.model_dump(),
                "listings": {
                    name: {
                        "rules": Path(f"results/number_rules/{name}/rules.csv"),
                        **listing.pick("range", "threshold"),
                    }
                    for name, listing in settings.number_rules.items()
                },
            },
        ),
    output:
        figure_files(
            "Number rules",
            {f"number_rules_{name}": "number_rules" for name in settings.number_rules},
        ),
    log:
        "results/logs/draw_number_rules.log",
    localrule: True
    resources:
        mem_mb=memory(300),
        runtime=minutes(5),
    script:
        "../../scripts/draw_number_rules.py"


targets += rules.draw_number_rules.output
targets += expand(rules.measure_rules.output, name=settings.number_rules)
