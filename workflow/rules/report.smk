from vuma.pipeline.home import HOME
from vuma.report.provenance import shareable, versions
from vuma.report.replication.published import read_published

PUBLISHED = HOME / "resources/published"


report: "../captions/workflow.rst"


def stage_results(folders=("",)):
    """The stages' tables in these folders of results/."""
    files = {file.removeprefix("results/"): Path(file) for file in targets}
    return {
        name: file
        for name, file in files.items()
        if name.endswith(".csv") and name.startswith(folders)
    }


def paper_run(wildcards):
    """The settings and results of the papers' own studies, so that no other study reruns this."""
    everything, config, folders = settings.model_dump(), {}, []
    for key in sorted({key for row in read_published(PUBLISHED) for key in row.study.split()}):
        stage, _, name = key.partition(".")
        if not name:
            config[stage] = everything[stage]
        elif name in everything[stage]:
            config.setdefault(stage, {})[name] = everything[stage][name]
        folders.append(f"{key.replace('.', '/')}/")
    results = stage_results(tuple(folders))
    if settings.limiting_cases:
        sample = "limiting_cases/reference_sample.npy"
        results[sample] = Path("results", sample)
    models = {name: model_file(name) for name in config.get("models", ())}
    return {"published": PUBLISHED, "run": {"config": config, "results": results, "models": models}}


def studies(stage):
    """A stage's studies by name. The one study of limiting cases has none."""
    section = getattr(settings, stage)
    return section if isinstance(section, dict) else {"": section}


def whole_run(wildcards):
    results = stage_results()
    config = {
        stage: {
            name: study.report_settings() if stage == "participants" else {}
            for name, study in studies(stage).items()
        }
        for stage in dict.fromkeys(name.partition("/")[0] for name in results)
    }
    models = {name: model_file(name) for name in [*settings.models, *settings.designs]}
    return {"config": config, "results": results, "models": models}


def report_page(wildcards):
    run = whole_run(wildcards)
    for stage, named in run["config"].items():
        for name, study in studies(stage).items():
            named[name] |= {"title": study.title, "note": study.note}
    figures = {
        Path(file).stem: {
            "image": Path(file),
            "pdf": Path(file).with_suffix(".pdf"),
            "caption": Path(str(file.flags["report"].caption)),
        }
        for stage_rule in workflow.rules
        for file in stage_rule.output
        if file.endswith(".png")
    }
    given = settings.model_dump(exclude_unset=True, exclude_none=True)
    page = {
        "figures": figures,
        "config": shareable({**settings.pick("seed", "norms"), **given}),
        "versions": versions(),
        "dpi": settings.figures.dpi,
        "title": settings.title,
        "note": settings.note,
    }
    return {"run": run, "page": page}


rule replicate_papers:
    input:
        recipe=recipe("replicate_papers", paper_run),
    output:
        table=report("results/replication.csv", "../captions/replication.rst", "Replication"),
    log:
        "results/logs/replicate_papers.log",
    localrule: True
    resources:
        mem_mb=memory(400),
        runtime=minutes(2),
    script:
        "../../scripts/replicate_papers.py"


rule write_tables:
    input:
        recipe=recipe("write_tables", whole_run),
    output:
        tables=directory("results/tables"),
    log:
        "results/logs/write_tables.log",
    localrule: True
    resources:
        mem_mb=memory(400),
        runtime=minutes(5),
    script:
        "../../scripts/write_tables.py"


rule write_report:
    input:
        recipe=recipe("write_report", report_page),
        replication=rules.replicate_papers.output.table,
    output:
        page=report("results/report.html", "../captions/report.rst", "Report"),
    log:
        "results/logs/write_report.log",
    localrule: True
    resources:
        mem_mb=memory(400),
        runtime=minutes(5),
    script:
        "../../scripts/write_report.py"
