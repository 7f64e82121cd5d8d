"""Merits: values of usefulness that stay in order where they are too small for a float."""

import numpy as np

from vuma.beliefs import Floats

_NORMAL = np.finfo(float).smallest_normal
_LIFTED = np.log(1e-100)  # still nothing in any table, yet safe to square


def packed(sign: Floats, log_size: Floats) -> Floats:
    """The values, with those that would underflow packed in order into the subnormal numbers."""
    beyond = np.maximum(np.log(_NORMAL) - log_size, 0)
    size: Floats = np.exp(np.maximum(log_size, np.log(_NORMAL))) / (1 + beyond)
    return sign * size


def log_usefulness(merit: Floats) -> Floats:
    """ln |usefulness| from any norm's merit, with the packing undone."""
    size = np.abs(merit)
    with np.errstate(divide="ignore", over="ignore"):
        return np.where(size < _NORMAL, np.log(_NORMAL) + 1 - _NORMAL / size, np.log(size))


def in_proportion(merits: Floats) -> Floats:
    """Merits (S, Q), with each row that underflows scaled up until its largest is 1e-100."""
    logs = log_usefulness(merits)
    lift = _LIFTED - logs.max(axis=1, keepdims=True)
    rows = ((merits != 0) & (np.abs(merits) < _NORMAL)).any(axis=1) & (lift[:, 0] > 0)
    scaled = merits.copy()
    scaled[rows] = packed(np.sign(merits[rows]), logs[rows] + lift[rows])
    return scaled
