"""Logs of games, replayed."""

from pathlib import Path

import numpy as np
import pytest
from examples import models
from simulated_games import play

from vuma.beliefs import BeliefModel
from vuma.errors import InputError
from vuma.files.responses import read_responses
from vuma.files.spaces import read_space
from vuma.scoring import usefulness_of
from vuma.spaces import Space
from vuma.studies.participants.analysis import analyse
from vuma.studies.participants.replay import Replay

ZOO = read_space(Path(__file__).parents[3] / "resources/zoo.csv", ["type", "legs"]).model()
NORMS = ["information_gain", "probability_gain", "positive_test"]
FACES = Space.from_yes_no(
    [[1, 1, 1, 1], [1, 0, 0, 1], [0, 1, 0, 1], [0, 0, 0, 1]],
    questions=["hat", "beard", "Ann", "nose"],
)


@pytest.fixture
def replayed(tmp_path):
    def run(log, model=FACES, norms=NORMS[:1], averaged=False, **sequence):
        text = (
            "id,game,step,choice,answer\n" + log
            if isinstance(log, str)
            else log.to_csv(index=False)
        )
        (tmp_path / "log.csv").write_text(text)
        responses = read_responses(tmp_path / "log.csv", model, "choice", sequence=sequence)
        return analyse(responses, model, norms, averaged=averaged)

    return run


@pytest.mark.parametrize("repeats", [False, True])
def test_each_question_is_scored_as_if_the_model_were_updated_step_by_step(replayed, repeats):
    (prior,), (likelihood,) = models(1, hypotheses=5, answers=3, questions=6)
    model = BeliefModel((*"abcde",), (*"uvwxyz",), (("r", "g", "b"),) * 6, prior, likelihood)
    rng, rows, expected = np.random.default_rng(0), [], []
    for person, game in np.ndindex(5, 4):
        state, offer = model, list(range(6))
        for step, q in enumerate(rng.choice(6, 5, replace=repeats)):
            values, answer = usefulness_of(state, NORMS[:2]), rng.choice([*"rgb"])
            rows.append(f"{person},{game},{step},{model.questions[q]},{answer}\n")
            expected.append(np.column_stack([values[:, q], values[:, offer].max(1)]))
            state = state.update(model.questions[q], answer)
            offer = [each for each in offer if repeats or each != q]
    order = rng.permutation(len(rows))
    found = replayed("".join(np.array(rows)[order]), model, NORMS[:2], True, repeats=repeats)
    expected = np.concatenate(np.array(expected)[order])
    np.testing.assert_allclose(found.trials[["usefulness", "best"]], expected, atol=1e-12)


def test_efficiency_useless_questions_and_lengths_of_two_small_games(replayed):
    found = replayed("p,1,1,hat,yes\np,1,2,beard,0\nq,1,1,nose,1\nq,1,2,Ann,TRUE\nq,1,3,hat,y\n")
    assert found.trials.efficiency.round(3).fillna(-1).tolist() == [1, 1, 0, 0.811, -1]
    row = found.efficiency.iloc[0]
    assert (row.people, row.efficiency) == (2, pytest.approx((1 + 0.8113 / 2) / 2, abs=1e-4))
    assert row.useless_share == pytest.approx(1 / 3)
    assert found.steps.random_useless_share.tolist() == pytest.approx([1 / 4, 1 / 6, 1])
    assert found.games[["questions", "solved"]].to_numpy().tolist() == [[2, True], [3, True]]
    lengths = found.lengths.set_index("asker").questions
    assert lengths.to_dict() == {"people": 2.5, "optimal": 2, "information_gain": 2}


@pytest.mark.parametrize(
    ("middle", "kept", "reason"),
    [
        ("p,1,2,Ann,yes\n", 2, "an answer contradicts the earlier ones or the model"),
        ("p,1,2,Ann,\n", 2, "an answer is missing"),
        ("", 1, "a step is missing"),
    ],
)
def test_a_game_ends_with_a_reason_where_its_state_is_lost(replayed, middle, kept, reason):
    found = replayed(f"p,1,1,hat,no\n{middle}p,1,3,beard,no\np,2,1,hat,yes\np,2,2,beard,no\n")
    assert found.games[["questions", "ended"]].to_numpy().tolist() == [[kept, reason], [2, ""]]
    assert found.exclusions.reason.tolist() == [f"its game had ended, since {reason}"]
    assert found.exclusions.row.tolist() == [kept + 2]
    assert found.trials[["usefulness", "best"]].notna().all(axis=None)
    assert found.summary.responses[0] == kept + 2


@pytest.mark.parametrize(
    ("rows", "steps"),
    [
        ("p,old,G1,1,hat,1\np,OLD,g1,2,beard,1\n", [1, 2]),
        ("p,early,1,1,hat,1\np,late,1,2,beard,1\n", [1, 2]),
        ("p,easy,1,1,hat,1\np,hard,1,1,hat,1\n", [1, 1]),
    ],
)
def test_a_condition_parts_games_only_where_it_counts_them_afresh(tmp_path, rows, steps):
    (tmp_path / "log.csv").write_text("id,group,game,step,choice,answer\n" + rows)
    log = read_responses(tmp_path / "log.csv", FACES, "choice", sequence={}, condition="group")
    assert Replay(log, FACES).steps.tolist() == steps


def test_someone_whose_only_game_lacks_its_start_is_left_out(replayed):
    found = replayed("p,1,2,hat,no\nq,1,1,hat,yes\nq,1,2,beard,no\n")
    assert found.summary[["people", "excluded_people"]].to_numpy().tolist() == [[1, 1]]


@pytest.mark.parametrize(
    ("log", "message"),
    [
        ("p,1,1,hat,no\np,1,2,hat,no\n", "row 3: .* set `repeats: true`"),
        ("p,1,1,hat,no\np,1,1,beard,no\n", "this step twice"),
        ("p,1,1,hat,no\np,1,2,beard,maybe\n", "row 3: .* none that the model has for beard"),
        ("p,1,1,hat,no\np,1,two,beard,no\n", "row 3: the step is no whole number"),
        ("p,1,10,hat,no\np,1,20,beard,no\n", "steps must count 1, 2, 3"),
    ],
)
def test_a_log_that_cannot_be_replayed_is_refused_with_its_row(replayed, log, message):
    with pytest.raises(InputError, match=message):
        replayed(log)


@pytest.mark.parametrize(
    ("follows", "leader"), [(-1, "random"), (0, "information_gain"), (2, "positive_test")]
)
def test_simulated_players_of_guess_who_are_recognised(replayed, follows, leader):
    log = play(np.random.default_rng(1), ZOO, NORMS, [follows] * 24, 3, games=3)
    found = replayed(log, ZOO, NORMS)
    assert found.summary.leading_group[0] == leader
    assert found.groups.share[1] < 0.1  # probability gain, which ties every informative question
