# A log of games: do two groups choose their questions differently? Run `snakemake --cores all`.
# The players in simulated_log.csv are simulated. docs/games.md walks through this study.
# zoo.csv is by Richard Forsyth (1990), from the UCI Machine Learning Repository,
# doi:10.24432/C5R59V, under CC BY 4.0.

norms: [information_gain, probability_gain, positive_test]

participants:
  simulated_players: # the study's name in results/
    title: Guess Who with animals
    # Replace the space with yours: a row for each possible secret, a column for each question.
    model: {space: zoo.csv, ignore: [type, legs]}
    file: simulated_log.csv # replace it with your log: a row for each question asked
    response: choice
    sequence: {game: game, step: step, answer: answer} # the names of these columns in the log
    condition: group # a column to compare by; leave it out if there is one group
