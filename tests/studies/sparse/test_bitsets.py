import numpy as np
import pytest

from vuma.studies.sparse import bitsets

SIZES = [1, 63, 64, 65, 128, 700]


def random_sets(members, *shape):
    rng = np.random.default_rng(members)
    return rng.random((*shape, members)) < rng.choice([0, 0.02, 0.5, 1], (*shape, 1))


@pytest.mark.parametrize("members", SIZES)
def test_packing_keeps_the_members_and_their_number(members):
    sets = random_sets(members, 3, 40)
    assert np.array_equal(bitsets.unpack(bitsets.pack(sets), members), sets)
    assert np.array_equal(bitsets.size(bitsets.pack(sets), members), sets.sum(axis=-1))


@pytest.mark.parametrize("members", SIZES)
@pytest.mark.parametrize("count", [1, 3, 7, 63, 64, 65, 300])
def test_the_first_members_and_their_overlap_equal_plain_counting(members, count):
    sets, table = random_sets(members, 60), random_sets(members, 90, 5)
    expected = sets & (sets.cumsum(axis=1) <= count)
    held = bitsets.first(bitsets.pack(sets), count)
    assert np.array_equal(bitsets.unpack(held, members), expected)
    games = np.random.default_rng(0).permutation(90)[:60]
    overlap = bitsets.overlap(bitsets.pack(table), games, held, count)
    assert np.array_equal(overlap.T, (table[games] & expected[:, None]).sum(axis=-1))


@pytest.mark.parametrize("rows", [*SIZES, 255, 256])
def test_a_draw_picks_the_true_row_in_its_place(rows):
    members, draws = random_sets(rows, 200), np.random.default_rng(0).random(200)
    members[np.arange(200), np.arange(200) % rows] = True
    draws[:20] = np.tile([0, np.nextafter(1, 0)], 10)
    true = list(map(np.flatnonzero, members))
    row, count = bitsets.one_of(bitsets.laid_out(members.T), draws)
    assert count.tolist() == list(map(len, true))
    assert row.tolist() == [each[int(u * len(each))] for each, u in zip(true, draws, strict=True)]


@pytest.mark.parametrize("rows", [1, 2, 3, 50, 129])
def test_running_totals_equal_cumsum(rows):
    values = np.random.default_rng(rows).integers(9, size=(rows, 7))
    assert np.array_equal(bitsets.running_total(values.copy()), values.cumsum(axis=0))


@pytest.mark.parametrize("p", [3e-6, 0.0003, 0.2, 0.5, 1 / 3, 0.9997])
def test_random_bits_have_their_probability_and_are_independent(p):
    bits = bitsets.unpack(bitsets.bernoulli(np.random.default_rng(0), p, (2, 20_000)), 128)
    for sample, chance in ((bits, p), (bits[:, ::2] & bits[:, 1::2], p * p)):
        assert abs(sample.mean() - chance) < 4 * np.sqrt(chance * (1 - chance) / sample.size)
