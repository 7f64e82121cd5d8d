"""Scoring, input checks included, beside SciPy, NumPy, dit and scikit-learn."""

import sys
import tracemalloc
from functools import partial

import numpy as np
from numpy.testing import assert_allclose
from scipy.special import entr
from timing import as_long, command, faster, fastest

import vuma
from vuma.norms.names import NELSON
from vuma.scoring import usefulness_in
from vuma.spaces import Space

SHAPES = {  # batch, questions, hypotheses, answers, and the goal
    "a million 2 x 2 x 2": ((1_000_000,), 2, 2, 2, 4),
    "100,000 hypotheses, 200 questions": ((), 200, 100_000, 2, 2),
    "100,000 of 5 hypotheses, 3 answers": ((100_000,), 4, 5, 3, 2),
    "1,000 by 1,000": ((), 1000, 1000, 2, 2),
    "2,000 of 60 hypotheses, 4 answers": ((2000,), 10, 60, 4, 2),
    "20,000 of 4 hypotheses, 10 answers": ((20_000,), 5, 4, 10, 2),
}
REPLAYS = [(4662, 27, 25, 8), (300, 200, 1000, 3)]  # beliefs, questions, hypotheses, answers
LARGEST_SPACE = """
import numpy as np, vuma
from vuma.spaces import Space
codes = np.random.default_rng(0).integers(2, size=(2_000_000, 100), dtype=np.int8)
names = (tuple(map(str, range(size))) for size in codes.shape)
vuma.score(Space(*names, (("no", "yes"),) * 100, codes))
"""


def with_scipy(prior, likelihood):
    answers = entr(np.einsum("...h,...qha->...qa", prior, likelihood)).sum(axis=-1)
    return (answers - np.einsum("...h,...qha->...q", prior, entr(likelihood))) / np.log(2)


def with_products(beliefs, likelihood):
    questions, hypotheses, _ = likelihood.shape
    answers = beliefs @ likelihood.swapaxes(0, 1).reshape(hypotheses, -1)
    before = entr(answers).reshape(len(beliefs), questions, -1).sum(axis=-1)
    return (before - beliefs @ entr(likelihood).sum(axis=-1).T) / np.log(2)


def with_bincount(prior, columns):
    return [entr(np.bincount(column, prior)).sum() / np.log(2) for column in columns]


def with_dit(prior, likelihood):
    import dit

    joints = (dit.Distribution.from_ndarray(prior[:, None] * question) for question in likelihood)
    return [dit.shannon.mutual_information(joint, [0], [1]) for joint in joints]


def with_scikit_learn(prior, likelihood):
    from sklearn.metrics import mutual_info_score

    counts = np.round(1e9 * prior[:, None] * likelihood).astype(int)
    return [mutual_info_score(None, None, contingency=table) / np.log(2) for table in counts]


def random_models(batch, questions, hypotheses, answers):
    rng = np.random.default_rng(0)
    prior = rng.dirichlet(np.ones(hypotheses), batch)
    return prior, rng.dirichlet(np.ones(answers), (*batch, questions, hypotheses))


def dense_models():
    for name, (*shape, goal) in SHAPES.items():
        model = random_models(*shape)
        ours, peer = (
            partial(vuma.usefulness, *model, "information_gain"),
            partial(with_scipy, *model),
        )
        assert_allclose(ours(), peer(), atol=1e-10)
        faster(f"Information gain, {name}", *fastest(ours, peer, repeats=15), goal)
        if name.startswith("100,000 hypotheses"):
            tracemalloc.start()
            ours()
            print(
                f"  {tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB beyond the input (goal 100)"
            )
            tracemalloc.stop()
        if name.startswith("a million"):
            six = partial(vuma.usefulness_by_norm, *model, NELSON)
            as_long("  all six norms, beside information gain", *fastest(six, ours), 3)


def one_small_model():
    model = random_models((), 4, 2, 2)
    ours = partial(vuma.usefulness, *model, "information_gain")
    for name, peer in (("dit", with_dit), ("scikit-learn", with_scikit_learn)):
        assert_allclose(ours(), peer(*model), atol=1e-7)
        times = fastest(ours, partial(peer, *model), calls=50)
        faster(f"One model of four questions, beside {name}", *times, 10)


def many_beliefs():
    for count, *shape in REPLAYS:
        likelihood = random_models((), *shape)[1]
        beliefs = np.random.default_rng(1).dirichlet(np.ones(shape[1]), count)
        ours = partial(vuma.usefulness, beliefs, likelihood, "information_gain")
        peer = partial(with_products, beliefs, likelihood)
        assert_allclose(ours(), peer(), atol=1e-10)
        work = f"{count:,} beliefs, {' by '.join(map(str, shape))}, beside two products"
        faster(work, *fastest(ours, peer), 1)

    rng = np.random.default_rng(0)
    model = Space.from_yes_no(rng.random((100, 100)) < 0.3).model()
    survivors = rng.random((5000, 100)) < rng.random((5000, 1)) ** 2
    survivors[:, 0] = True
    for kind, prior in (("equal", 1), ("unequal", rng.random(100))):
        beliefs = survivors * prior / (survivors * prior).sum(axis=1, keepdims=True)
        norms = ["information_gain", "probability_gain", "impact"]
        [seconds] = fastest(partial(usefulness_in, model, norms, beliefs), repeats=1, calls=200)
        print(f"A million beliefs, 100 by 100, three norms, {kind} priors: {200 * seconds:.1f} s")


def large_spaces():
    rng = np.random.default_rng(0)
    codes = rng.integers(3, size=(100_000, 200), dtype=np.int32)
    prior = rng.dirichlet(np.ones(len(codes)))
    names = (tuple(map(str, range(size))) for size in codes.shape)
    space = Space(*names, (tuple("abc"),) * 200, codes, prior)
    ours = partial(usefulness_in, space, "information_gain")
    for layout, columns in (("the same array", codes.T), ("ready columns", codes.T.copy())):
        peer = partial(with_bincount, prior, columns)
        assert_allclose(ours()[0, 0], peer(), atol=1e-10)
        faster(f"A space of 100,000 by 200, beside bincount on {layout}", *fastest(ours, peer), 2)


def main():
    # First, because a child process starts with its parent's peak of memory.
    seconds, peak = command(sys.executable, "-c", LARGEST_SPACE)
    print(f"Two million by 100, six norms: {seconds:.1f} s, {peak:.0f} MB in all (goal 500)")
    many_beliefs()
    large_spaces()
    dense_models()
    one_small_model()
