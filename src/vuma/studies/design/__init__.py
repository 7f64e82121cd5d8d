"""Designing an experiment: stimuli that separate norms, a sample size, and materials."""
