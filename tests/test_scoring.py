import subprocess
import sys
import threading

import numpy as np
import pytest
from examples import models
from numpy.testing import assert_allclose

import vuma
from vuma.norms.names import NELSON
from vuma.norms.questions import Norm
from vuma.scoring import chunks

PRIOR, QUESTION = [0.5, 0.5], [[[0.2, 0.8], [0.6, 0.4]]]


@pytest.mark.parametrize("chunk", [1, 50, 700])
@pytest.mark.parametrize("shape", [(30, 2, 2, 3), (3, 40, 3, 9), (1, 4, 2, 70), (9, 12, 4, 1)])
def test_chunking_changes_nothing(monkeypatch, shape, chunk):
    model = models(*shape, awkward=0.1, choices=(0, 1))
    norms = [*NELSON, "sharma_mittal(2, 3)", "probability_of_certainty"]
    whole = vuma.usefulness_by_norm(*model, norms), vuma.answer_usefulness(*model, "impact")
    monkeypatch.setattr(chunks, "CHUNK", chunk)
    assert_allclose(vuma.usefulness_by_norm(*model, norms), whole[0], rtol=1e-10)
    assert_allclose(vuma.answer_usefulness(*model, "impact"), whole[1], rtol=1e-10)


@pytest.mark.parametrize("declared", [1, 3])
def test_only_the_declared_threads_are_used_and_they_change_nothing(monkeypatch, declared):
    monkeypatch.setattr(chunks, "CHUNK", 100)
    model, threads = models(3000, 3), set()
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    alone = vuma.usefulness_by_norm(*model, NELSON)
    monkeypatch.setenv("OMP_NUM_THREADS", str(declared))
    spy = Norm("spy", lambda q: threads.add(threading.current_thread()) or q.probability[0])
    assert np.array_equal(vuma.usefulness_by_norm(*model, [*NELSON, spy])[:-1], alone)
    assert len(threads) <= declared
    assert (threads == {threading.main_thread()}) == (declared == 1)

    threads.clear()
    vuma.usefulness(*model, lambda p, _: threads.add(threading.current_thread()) or p[:, :1])
    assert threads == {threading.main_thread()}


def test_leading_axes_broadcast():
    prior, likelihood = models(4, 3, 2, questions=5)
    table = vuma.usefulness(prior[:, None], likelihood[:3], "impact")
    assert table.shape == (4, 3, 5)
    assert_allclose(table[2, 1], vuma.usefulness(prior[2], likelihood[1], "impact"))
    assert vuma.usefulness(prior[:0], likelihood[:0], "impact").shape == (0, 5)


def test_arguments_are_left_as_they_were():
    model = models(5, 3, awkward=0.3)
    for array in model:
        array.flags.writeable = False
    assert vuma.usefulness_by_norm(*model, NELSON).shape == (6, 5, 1)


@pytest.mark.parametrize(
    ("prior", "likelihood", "norm", "message"),
    [
        ([0.5, 0.8], QUESTION, "impact", "sums to 1.3"),
        ([1.5, -0.5], QUESTION, "impact", "not a probability"),
        ([np.nan, 1], QUESTION, "impact", "not a probability"),
        (PRIOR, [[[0.2, 0.9], [0.6, 0.4]]], "impact", "sums to 1.1"),
        (PRIOR, [[[np.inf, 0], [0.6, 0.4]]], "impact", "sums to inf"),
        (PRIOR, QUESTION[0], "impact", "must be"),
        (["a", "b"], QUESTION, "impact", "real numbers"),
        ([PRIOR] * 2, [QUESTION] * 3, "impact", "broadcast"),
        (PRIOR, QUESTION, "entropy", "information_gain"),
        (PRIOR, QUESTION, "sharma_mittal(-1, 2)", "wrong parameters"),
        (*models(1, 3), "take_the_difference", "two hypotheses"),
        (*models(1, 6000), "diagnosticity", "up to 5,000"),
    ],
)
def test_a_bad_argument_is_named(prior, likelihood, norm, message):
    with pytest.raises(ValueError, match=message):
        vuma.usefulness(prior, likelihood, norm)


def test_a_mistake_is_found_in_the_last_of_many_models():
    prior, likelihood = models(300_000)
    likelihood[-1, 0, 1] = 0.7
    with pytest.raises(ValueError, match=r"sums to 1\.4"):
        vuma.usefulness(prior, likelihood, "information_gain")


def test_importing_vuma_loads_no_heavy_library():
    code = (
        "import sys; from vuma import read_model, read_space, score, usefulness, write_model; "
        "print({'pandas', 'scipy', 'seaborn'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
