import pytest

from vuma.config.root import load_config
from vuma.errors import InputError

NORMS = ["impact", "information_gain"]


@pytest.mark.parametrize(
    ("design", "message"),
    [
        ({"norms": ["impact"]}, "norms: takes 2 to 12"),
        ({"questions": 1}, "from 2 up"),
        ({"questions": 21}, "up to 20 questions"),
        ({"environments": 21}, "1 to 20 environments"),
        ({"environments": 5, "questions": 20}, "1 to 4 environments"),
        ({"objective": "people"}, "'separation' or 'power'"),
        ({"noise": 0}, "between 0 and 1"),
        ({"hypotheses": 51}, "up to 100"),
        ({"step": 0.03}, "step must divide 1"),
        ({"step": 0}, "step must divide 1"),
        ({"prior": 1}, "one probability between 0 and 1"),
        ({"prior": 70}, "prior: takes equal, a probability"),
        ({"prior": []}, "prior must be equal"),
        ({"prior": [0.7, 0.3]}, r"prior must be a range \[low, high\]"),
        ({"prior": [0.501, 0.509]}, "no usable multiple"),
        ({"prior": 0.5, "hypotheses": 3}, "3 probabilities above 0"),
        ({"prior": [0.5, 0.5, 0.3], "hypotheses": 3}, "sum to 1"),
        ({"prior": [0.5, 0.95], "hypotheses": 3}, "bounds each of the 3 hypotheses"),
        ({"likelihood": [0, 0.3], "answers": 3}, "bounds each of the 3 answers"),
        ({"likelihood": [0, 0.2], "answer_floor": 0.3}, "answer_floor must be from 0 to 0.2"),
        ({"story": {"hypotheses": ["Glom", "glom"]}}, "2 different names"),
        ({"story": {"hypotheses": ["red_cap", "red cap"]}}, "2 different names"),
        ({"story": {"questions": ["a", "b", "c", "Sheet"]}}, "cannot hold 'sheet'"),
        ({"materials": {"format": "odds"}}, "'percentages' or 'frequencies'"),
    ],
)
def test_an_impossible_design_is_refused_before_any_job(design, message):
    with pytest.raises(InputError, match=f"designs.next.*{message}"):
        load_config({"designs": {"next": {"norms": NORMS} | design}})


def test_values_are_read_as_yaml_and_the_command_line_give_them():
    given = {"norms": NORMS, "prior": ["0.5", "0.9"], "story": {"answers": [True, False]}}
    design = load_config({"designs": {"next": given}}).designs["next"]
    assert (design.prior, design.story.answers) == ([0.5, 0.9], ["yes", "no"])


def test_power_needs_a_model_that_the_config_has():
    with pytest.raises(InputError, match=r"power.study.models .*\(next\), not nxt"):
        load_config({"designs": {"next": {"norms": NORMS}}, "power": {"study": {"models": "nxt"}}})


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ({"plans": {"p": {"model": "next", "budget": 1}}}, "next is a set"),
        ({"models": {"next_2": __file__}}, "next_2 names an env"),
        ({"power": {"p": {"noise": 0.3}}}, "needs models"),
        ({"power": {"p": {"sets": {"all": ["next", "nxt"]}}}}, "not nxt"),
        ({"power": {"p": {"models": "next", "sets": {"Next": "next"}}}}, "rename the set"),
        ({"power": {"p": {"models": "next", "population": {"impact": 0.5}}}}, "sum to 1"),
    ],
)
def test_a_set_is_refused_where_it_makes_no_sense(more, message):
    with pytest.raises(InputError, match=message):
        load_config({"designs": {"next": {"norms": NORMS, "environments": 2}}} | more)
