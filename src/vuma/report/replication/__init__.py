"""The papers' printed numbers and claims, each beside what the run gives for it."""
