# A new experiment: stimuli that tell norms apart, their materials, and how many people they need.
# Run it with `snakemake --cores all`. docs/designs.md explains every key.

designs:
  first_design: # results/designs/first_design/ gets the model, the sheets and the online experiment
    norms: [diagnosticity, information_gain, probability_gain] # replace these with your rivals
    questions: 3
    prior: [0.5, 0.9] # the range of the commoner species' probability
    likelihood: [0.05, 0.95] # the range of a feature's probability in a species
    step: 0.05 # every probability is a multiple of this
    response: rank # or choice
    searches: 1 # a quick search; leave it out for the design that you will run

# Simulated participants take the experiment, and are analysed as real ones would be.
power:
  simulated_studies:
    models: first_design
    noise: 0.3 # 0 is none, and 1 is random responding
    targets: 0.8
    simulations: 20 # a rough first look; leave it out before you commit to a sample
