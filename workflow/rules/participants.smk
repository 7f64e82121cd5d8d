from vuma.config.participants import DRAWN, TABLES


def participant_tables(name, tables=TABLES):
    return {table: f"results/participants/{name}/{table}.csv" for table in tables}


def participant_study(wildcards):
    study = settings.participants[wildcards.name]
    return {
        **study.job_settings(settings.models),
        "models": {
            name: model_file(name)
            for name in study.model_names([*settings.models, *settings.designs])
        },
        "norms": study.norms or settings.norms,
        "seed": settings.seed,
    }


def participant_figures(wildcards):
    return {
        "figures": settings.figures.model_dump(),
        "studies": {
            name: {
                "simulated": study.report_settings()["simulated"],
                "figures": list(study.figures()),
                "tables": {
                    table: Path(file) for table, file in participant_tables(name, DRAWN).items()
                },
            }
            for name, study in settings.participants.items()
        },
    }


rule analyse_participants:
    input:
        recipe=recipe("analyse_participants", participant_study),
    output:
        **participant_tables("{name}"),
    log:
        "results/logs/analyse_participants/{name}.log",
    priority: 1  # its figures wait for it
    resources:
        mem_mb=memory(500),
        runtime=minutes(10),
    script:
        "../../scripts/analyse_participants.py"


rule draw_participants:
    input:
        recipe=recipe("draw_participants", participant_figures),
    output:
        figure_files(
            "Participants",
            {
                f"participants_{name}_{kind}": f"participants_{caption}"
                for name, study in settings.participants.items()
                for kind, caption in study.figures().items()
            },
        ),
    log:
        "results/logs/draw_participants.log",
    localrule: True
    resources:
        mem_mb=memory(400),
        runtime=minutes(5),
    script:
        "../../scripts/draw_participants.py"


targets += rules.draw_participants.output
targets += expand(rules.analyse_participants.output, name=settings.participants)
