"""Sequences of questions: the best plan, and the plan of each norm that looks one step ahead."""
