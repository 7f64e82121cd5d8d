# Snakemake reads this for every run.
rerun-triggers: [mtime] # the least that Snakemake allows: vuma finds stale results by their content
rerun-incomplete: true
show-failed-logs: true
scheduler: greedy # the default solver takes longer than most jobs here
