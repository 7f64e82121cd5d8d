"""The online experiment's stimuli and wording."""

import re
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vuma.beliefs import BeliefModel
from vuma.config.root import load_config
from vuma.errors import InputError
from vuma.pipeline.home import PACKAGE
from vuma.scoring import merit
from vuma.studies.design.learning import round_length, training_rounds
from vuma.studies.design.online import icons
from vuma.studies.design.wording import WORDING


def model_of(prior, yes):
    names = ("a", "b"), tuple(f"q{q}" for q in range(len(yes))), (("yes", "no"),) * len(yes)
    likelihood = np.stack([yes, 1 - np.array(yes)], axis=-1)
    return BeliefModel(*names, np.array([prior, 1 - prior]), likelihood)


@settings(max_examples=20)
@given(st.integers(1, 99), st.integers(0, 2**32), st.integers(1, 6))
def test_each_round_has_its_share_of_the_kinds_and_names_the_best_guess(percent, seed, count):
    model = model_of(percent / 100, np.random.default_rng(seed).integers(1, 100, (3, 2)) / 100)
    for creatures in training_rounds(model, 50, count, seed):
        assert len(creatures) == 50
        assert abs(Counter(c["kind"] for c in creatures)[0] - percent / 2) <= 1
        for creature in creatures[::7]:
            odds = percent / (100 - percent)
            for table, answer in zip(model.likelihood, creature["answers"], strict=True):
                odds *= table[0, answer] / table[1, answer]
            assert creature["best"] == ([0, 1] if np.isclose(odds, 1) else [int(odds < 1)])


def test_icon_arrays_are_exact_or_refused():
    assert [icons(np.array([p, 1 - p])) for p in (0.07, 1 / 3, 0.125, 0.005)] == [100, 99, 96, 200]
    with pytest.raises(InputError, match="whole percentages"):
        icons(np.array([0.001, 0.999]))
    with pytest.raises(InputError, match="at most 8"):
        icons(np.full(10, 0.1))


def test_too_much_training_is_refused():
    with pytest.raises(InputError, match="12,000 training trials"):
        round_length([model_of(0.5, [[0.1, 0.9]])] * 3, ["impact"], 1000, 4, 1)


def test_a_round_is_long_enough_to_show_what_each_norm_prefers(caplog):
    norms = ["information_gain", "impact"]
    assert round_length([model_of(0.5, [[0.1, 0.9], [0.4, 0.6]])], norms, None, 2, 1) == 100
    close = model_of(0.9, [[0.2, 0.62], [0.2, 0.58]])
    length = round_length([close], norms, None, 2, 1)
    assert length > 100
    for creatures in training_rounds(close, length, 2, 1):
        yes = [
            [1 - np.mean([c["answers"][q] for c in creatures if c["kind"] == h]) for h in (0, 1)]
            for q in (0, 1)
        ]
        seen = model_of(0.9, yes)
        assert (np.diff(merit(seen.prior, seen.likelihood, norms)) < 0).all()
    assert round_length([close], norms, 100, 2, 1) == 100 and "not the model's" in caplog.text
    with pytest.raises(InputError, match="too few to learn"):
        round_length([model_of(0.9, [[0.2, 0.6001], [0.2, 0.6]])], norms, None, 2, 1)


@pytest.mark.parametrize(
    ("online", "message"),
    [
        ({"wording": {"tittle": "Hallo"}}, "did you mean title"),
        ({"wording": {"part": "Teil {teil}"}}, r"can hold \{part\}, \{parts\}.* but not \{teil\}"),
        ({"wording": {"next": " "}}, "next is empty"),
        ({"completion_url": "C1A2B3"}, "starts with https://"),
        ({"completion_url": "javascript:close()"}, "starts with https://"),
        ({"language": "German"}, "such as de"),
    ],
)
def test_a_wrong_setting_is_named(online, message):
    with pytest.raises(InputError, match=message):
        load_config({"designs": {"d": {"norms": ["impact", "diagnosticity"], "online": online}}})


def test_the_page_asks_for_no_wording_that_is_missing_and_the_manual_lists_it_all(pytestconfig):
    scripts = "".join(f.read_text("utf-8") for f in PACKAGE.glob("files/online/templates/*.js"))
    assert set() < set(re.findall(r'say\("(\w+)"', scripts)) <= set(WORDING)
    manual = (pytestconfig.rootpath / "docs/online.md").read_text("utf-8")
    assert set(WORDING) <= set(re.findall(r"`(\w+)`", manual))
