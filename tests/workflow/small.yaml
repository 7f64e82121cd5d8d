# Every stage, small enough to run in seconds.
seed: 1
norms: [diagnosticity, information_gain, probability_gain]
reference_trials: 2000
figures: {dpi: 50}

models:
  vuma_experiment: resources/nelson2005/vuma_experiment.csv
  cards: {selection_task: {p: 0.22, q: 0.27, error: 0.1}}

environments:
  few: {trials: 15000, questions: [2, 3], trials_per_job: 8000}

limiting_cases:
  priors: [0.3, 0.7]

participants:
  nelson:
    model: vuma_experiment
    file: resources/nelson2005/rankings.csv
    heat_map: {orders: [1, 2], degrees: [1, 2]}

plans:
  two_questions: {model: vuma_experiment, budget: 2}

sparse:
  small: {hypotheses: 20, queries: 12, games: 4000}

number_rules:
  paper: {file: resources/perfors_navarro2009/rules.csv}

designs:
  pair: {norms: [information_gain, impact], questions: 2, step: 0.1, searches: 1, sweeps: 5}

power:
  pair: {models: pair, noise: 0.3, participants: [10, 20], simulations: 10}
