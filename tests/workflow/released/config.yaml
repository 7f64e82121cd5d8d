seed: 1
norms: [information_gain, probability_gain, impact]
models:
  as_printed: experiment/model.csv
participants:
  simulated:
    model: as_printed
    file: experiment/simulated_responses.csv
    key: experiment/key.csv
sparse:
  animals: {space: animals.csv, ignore: [kind], explicit: 3, games: 100, shuffled: false}
plans:
  animals: {space: animals.csv, ignore: [kind]}
