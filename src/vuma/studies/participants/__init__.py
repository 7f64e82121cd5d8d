"""Which norm do people follow? Counts, correlations and a noisy-choice model of their responses."""
