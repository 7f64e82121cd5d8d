# Snakemake reads this for every run.
rerun-triggers: [mtime, input] # each job's recipe, an input, covers its settings and its code
rerun-incomplete: true
show-failed-logs: true
scheduler: greedy # the default solver takes longer than most jobs here
