SPARSE = "results/sparse/{name}{shuffled}"
SPARSE_TALLY = SPARSE + "/blocks/{start}-{stop}.npy"


wildcard_constraints:
    shuffled="(?:/shuffled)?",


def sparse_setup(wildcards):
    study = settings.sparse[wildcards.name]
    return {
        **study.pick("space", "ignore"),
        "variants": study.variants,
        "shuffle_seed": settings.seed if wildcards.shuffled else None,
    }


def sparse_tallies(wildcards):
    jobs = settings.sparse[wildcards.name].jobs()
    return [Path(SPARSE_TALLY.format(**wildcards, start=a, stop=b)) for a, b in jobs]


def sparse_minutes(wildcards):
    study = settings.sparse[wildcards.name]
    cells = (
        study.space.stat().st_size if study.space else max(study.hypotheses) * max(study.queries)
    )
    games = (int(wildcards.stop) - int(wildcards.start)) * len(study.variants)
    return 2 + games * cells // 10**9


def sparse_figure(study):
    return "sweep" if study.sweeps else "curves"


def sparse_figure_settings(wildcards):
    studies = {}
    for name, study in settings.sparse.items():
        table = "summary" if study.sweeps else "curves"
        tables = [Path(f"results/sparse/{name}{shuffled}/{table}.csv") for shuffled in study.copies]
        studies[name] = {"figure": sparse_figure(study), "tables": tables}
    return {"figures": settings.figures.model_dump(), "studies": studies}


rule play_games:
    input:
        recipe=recipe("play_games", lambda w: {"seed": settings.seed, **sparse_setup(w)}),
    output:
        tallies=SPARSE_TALLY,
    log:
        "results/logs/play_games/{name}{shuffled}/{start}-{stop}.log",
    resources:
        mem_mb=memory(lambda w: 500 if settings.sparse[w.name].space else 300),
        runtime=minutes(sparse_minutes),
    script:
        "../../scripts/play_games.py"


rule summarise_games:
    input:
        recipe=recipe(
            "summarise_games", lambda w: {"tallies": sparse_tallies(w), **sparse_setup(w)}
        ),
    output:
        curves=f"{SPARSE}/curves.csv",
        summary=f"{SPARSE}/summary.csv",
        inseparable=f"{SPARSE}/inseparable.csv",
    log:
        "results/logs/summarise_games/{name}{shuffled}.log",
    localrule: True
    resources:
        mem_mb=memory(500),
        runtime=minutes(2),
    script:
        "../../scripts/summarise_games.py"


rule draw_sparse:
    input:
        recipe=recipe("draw_sparse", sparse_figure_settings),
    output:
        figure_files(
            "Sparse spaces",
            {
                f"sparse_{name}_{sparse_figure(study)}": f"sparse_{sparse_figure(study)}"
                for name, study in settings.sparse.items()
            },
        ),
    log:
        "results/logs/draw_sparse.log",
    localrule: True
    resources:
        mem_mb=memory(400),
        runtime=minutes(5),
    script:
        "../../scripts/draw_sparse.py"


targets += rules.draw_sparse.output
for name, study in settings.sparse.items():
    targets += expand(rules.summarise_games.output, name=name, shuffled=study.copies)
