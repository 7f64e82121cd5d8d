"""The defaults that the config and the Python functions share, where no class holds them."""

SEED = 2005
REFERENCE_TRIALS = 100_000  # random trials behind each norm's preference scale
SWEEPS = 100  # of a search for a design
MAX_NODES = 1_000_000  # of a search for a plan
EXPLICIT = 7  # rules that a learner holds, as in Perfors and Navarro (2009, Figure 1)
