# Every parameter of the default run. docs/config.md explains the keys.
# Paths start from this folder. Leave a section out to switch its stage off.

seed: 2005
norms: [diagnosticity, log_diagnosticity, information_gain, kl_distance, probability_gain, impact]
reference_trials: 100000 # random trials behind each norm's preference scale
figures: {dpi: 200, font_size: 9}

# Belief models to score: a file, or a task built from its parameters. These are Nelson's (2005).
models:
  skov_sherman: resources/nelson2005/skov_sherman.csv # Table 3
  slowiaczek: resources/nelson2005/slowiaczek.csv # Table 4
  baron_experiment_4: resources/nelson2005/baron_experiment_4.csv # Table 5
  baron_experiments_5_6: resources/nelson2005/baron_experiments_5_6.csv # Table 6
  selection_task: {selection_task: {p: 0.22, q: 0.27, error: 0.1}} # Table 8
  selection_task_rare_errors: {selection_task: {p: 0.22, q: 0.27, error: 0.01}}
  selection_task_no_errors: {selection_task: {p: 0.22, q: 0.27, error: 0}}
  covariation: {covariation: {x: 0.1, y: 0.1, correlation: 0.5}} # Table 9
  vuma_experiment: resources/nelson2005/vuma_experiment.csv # Table 10
  natural_environment: resources/nelson2005/natural_environment.csv # Table 12
  worked_example: resources/nelson2005/worked_example.csv # Table A1
  dependence: resources/examples/dependence.csv # for the plan of this name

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

# Simulation 2: the two questions on which each pair of norms disagrees most, at each prior.
limiting_cases:
  priors: {start: 0.5, stop: 0.995, step: 0.005}
  margin: 0.0001 # a feature probability is 0, 1, or at least this far from both

# Twenty questions (Perfors and Navarro, 2009), played by a learner who holds `explicit` rules.
# The rules are random, or the rows of a `space` file. A list of values makes a sweep.
sparse:
  twenty_questions: {hypotheses: 128, queries: 50, sparsity: 0.2, explicit: 7, games: 100000}
  useless_queries: {skip_useless: [false, true], games: 20000}
  sparsity:
    sparsity: [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7]
    explicit: [1, 3, 7, 31, 128]
    games: 2000
  zoo: {space: resources/zoo.csv, ignore: [type], explicit: 7, games: 20000}
  number_game: {space: resources/number_game.csv, explicit: 7, games: 500}

# Which norm do people follow? Nelson's ranking experiment, and the mean ratings of Baron, Beattie
# and Hershey (1988). `response` is rank, ordering, rating, choice or selection.
participants:
  vuma_experiment:
    model: vuma_experiment
    file: resources/nelson2005/rankings.csv
    response: rank
    unreported: # Table 11 gives only their mean correlations: in n and the means, not in the fits
      count: 26
      mean_spearman:
        diagnosticity: 0.04
        log_diagnosticity: 0.21
        information_gain: 0.26
        kl_distance: 0.26
        probability_gain: 0.20
        impact: 0.20
  simulated_guess_who: # simulated players, not people: a log of games on the zoo's animals
    model: {space: resources/zoo.csv, ignore: [type, legs]}
    file: resources/examples/simulated_guess_who.csv
    response: choice
    sequence: {game: game, step: step, answer: answer}
    condition: group
    norms: [information_gain, probability_gain, positive_test]
  wason_abstract: # pooled rates for abstract rules, from Ragni, Kola and Johnson-Laird (2018)
    model: selection_task
    file: resources/ragni2018/abstract_rates.csv
    response: rating # rates; people's own cards would be a `selection`
    averaged: true
    fit: [p, q]
  baron_4:
    model: baron_experiment_4
    file: resources/nelson2005/baron_ratings_4.csv
    response: rating
    averaged: true # means over people, so nothing is tested or fitted
  baron_5:
    model: baron_experiments_5_6
    file: resources/nelson2005/baron_ratings_5.csv
    response: rating
    averaged: true
    questions: [test 2, test 3, test 4, test 5, test 6, test 7, test 8, test 9, test 10]
  baron_6:
    model: baron_experiments_5_6
    file: resources/nelson2005/baron_ratings_6.csv
    response: rating
    averaged: true
    questions: [test 2, test 3, test 4, test 5, test 6, test 7, test 8, test 9, test 10]

# The sparsity of number rules that people listed. The paper's text names these, without counts.
number_rules:
  perfors_navarro:
    file: resources/perfors_navarro2009/rules.csv
    range: [1, 1000]
    min_count: 2 # the figure shows rules that at least this many people listed
    threshold: 0.2 # a rule is sparse at or below this

# The next experiment, with its materials: the stimuli whose weakest pair of norms is separated
# most, and three rankings that tell the same norms apart with the fewest people.
designs:
  five_norms:
    norms: [diagnosticity, log_diagnosticity, information_gain, probability_gain, impact]
    questions: 4
    prior: [0.5, 0.95]
    likelihood: [0, 1]
    step: 0.01
    materials: {format: percentages, training_trials: 1000}
  fewest_people:
    norms: [diagnosticity, log_diagnosticity, information_gain, probability_gain, impact]
    objective: power
    environments: 3
    response: rank
    questions: 4
    prior: [0.5, 0.95]
    searches: 1
    sweeps: 50

# How many participants? Simulated studies of designs or models, side by side.
power:
  rankings:
    models: [fewest_people, five_norms, vuma_experiment]
    noise: 0.3
    targets: 0.8
    simulations: 50 # enough to compare designs; leave it out before you commit to a sample

# Sequences of questions: the best plan beside each norm's greedy plan.
plans:
  zoo: {space: resources/zoo.csv, ignore: [type], max_nodes: 1000000, levels: 3}
  two_questions: {model: natural_environment, budget: 2}
  until_sure: {model: natural_environment, confidence: 0.99}
  dependence: {model: dependence, joint: resources/examples/dependence_joint.csv, budget: 2}
  random_spaces:
    random: {spaces: 50, hypotheses: [10, 20, 40], questions: 20, sparsity: 0.2, priors: equal}
