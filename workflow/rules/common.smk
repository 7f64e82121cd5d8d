from vuma.pipeline.recipes import recipe_inputs

SCRIPTS = Path(str(workflow.current_basedir)).parent.parent / "scripts"


wildcard_constraints:
    name=r"[\w-]+",
    start=r"\d+",
    stop=r"\d+",


def recipe(rule_name, settings_for):
    """The input that reruns a job whenever its settings, the user's files or its code change."""
    script = SCRIPTS / f"{rule_name}.py"
    return lambda wildcards: recipe_inputs(script, dict(wildcards.items()), settings_for(wildcards))


def memory(megabytes):
    """Memory that grows with each retry."""
    return lambda wildcards, attempt: megabytes * attempt


def model_file(name):
    """The file of a model in the config, or of a design."""
    if name in settings.models:
        return settings.models[name].file or Path(f"results/models/{name}/model.csv")
    return Path(f"results/designs/{name}/model.csv")


def figure_files(category, captions):
    """The PNG and PDF of each figure, given its name and the name of its caption."""
    files = []
    for name, caption in captions.items():
        files.append(report(f"results/figures/{name}.png", f"../captions/{caption}.rst", category))
        files.append(f"results/figures/{name}.pdf")
    return files
