BLOCKS = "results/environments/{name}/blocks/{start}-{stop}"


def environment_trials(wildcards):
    return {
        "seed": settings.seed,
        "start": int(wildcards.start),
        "stop": int(wildcards.stop),
        "kinds": settings.environments[wildcards.name].kinds,
    }


def environment_counting(wildcards):
    study = settings.environments[wildcards.name]
    return {"kinds": len(study.kinds), "extreme": study.extreme}


def environment_minutes(wildcards):
    kinds = settings.environments[wildcards.name].kinds
    work = sum(kind["questions"] ** 2 for kind in kinds) * len(settings.norms_without_payoffs)
    return 2 + (int(wildcards.stop) - int(wildcards.start)) * work // 10**9


def environment_tallies(wildcards):
    study = settings.environments[wildcards.name]
    tally = f"{BLOCKS}.{'tally' if study.keeps_arrays else 'streamed'}.npy"
    return {
        "tallies": [
            Path(tally.format(name=wildcards.name, start=a, stop=b)) for a, b in study.jobs()
        ],
        "trials": study.trials,
        "kinds": study.kinds,
        "norms": settings.norms_without_payoffs,
    }


# On a cluster, the three steps of one block share a job. Unrelated jobs never do, because when one
# member of a group fails, Snakemake deletes the outputs of all.
rule generate_environments:
    input:
        recipe=recipe("generate_environments", environment_trials),
    output:
        environments=f"{BLOCKS}.environments.npy",
    log:
        "results/logs/generate_environments/{name}/{start}-{stop}.log",
    group:
        "block"
    resources:
        mem_mb=memory(200),
        runtime=minutes(environment_minutes),
    script:
        "../../scripts/generate_environments.py"


rule score_environments:
    input:
        recipe=recipe("score_environments", lambda w: {"norms": settings.norms_without_payoffs}),
        environments=rules.generate_environments.output.environments,
    output:
        merits=f"{BLOCKS}.merits.npy",
    log:
        "results/logs/score_environments/{name}/{start}-{stop}.log",
    group:
        "block"
    resources:
        mem_mb=memory(400),
        runtime=minutes(environment_minutes),
    script:
        "../../scripts/score_environments.py"


rule tally_environments:
    input:
        recipe=recipe("tally_environments", environment_counting),
        environments=rules.generate_environments.output.environments,
        merits=rules.score_environments.output.merits,
    output:
        tally=f"{BLOCKS}.tally.npy",
    log:
        "results/logs/tally_environments/{name}/{start}-{stop}.log",
    group:
        "block"
    resources:
        mem_mb=memory(400),
        runtime=minutes(environment_minutes),
    script:
        "../../scripts/tally_environments.py"


# The three steps above in one job that keeps only the tally, for studies too large to cache.
rule stream_environments:
    input:
        recipe=recipe(
            "stream_environments",
            lambda w: {
                "trials": environment_trials(w),
                "norms": settings.norms_without_payoffs,
                "counting": environment_counting(w),
            },
        ),
    output:
        tally=f"{BLOCKS}.streamed.npy",
    log:
        "results/logs/stream_environments/{name}/{start}-{stop}.log",
    resources:
        mem_mb=memory(400),
        runtime=minutes(environment_minutes),
    script:
        "../../scripts/stream_environments.py"


rule summarise_environments:
    input:
        recipe=recipe("summarise_environments", environment_tallies),
    output:
        agreement="results/environments/{name}/agreement.csv",
        any_disagreement="results/environments/{name}/any_disagreement.csv",
    log:
        "results/logs/summarise_environments/{name}.log",
    localrule: True
    resources:
        mem_mb=memory(200),
        runtime=minutes(2),
    script:
        "../../scripts/summarise_environments.py"


rule draw_environments:
    input:
        recipe=recipe(
            "draw_environments",
            lambda w: {
                "figures": settings.figures.model_dump(),
                "studies": {
                    name: {
                        "sweeps": study.sweeps,
                        "agreement": Path(f"results/environments/{name}/agreement.csv"),
                        "any": Path(f"results/environments/{name}/any_disagreement.csv"),
                    }
                    for name, study in settings.environments.items()
                },
            },
        ),
    output:
        figure_files(
            "Random environments",
            {
                f"environments_{name}_{kind}": f"environments_{kind}"
                for name, study in settings.environments.items()
                for kind in (["pairs", "sweep"] if study.sweeps else ["pairs"])
            },
        ),
    log:
        "results/logs/draw_environments.log",
    localrule: True
    resources:
        mem_mb=memory(400),
        runtime=minutes(5),
    script:
        "../../scripts/draw_environments.py"


targets += rules.draw_environments.output
targets += expand(rules.summarise_environments.output, name=settings.environments)
