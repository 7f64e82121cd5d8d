from vuma.config.root import is_false
from vuma.pipeline.recipes import write_recipe
from vuma.pipeline.steering import Steering

SCRIPTS = Path(str(workflow.current_basedir)).parent.parent / "scripts"
NORM_FILES = {name: norm.files for name, norm in settings.own_norms.items()}
RESPONSE_FILES = {file for study in settings.participants.values() for file in study.file}

# On a cluster, the processes of Snakemake and Slurm that start a job count against its memory.
OVERHEAD_MB = 300

# A stage that is switched off with `false` is expected back, and keeps its files.
steering = Steering(workflow, [s for s in STAGES if not is_false(config.get(s))], targets)


wildcard_constraints:
    name=r"[\w-]+",
    start=r"\d+",
    stop=r"\d+",


def recipe(rule_name, settings_for):
    """The input that reruns a job whenever its results are not what a clean build would give."""

    def inputs(wildcards):
        script, named = SCRIPTS / f"{rule_name}.py", dict(wildcards.items())
        file, built = write_recipe(
            script, named, settings_for(wildcards), NORM_FILES, RESPONSE_FILES
        )
        steering.judge(rule_name, named, file)
        return [str(path) for path in (file, *built)]

    return inputs


def growing(amount, wildcards, attempt):
    return attempt * (amount(wildcards) if callable(amount) else amount)


def memory(megabytes):
    """Memory that grows with each retry, from a number or a function of the wildcards."""

    def request(wildcards, attempt):
        alone = workflow.local_exec and workflow.is_main_process
        return growing(megabytes, wildcards, attempt) + (0 if alone else OVERHEAD_MB)

    return request


def minutes(count):
    """A run time that grows with each retry, from a number or a function of the wildcards."""
    return lambda wildcards, attempt: growing(count, wildcards, attempt)


def model_file(name):
    """The file of a model in the config, or of a design; for a set of them, their folder."""
    if name in settings.models:
        return settings.models[name].ready or Path(f"results/models/{name}/model.csv")
    made = "models" if settings.designs[name].is_set else "model.csv"
    return Path("results/designs", name, made)


def figure_files(category, captions):
    """The PNG and PDF of each figure, given its name and the name of its caption."""
    files = []
    for name, caption in captions.items():
        files.append(report(f"results/figures/{name}.png", f"../captions/{caption}.rst", category))
        files.append(f"results/figures/{name}.pdf")
    return files
