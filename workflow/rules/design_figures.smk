POWER_FIGURES = ("separation", "curves", "recovery")


def design_tables(stage, tables):
    return {
        name: {table: Path(f"results/{stage}/{name}/{table}.csv") for table in tables}
        for name in getattr(settings, stage)
    }


rule draw_designs:
    input:
        recipe=recipe(
            "draw_designs",
            lambda w: {
                "figures": settings.figures.model_dump(),
                "designs": design_tables("designs", ("separation", "predictions")),
                "power": design_tables("power", POWER_FIGURES),
            },
        ),
    output:
        figure_files(
            "Designing an experiment",
            {f"designs_{name}": "designs" for name in settings.designs}
            | {
                f"power_{name}_{kind}": f"power_{kind}"
                for name in settings.power
                for kind in POWER_FIGURES
            },
        ),
    log:
        "results/logs/draw_designs.log",
    localrule: True
    resources:
        mem_mb=memory(400),
        runtime=minutes(5),
    script:
        "../../scripts/draw_designs.py"


targets += rules.draw_designs.output
