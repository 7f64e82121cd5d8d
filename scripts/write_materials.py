from vuma.files.models import read_model
from vuma.files.results import write_table
from vuma.files.stimuli import write_sheets
from vuma.pipeline.job import run_job
from vuma.studies.design.materials import counterbalance, key, response_sheet, training_trials
from vuma.studies.design.story import Story

with run_job(snakemake) as job:
    model = read_model(job.input.model)
    sheets = counterbalance(model, job.settings["sheets"])
    frequencies = job.settings["format"] == "frequencies"
    write_sheets(sheets, Story(**job.settings["story"]), job.output.sheets, frequencies=frequencies)
    write_table(key(sheets), job.output.key)
    write_table(response_sheet(model, sheets), job.output.responses)
    trials = training_trials(model, job.settings["training_trials"], job.settings["seed"])
    write_table(trials, job.output.training)
