from vuma.files.results import write_table
from vuma.files.rule_lists import read_rule_list
from vuma.pipeline.job import run_job
from vuma.studies.number_rules.listings import rule_table, summary

with run_job(snakemake) as job:
    listing = read_rule_list(job.settings["file"])
    rules = rule_table(listing, *job.settings["range"], job.settings["min_count"])
    write_table(rules, job.output.rules)
    write_table(summary(rules, job.settings["threshold"], listing.participants), job.output.summary)
