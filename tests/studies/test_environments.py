from itertools import combinations

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from vuma import usefulness
from vuma.beliefs import yes_or_no
from vuma.studies.environments.generate import random_environments
from vuma.studies.environments.score import score_environments
from vuma.studies.environments.tables import agreement_tables
from vuma.studies.environments.tally import tally_environments
from vuma.ties import compare

NORMS = ["diagnosticity", "information_gain", "probability_gain"]
KINDS = [
    {"questions": 2, "prior": None, "likelihood": (0, 1)},
    {"questions": 4, "prior": 0.7, "likelihood": (0, 0.5)},
]


def tally(start, stop, kinds=KINDS):
    blocks = random_environments(3, start, stop, kinds)
    return tally_environments(((b, score_environments(b, NORMS)) for b in blocks), len(kinds), 0.05)


def test_the_tally_does_not_depend_on_the_split():
    assert_array_equal(tally(0, 25_000), tally(0, 7) + tally(7, 20_000) + tally(20_000, 25_000))


def test_environments_keep_to_their_settings():
    _, block = random_environments(3, 0, 5000, KINDS)
    assert block.shape == (9, 5000)
    assert (block[0] == 0.7).all()
    assert_allclose([block[1:].min(), block[1:].max()], [0, 0.5], atol=1e-3)


@pytest.mark.parametrize("kind", KINDS)
def test_the_tables_equal_a_plain_count(kind):
    trials = 200
    pairs, any_pair = agreement_tables(tally(0, trials, [kind]), trials, [kind], NORMS)
    [block] = random_environments(3, 0, trials, [kind])
    disagrees = np.zeros(trials, dtype=bool)
    for row in pairs.itertuples():
        signs, extreme = [], []
        for prior, *features in block.T:
            yes = np.reshape(features, (-1, 2))
            a, b = (
                usefulness([prior, 1 - prior], yes_or_no(yes), n) for n in (row.norm_a, row.norm_b)
            )
            both = list(combinations(range(len(yes)), 2))
            signs.append([compare(a[i], a[j]) * compare(b[i], b[j]) for i, j in both])
            extreme.append([np.abs(yes[[i, j]] - 0.5).max() >= 0.45 for i, j in both])
        signs = np.array(signs)
        outcomes = {"agree": signs > 0, "disagree": signs < 0, "tie": signs == 0}
        outcomes["disagree_with_extreme"] = (signs < 0) & extreme
        for name, happened in outcomes.items():
            assert getattr(row, name) == pytest.approx(happened.mean())
            error = happened.mean(axis=1).std(ddof=1) / trials**0.5
            assert getattr(row, f"{name}_se") == pytest.approx(error)
        disagrees |= (signs < 0).any(axis=1)
    assert any_pair.share.item() == disagrees.mean()
