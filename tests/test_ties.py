import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import rankdata

from vuma.ties import best, compare, ranks


def test_rounding_and_infinities_tie_but_tiny_values_do_not():
    a = [0.1 + 0.2, np.inf, np.inf, 1e-200, 0, -1]
    b = [0.3, np.inf, 1e308, 2e-200, 1e-300, -2]
    assert compare(a, b).tolist() == [0, 0, 1, -1, -1, 1]


@given(st.lists(st.sampled_from([-1, 0, 1e-30, 0.5, 2, np.inf]), min_size=1, max_size=8))
def test_tied_questions_share_their_mean_rank(merits):
    merits = np.array(merits, dtype=float)
    assert ranks(merits).tolist() == rankdata(-merits).tolist()
    assert best(merits).tolist() == (merits == merits.max()).tolist()
