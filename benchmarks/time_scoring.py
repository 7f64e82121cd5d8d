"""vuma.usefulness, input checks included, beside SciPy, dit and scikit-learn."""

import tracemalloc
from functools import partial

import dit
import numpy as np
from numpy.testing import assert_allclose
from scipy.special import entr
from sklearn.metrics import mutual_info_score
from timing import as_long, faster, fastest

import vuma
from vuma.norms.names import NELSON

SHAPES = {  # batch, questions, hypotheses, answers, and the goal
    "a million 2 x 2 x 2": ((1_000_000,), 2, 2, 2, 4),
    "100,000 hypotheses, 200 questions": ((), 200, 100_000, 2, 3),
    "100,000 of 5 hypotheses, 3 answers": ((100_000,), 4, 5, 3, 2),
    "1,000 by 1,000": ((), 1000, 1000, 2, 2),
    "2,000 of 60 hypotheses, 4 answers": ((2000,), 10, 60, 4, 2),
    "20,000 of 4 hypotheses, 10 answers": ((20_000,), 5, 4, 10, 2),
}


def with_scipy(prior, likelihood):
    answers = entr(np.einsum("...h,...qha->...qa", prior, likelihood)).sum(axis=-1)
    return (answers - np.einsum("...h,...qha->...q", prior, entr(likelihood))) / np.log(2)


def with_dit(prior, likelihood):
    joints = (dit.Distribution.from_ndarray(prior[:, None] * question) for question in likelihood)
    return [dit.shannon.mutual_information(joint, [0], [1]) for joint in joints]


def with_scikit_learn(prior, likelihood):
    counts = np.round(1e9 * prior[:, None] * likelihood).astype(int)
    return [mutual_info_score(None, None, contingency=table) / np.log(2) for table in counts]


def random_models(batch, questions, hypotheses, answers):
    rng = np.random.default_rng(0)
    prior = rng.dirichlet(np.ones(hypotheses), batch)
    return prior, rng.dirichlet(np.ones(answers), (*batch, questions, hypotheses))


def main():
    for name, (*shape, goal) in SHAPES.items():
        model = random_models(*shape)
        ours, peer = (
            partial(vuma.usefulness, *model, "information_gain"),
            partial(with_scipy, *model),
        )
        assert_allclose(ours(), peer(), atol=1e-10)
        faster(f"Information gain, {name}", *fastest(ours, peer), goal)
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

    model = random_models((), 4, 2, 2)
    ours = partial(vuma.usefulness, *model, "information_gain")
    for name, peer in (("dit", with_dit), ("scikit-learn", with_scikit_learn)):
        assert_allclose(ours(), peer(*model), atol=1e-7)
        times = fastest(ours, partial(peer, *model), calls=50)
        faster(f"One model of four questions, beside {name}", *times, 10)
