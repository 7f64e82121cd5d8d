# Every parameter of the default run. docs/config.md explains the keys.
# Paths start from this folder. Leave a section out to switch its stage off.

title: Which question should you ask?
seed: 2005
norms: [diagnosticity, log_diagnosticity, information_gain, kl_distance, probability_gain, impact]
reference_trials: 100000 # random trials behind each norm's preference scale
figures: {dpi: 200, font_size: 9}

# Belief models to score: a file, or a task built from its parameters. These are Nelson's (2005).
models:
  skov_sherman:
    title: Skov and Sherman's features (Nelson's Table 3)
    file: resources/nelson2005/skov_sherman.csv
  slowiaczek:
    title: Slowiaczek and colleagues' features (Nelson's Table 4)
    file: resources/nelson2005/slowiaczek.csv
  baron_experiment_4:
    title: Medical tests, experiment 4 (Nelson's Table 5)
    file: resources/nelson2005/baron_experiment_4.csv
  baron_experiments_5_6:
    title: Medical tests, experiments 5 and 6 (Nelson's Table 6)
    file: resources/nelson2005/baron_experiments_5_6.csv
  selection_task:
    title: Wason's selection task (Nelson's Table 8)
    selection_task: {p: 0.22, q: 0.27, error: 0.1}
  selection_task_rare_errors:
    title: The selection task with rare exceptions
    selection_task: {p: 0.22, q: 0.27, error: 0.01}
  selection_task_no_errors:
    title: The selection task with no exceptions
    selection_task: {p: 0.22, q: 0.27, error: 0}
  covariation:
    title: Judging covariation (Nelson's Table 9)
    covariation: {x: 0.1, y: 0.1, correlation: 0.5}
  vuma_experiment:
    title: Creatures of planet Vuma (Nelson's Table 10)
    file: resources/nelson2005/vuma_experiment.csv
  natural_environment:
    title: Guessing a person's gender (Nelson's Table 12)
    file: resources/nelson2005/natural_environment.csv
  worked_example:
    title: A worked example (Nelson's Table A1)
    file: resources/nelson2005/worked_example.csv
  dependence: # for the plan of this name
    title: A made-up model with dependent features
    file: resources/examples/dependence.csv

# Simulation 1 of Nelson (2005): how often the norms disagree in random environments.
# Without `prior` it is drawn uniformly. A list of values makes a sweep.
environments:
  many_features:
    title: From 2 to 20 questions on offer
    trials: 10000
    prior: 0.5
    questions: [2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20]
  random_priors:
    title: Two questions, with a random prior
    trials: 1000000
  equal_priors:
    title: Two questions, with equal priors
    trials: 1000000
    prior: 0.5
  rare_features:
    title: Two questions about rare features
    trials: 1000000
    likelihood: [0, 0.5]

# Simulation 2: the two questions on which each pair of norms disagrees most, at each prior.
limiting_cases:
  priors: {start: 0.5, stop: 0.995, step: 0.005}
  margin: 0.0001 # a feature probability is 0, 1, or at least this far from both

# Twenty questions (Perfors and Navarro, 2009), played by a learner who holds `explicit` rules.
# The rules are random, or the rows of a `space` file. A list of values makes a sweep.
sparse:
  twenty_questions:
    title: Twenty questions, where a rule says yes to one query in five
    hypotheses: 128
    queries: 50
    sparsity: 0.2
    explicit: 7
    games: 100000
  useless_queries:
    title: Skipping the queries that can tell nothing
    skip_useless: [false, true]
    games: 20000
  sparsity:
    title: From sparse to dense rules, with few or many in mind
    sparsity: [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7]
    explicit: [1, 3, 7, 31, 128]
    games: 2000
  zoo:
    title: Guessing an animal
    space: resources/zoo.csv
    ignore: [type]
    explicit: 7
    games: 20000
  number_game:
    title: Guessing a rule about numbers
    space: resources/number_game.csv
    explicit: 7
    games: 500

# Which norm do people follow? Nelson's ranking experiment, and the mean ratings of Baron, Beattie
# and Hershey (1988). `response` is rank, ordering, rating, choice or selection.
participants:
  vuma_experiment:
    title: Students rank four questions (Nelson, 2005)
    note: >-
      Nelson tested 151 people, excluded 3, and printed the rankings of 122 of the other 148.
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
    title: Novices and experts play Guess Who
    simulated: true
    model: {space: resources/zoo.csv, ignore: [type, legs]}
    file: resources/examples/simulated_guess_who.csv
    response: choice
    sequence: {game: game, step: step, answer: answer}
    condition: group
    norms: [information_gain, probability_gain, positive_test]
  wason_abstract: # pooled rates for abstract rules, from Ragni, Kola and Johnson-Laird (2018)
    title: Wason's task with abstract rules (Ragni, Kola and Johnson-Laird, 2018)
    model: selection_task
    file: resources/ragni2018/abstract_rates.csv
    response: rating # rates; people's own cards would be a `selection`
    averaged: true
    fit: [p, q]
  baron_4:
    title: Rating medical tests, experiment 4 (Baron, Beattie and Hershey, 1988)
    model: baron_experiment_4
    file: resources/nelson2005/baron_ratings_4.csv
    response: rating
    averaged: true # means over people, so nothing is tested or fitted
  baron_5:
    title: Rating medical tests, experiment 5
    model: baron_experiments_5_6
    file: resources/nelson2005/baron_ratings_5.csv
    response: rating
    averaged: true
    questions: [test 2, test 3, test 4, test 5, test 6, test 7, test 8, test 9, test 10]
  baron_6:
    title: Rating medical tests, experiment 6
    model: baron_experiments_5_6
    file: resources/nelson2005/baron_ratings_6.csv
    response: rating
    averaged: true
    questions: [test 2, test 3, test 4, test 5, test 6, test 7, test 8, test 9, test 10]

# The sparsity of number rules that people listed. The paper's text names these, without counts.
number_rules:
  perfors_navarro:
    title: Rules that people listed (Perfors and Navarro, 2009)
    note: >-
      This rests on the 11 rules that the paper's text names, of the 70 that people listed, so it
      cannot be compared with the paper's 83%.
    file: resources/perfors_navarro2009/rules.csv
    range: [1, 1000]
    min_count: 2 # the figure shows rules that at least this many people listed
    threshold: 0.2 # a rule is sparse at or below this

# The next experiment, with its materials: the stimuli whose weakest pair of norms is separated
# most, and three rankings that tell the same norms apart with the fewest people.
designs:
  five_norms:
    title: Four questions that separate five norms
    norms: [diagnosticity, log_diagnosticity, information_gain, probability_gain, impact]
    questions: 4
    prior: [0.5, 0.95]
    likelihood: [0, 1]
    step: 0.01
    materials: {format: percentages, training_trials: 1000}
  fewest_people:
    title: Three rankings chosen to need few people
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
    title: The two designs beside Nelson's own
    note: So few simulations can compare designs, but are too rough to commit to a sample.
    models: [fewest_people, five_norms, vuma_experiment]
    noise: 0.3
    targets: 0.8
    simulations: 50 # enough to compare designs; leave it out before you commit to a sample

# Sequences of questions: the best plan beside each norm's greedy plan.
plans:
  zoo:
    title: Guessing an animal
    space: resources/zoo.csv
    ignore: [type]
    max_nodes: 1000000
    levels: 3
  two_questions:
    title: Guessing a person's gender in two questions
    model: natural_environment
    budget: 2
  until_sure:
    title: Guessing a person's gender until 99% sure
    model: natural_environment
    confidence: 0.99
  dependence:
    title: Features that depend on each other
    model: dependence
    joint: resources/examples/dependence_joint.csv
    budget: 2
  random_spaces:
    title: Random spaces of hypotheses
    random: {spaces: 50, hypotheses: [10, 20, 40], questions: 20, sparsity: 0.2, priors: equal}
