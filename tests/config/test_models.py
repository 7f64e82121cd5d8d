import pytest

from vuma import InputError
from vuma.config.root import load_config

PAID = {"clinic": {"file": __file__, "payoffs": __file__}}


def test_payoffs_bring_utility_gain_unless_the_norms_are_listed():
    config = load_config({"models": PAID})
    assert config.norms == [*config.norms_without_payoffs, "utility_gain"]
    assert config.models["clinic"].ready is None
    assert load_config({"models": PAID, "norms": "impact"}).norms == ["impact"]
    assert "utility_gain" not in load_config({}).norms


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"models": {"m": {"payoffs": __file__}}}, "exactly one"),
        ({"models": {"m": {"file": __file__, "space": __file__}}}, "exactly one"),
        ({"models": {"m": {"file": __file__, "ignore": ["type"]}}}, "only together with space"),
        ({"designs": {"d": {"norms": ["impact", "utility_gain"]}}}, "needs a file of payoffs"),
        (
            {"norms": ["impact", "utility_gain"], "limiting_cases": {"priors": 0.5}},
            "that need no payoffs",
        ),
    ],
)
def test_keys_that_do_not_go_together_are_refused(config, message):
    with pytest.raises(InputError, match=message):
        load_config(config)
