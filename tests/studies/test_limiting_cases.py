import numpy as np
import pytest
from numpy.testing import assert_allclose
from plain_cases import highest_dstr, preference

from vuma.norms.catalogue import get_norm
from vuma.norms.names import NELSON, distinct
from vuma.studies.limiting_cases import limiting_cases, preferences
from vuma.studies.preference import disagreement_strength, reference_sample, scales_of


@pytest.fixture(scope="module")
def scales():
    return scales_of(distinct(NELSON), *reference_sample(2005, 100_000))


def solve(scales, norms, priors):
    pair = {norm: scales[norm] for norm in map(get_norm, norms)}
    features = limiting_cases(pair, priors)
    return features, disagreement_strength(*preferences(pair, np.array(priors), features))


def test_preferences_equal_the_plain_percentiles(scales):
    features = np.random.default_rng(0).choice([0, 0.0001, 0.2, 0.55, 0.9, 1], (200, 4))
    fast = preferences(scales, np.full(200, 0.7), features)
    for (norm, scale), row in zip(scales.items(), fast, strict=True):
        differences = scale.differences.tolist()
        plain = [preference(norm.name, differences, 0.7, case) for case in features.tolist()]
        assert_allclose(row, plain, atol=1e-6)


@pytest.mark.parametrize(
    ("norms", "prior", "printed"),
    [
        (("log_diagnosticity", "diagnosticity"), 0.7, (0.9987, 0.0013, 0.0001, 0.6202)),
        (("information_gain", "diagnosticity"), 0.995, (0.9999, 0.0001, 0.9999, 1)),
        (("probability_gain", "diagnosticity"), 0.7, (0.0001, 0.9999, 0.0914, 0)),
        (("information_gain", "probability_gain"), 0.7, (0.5714, 0, 0.9525, 0.5587)),
        (("information_gain", "impact"), 0.7, (1, 0.6247, 0.277, 0.7791)),
        (("impact", "probability_gain"), 0.505, (0.0198, 0, 0.0007, 0.0119)),
    ],
)
def test_a_case_matches_the_printed_one_and_differential_evolution(scales, norms, prior, printed):
    _, [dstr] = solve(scales, norms, [prior])
    plain = {norm: scales[get_norm(norm)].differences.tolist() for norm in norms}
    first, second = (preference(norm, scale, prior, printed) for norm, scale in plain.items())
    assert dstr >= (-first * second) ** 0.5 - 1e-9
    assert dstr >= highest_dstr(plain, prior) - 0.05


def test_cases_are_canonical_within_the_limits_and_mirror_below_one_half(scales):
    norms = ("information_gain", "probability_gain")
    features, dstr = solve(scales, norms, [0.1, 0.35, 0.5, 0.65, 0.9])
    assert_allclose(dstr, dstr[::-1], atol=0.05)
    assert (features[:, 0::2] >= features[:, 1::2]).all()
    assert (np.isin(features, (0, 1)) | (features >= 0.0001) & (features <= 0.9999)).all()
    assert (preferences(scales, np.full(1, 0.9), features[-1:])[2:4, 0] * [1, -1] > 0).all()


def test_probability_gain_and_impact_cannot_disagree_at_equal_priors(scales):
    assert solve(scales, ("probability_gain", "impact"), [0.5])[1] == 0


def test_a_norm_that_always_ties_is_left_out_with_a_note(caplog):
    scales = scales_of(["impact", "probability_of_certainty"], *reference_sample(1, 1000))
    assert [norm.name for norm in scales] == ["impact"]
    assert "probability_of_certainty" in caplog.text


@pytest.mark.parametrize("prior", [0.2, 0.5, 0.9])
@pytest.mark.parametrize("norm", ["positive_test", "positivity"])
def test_no_random_questions_beat_the_case_of_a_norm_that_prefers_yes(norm, prior):
    scales = scales_of([norm, "information_gain"], *reference_sample(1, 5000))
    tried = np.random.default_rng(0).beta(0.3, 0.3, (20_000, 4)).round(2)
    features = np.vstack([limiting_cases(scales, [prior]), tried])
    found, *rivals = disagreement_strength(*preferences(scales, np.array(prior), features))
    assert found >= max(rivals) - 1e-9
