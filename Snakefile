from pathlib import Path

from snakemake.exceptions import WorkflowError

from vuma.config.repeats import refuse_repeated_keys
from vuma.config.root import load_config
from vuma.errors import InputError
from vuma.pipeline.steering import shorten_output

shorten_output(workflow)

# Config files merge, so config.yaml would leave its studies in a user's --configfile.
if not workflow.overwrite_configfiles:

    configfile: "config.yaml"


try:
    for file in workflow.configfiles:
        refuse_repeated_keys(Path(file))
    settings = load_config(config)
except InputError as error:
    raise WorkflowError(str(error)) from None

STAGES = (
    "models",
    "environments",
    "limiting_cases",
    "sparse",
    "participants",
    "number_rules",
    "designs",
    "power",
    "plans",
)
targets = []  # each stage adds its final files


include: "workflow/rules/common.smk"


for stage in STAGES:
    if getattr(settings, stage):

        include: f"workflow/rules/{stage}.smk"


if settings.designs:

    include: "workflow/rules/online.smk"


include: "workflow/rules/report.smk"


rule all:
    default_target: True
    input:
        targets,
        rules.write_tables.output,
        rules.write_report.output,
