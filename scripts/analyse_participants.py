from vuma.files.model_sets import read_named
from vuma.files.responses import read_responses
from vuma.files.results import write_table
from vuma.pipeline.job import run_job
from vuma.studies.participants.analysis import analyse
from vuma.studies.participants.entropy_map import entropy_map
from vuma.studies.participants.predictions import asked_questions
from vuma.studies.participants.summaries import Unreported

DESIGNS = "results/designs"

with run_job(snakemake) as job:
    study = job.settings
    models = read_named(study["models"])
    asked = asked_questions(models, study["questions"])
    designs = read_named({n: f for n, f in study["models"].items() if f.is_relative_to(DESIGNS)})
    responses = read_responses(questions=asked, models=models, designs=designs, **study["reading"])
    unreported = study["unreported"] and Unreported(**study["unreported"])
    tables = analyse(
        responses, models, study["norms"], study["seed"], unreported, **study["analysis"]
    )
    for name, table in tables._asdict().items():
        write_table(table, getattr(job.output, name))
    write_table(entropy_map(responses, models, **study["heat_map"]), job.output.sharma_mittal)
