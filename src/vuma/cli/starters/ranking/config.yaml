# A ranking study: which norm do people follow? Run it with `snakemake --cores all`.
# The people in simulated_export.csv are simulated. docs/tutorial.md walks through this study.

norms: [diagnosticity, log_diagnosticity, information_gain, probability_gain, impact]

# What people were told. Replace it with yours, naming the questions as your survey does.
models:
  moths: moths.csv

participants:
  simulated_pilot: # the study's name in results/
    title: Which feature of a moth do people check first?
    model: moths
    file: simulated_export.csv # replace it with your export, as you downloaded it
    response: rank # or ordering, rating, choice, selection
