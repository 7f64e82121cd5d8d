from dataclasses import replace

from vuma.files.models import read_model, write_model
from vuma.files.payoffs import read_payoffs
from vuma.files.spaces import read_space
from vuma.pipeline.job import run_job
from vuma.studies.tasks import covariation, selection_task

with run_job(snakemake) as job:
    source = job.settings
    if source["file"]:
        model = read_model(source["file"], source["payoffs"])
    else:
        if source["space"]:
            model = read_space(source["space"], source["ignore"]).model()
        elif source["selection_task"]:
            model = selection_task(**source["selection_task"])
        else:
            model = covariation(**source["covariation"])
        if source["payoffs"]:
            model = replace(model, payoffs=read_payoffs(source["payoffs"], model.hypotheses))
    write_model(model, job.output.model)
