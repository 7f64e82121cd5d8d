"""Whether Markov chains have found their posterior (Gelman et al., 2013, chapter 11)."""

import numpy as np

from vuma.beliefs import Floats

CONVERGED = 1.05  # R-hat must be under this


def diagnose(draws: Floats) -> tuple[Floats, Floats]:
    """Split R-hat (...) and the effective sample size (...) of `draws` (D, chains, ...)."""
    length = len(draws) // 2
    halves = np.concatenate([draws[:length], draws[-length:]], axis=1)
    means = halves.mean(0)
    spectrum = np.abs(np.fft.rfft(halves - means, 2 * length, axis=0)) ** 2
    covariance = np.fft.irfft(spectrum.mean(1), axis=0)[: length // 2 * 2] / length
    within = covariance[0] * length / (length - 1)
    total = covariance[0] + means.var(0, ddof=1)
    varies = total > 1e-20  # a share is constant if no other is possible
    total = np.where(varies, total, 1)
    correlation = np.where(varies, 1 - (within - covariance) / total, 0)
    # Geyer's (1992) rule: sums of neighbouring correlations count while they fall, down to 0.
    pairs = np.minimum.accumulate(correlation[::2] + correlation[1::2], axis=0)
    steps = np.maximum(2 * np.maximum(pairs, 0).sum(0) - 1, 1)
    r_hat = np.where(varies, np.sqrt(total / np.maximum(within, 1e-30)), 1.0)
    return r_hat, length * halves.shape[1] / steps
