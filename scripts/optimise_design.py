from vuma.files.designs import DesignSettings, design_from
from vuma.files.models import write_model
from vuma.files.results import write_table
from vuma.pipeline.job import run_job

with run_job(DesignSettings) as job:
    design = design_from(job.settings)
    write_model(design.model, job.output.model)
    write_table(design.separation, job.output.separation)
    write_table(design.predictions, job.output.predictions)
