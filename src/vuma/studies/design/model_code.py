"""The code by which printed materials identify their model.

Codes are on paper, so no release may change how they are made.
"""

import hashlib
import json
import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from vuma.beliefs import BeliefModel, Floats

CODE = "model_code"  # the column that holds it
WELL_FORMED = re.compile(r"M[0-9A-F]{10}")  # the letter keeps a spreadsheet from reading a number


def model_code(model: BeliefModel) -> str:
    """A digest of the model's names, its probabilities to six decimals, and any payoffs.

    The order of questions, answers, hypotheses and decisions does not count, nor case or spacing.
    """
    hypotheses = _by_name(model.hypotheses)
    columns = [h for _, h in hypotheses]
    content = [[name for name, _ in hypotheses], _millionths(model.prior[columns])]
    rows = [
        [question, answer, _millionths(model.likelihood[q, columns, a])]
        for question, q in _by_name(model.questions)
        for answer, a in _by_name(model.answers[q])
    ]
    parts: list[object] = [content, rows]
    if paid := model.payoffs:
        values = (paid.values[:, columns] + 0.0).tolist()  # without -0
        parts.append(
            [[name, [f"{v:.12g}" for v in values[d]]] for name, d in _by_name(paid.decisions)]
        )
    return "M" + hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:10].upper()


def _by_name(names: Sequence[str]) -> list[tuple[str, int]]:
    plain = (unicodedata.normalize("NFKC", name).casefold().replace("_", " ") for name in names)
    return sorted((" ".join(name.split()), place) for place, name in enumerate(plain))


def _millionths(probabilities: Floats) -> list[int]:
    # Not rounded at a half, on which a value such as 1/3200 would fall to either side by chance.
    whole: list[int] = np.floor(probabilities * 1e6 + 0.381966).astype(np.int64).tolist()
    return whole
