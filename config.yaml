# Every parameter of the default run. docs/config.md explains the keys.
# Paths start from this folder. Leave a section out to switch its stage off.

seed: 2005
norms: [diagnosticity, log_diagnosticity, information_gain, kl_distance, probability_gain, impact]
reference_trials: 100000 # random trials behind each norm's preference scale
figures: {dpi: 200, font_size: 9}

# Simulation 1 of Nelson (2005): how often the norms disagree in random environments.
# Without `prior` it is drawn uniformly. A list of values makes a sweep.
environments:
  many_features:
    trials: 10000
    prior: 0.5
    questions: [2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20]
  random_priors: {trials: 1000000}
  equal_priors: {trials: 1000000, prior: 0.5}
  rare_features: {trials: 1000000, likelihood: [0, 0.5]}
