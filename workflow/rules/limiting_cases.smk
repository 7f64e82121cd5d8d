import zlib
from itertools import combinations

from vuma.norms.names import distinct, norm_name


def norm_slug(spec):
    """A norm's name as part of a file name."""
    name = norm_name(spec)
    return (
        name
        if name.isidentifier()
        else f"{name.partition('(')[0].strip()}_{zlib.crc32(name.encode())}"
    )


CASE_NORMS = {norm_slug(spec): spec for spec in distinct(settings.norms_without_payoffs)}
CASE_PRIORS = settings.limiting_cases.jobs()


rule draw_reference_sample:
    input:
        recipe=recipe(
            "draw_reference_sample",
            lambda w: {"seed": settings.seed, "trials": settings.reference_trials},
        ),
    output:
        sample="results/limiting_cases/reference_sample.npy",
    log:
        "results/logs/draw_reference_sample.log",
    localrule: True
    resources:
        mem_mb=memory(500),
        runtime=minutes(2),
    script:
        "../../scripts/draw_reference_sample.py"


rule find_limiting_cases:
    input:
        recipe=recipe(
            "find_limiting_cases",
            lambda w: {
                "norms": [CASE_NORMS[w.a], CASE_NORMS[w.b]],
                "priors": CASE_PRIORS[int(w.part)],
                "margin": settings.limiting_cases.margin,
            },
        ),
        sample=rules.draw_reference_sample.output.sample,
    output:
        features="results/limiting_cases/pairs/{a}-{b}-{part}.npy",
    log:
        "results/logs/find_limiting_cases/{a}-{b}-{part}.log",
    resources:
        mem_mb=memory(500),
        runtime=minutes(10),
    script:
        "../../scripts/find_limiting_cases.py"


rule summarise_limiting_cases:
    input:
        recipe=recipe(
            "summarise_limiting_cases",
            lambda w: {
                "norms": list(CASE_NORMS.values()),
                "priors": settings.limiting_cases.priors,
                "parts": [
                    Path(f"results/limiting_cases/pairs/{a}-{b}-{part}.npy")
                    for a, b in combinations(CASE_NORMS, 2)
                    for part in range(len(CASE_PRIORS))
                ],
            },
        ),
        sample=rules.draw_reference_sample.output.sample,
    output:
        cases="results/limiting_cases/cases.csv",
        scales="results/limiting_cases/scales.csv",
    log:
        "results/logs/summarise_limiting_cases.log",
    localrule: True
    resources:
        mem_mb=memory(500),
        runtime=minutes(5),
    script:
        "../../scripts/summarise_limiting_cases.py"


rule draw_limiting_cases:
    input:
        recipe=recipe("draw_limiting_cases", lambda w: settings.figures.model_dump()),
        cases=rules.summarise_limiting_cases.output.cases,
    output:
        figure_files("Limiting cases", {"limiting_cases": "limiting_cases"}),
    log:
        "results/logs/draw_limiting_cases.log",
    localrule: True
    resources:
        mem_mb=memory(400),
        runtime=minutes(5),
    script:
        "../../scripts/draw_limiting_cases.py"


targets += rules.summarise_limiting_cases.output + rules.draw_limiting_cases.output
