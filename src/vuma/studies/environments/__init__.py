"""Simulation 1 of Nelson (2005): how often the norms disagree in random environments."""
