import numpy as np
import pytest
from examples import models
from numpy.testing import assert_allclose

from vuma import InputError, usefulness


def test_a_function_in_a_file_is_a_norm(tmp_path):
    file = tmp_path / "my norms.py"
    file.write_text(
        "def yes(prior, likelihood):\n  return (prior[:, None] * likelihood[..., 0]).sum(-1)"
    )
    prior, likelihood = models(20_000, questions=3)
    expected = np.einsum("nh,nqh->nq", prior, likelihood[..., 0])
    assert_allclose(usefulness(prior, likelihood, f"{file}:yes"), expected)


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda prior, likelihood: prior, "a value per question"),
        (lambda prior, likelihood: likelihood[..., 0, 0] * np.nan, "gave NaN"),
        (lambda prior, likelihood: 1 / 0, "ZeroDivisionError"),
    ],
)
def test_a_broken_norm_is_named(function, message):
    with pytest.raises(InputError, match=message):
        usefulness(*models(3), function)
