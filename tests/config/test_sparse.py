import pytest

from vuma.config.root import load_config
from vuma.errors import InputError


def study(**keys):
    return load_config({"sparse": {"s": {"games": 10, **keys}}}).sparse["s"]


def test_jobs_hold_whole_blocks_and_more_games_keep_the_full_ones():
    assert study(games=9000, games_per_job=3000).jobs() == [(0, 4000), (4000, 8000), (8000, 9000)]
    assert study(games=20_000, games_per_job=3000).jobs()[:2] == [(0, 4000), (4000, 8000)]


def test_lists_of_values_make_a_sweep():
    swept = study(sparsity=[0.1, 0.2], explicit=[1, 2, 3])
    assert (swept.sweeps, len(swept.variants)) == (["sparsity", "explicit"], 6)
    assert not any(variant["skip_useless"] for variant in swept.variants)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"sparsity": 1.2}, "sparse.s.sparsity: takes a probability"),
        ({"sparsity": 0}, "sparse.s.sparsity: .*greater than 0"),
        ({"explicit": 0}, "sparse.s.explicit"),
        ({"hypotheses": 10**7}, "too large"),
        ({"space": __file__, "sparsity": 0.2}, "fixes sparsity"),
        ({"ignore": ["type"]}, "only together with a space"),
    ],
)
def test_a_wrong_study_is_refused_by_name(keys, message):
    with pytest.raises(InputError, match=message):
        study(**keys)
