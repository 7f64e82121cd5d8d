"""The kinds of response. Each says once what is valid, what matches a norm, and what chance is.

Every response is read as a ranking with ties: mid-ranks (..., Q), in which 1 is the best.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from vuma.behaviour.noise import Followers, Indices, NoiseModel, log_chance
from vuma.beliefs import Floats
from vuma.ties import best, ranks

Mask = NDArray[np.bool_]

_PAIRS = 300  # of questions, by which a fit is checked


class Kind:
    """What all kinds share: a response with a value for each question, the highest the best."""

    name: str
    entry: str  # what one question's value is, for messages
    mean: str  # what the mean of those values is, for figures
    match = "A response matched a norm if it showed each of the norm's strict preferences."
    marks = False  # whether questions are marked, so that one without an entry has the value 0
    single = False  # whether a response is one question
    measures = False  # whether the gaps between values mean something

    def __repr__(self) -> str:
        return self.name

    def faults(self, values: Floats) -> Iterator[tuple[Mask, str]]:
        """Which of the complete responses (T, Q) are invalid, and why.

        A mask is (T,), or (T, Q) with a reason that has a place for the question's name.
        """
        yield from ()

    def ranks(self, values: Floats) -> Floats:
        """Valid responses (T, Q) as mid-ranks."""
        return ranks(values)

    def predict(self, usefulness: Floats) -> Floats:
        """The mid-ranks (..., Q) of a faultless follower, as far as this kind can show them."""
        return ranks(usefulness)

    def faultless(self, predicted: Floats) -> Floats:
        """A response (..., Q) that a follower gives if they show what is `predicted`."""
        return predicted

    def matches(self, rankings: Floats, predicted: Floats) -> Mask:
        """Whether rankings show every preference that is `predicted`. Both broadcast to (..., Q).

        Questions that the norm ties may come in any order.
        """
        rankings, predicted = np.broadcast_arrays(rankings, predicted)
        order = (predicted * 2 * predicted.shape[-1] + rankings).argsort(-1)
        given, norm = (np.diff(np.take_along_axis(r, order, -1)) for r in (rankings, predicted))
        matched: Mask = ((given > 0) | (norm == 0)).all(-1)
        return matched

    def chance(self, rankings: Floats, predicted: Floats) -> Floats:
        """The probability (...) of a match if a random response stood in place of each ranking."""
        shape = np.broadcast_shapes(rankings.shape, predicted.shape)[:-1]
        return np.broadcast_to(np.exp(log_chance(predicted)), shape)

    def chosen(self, rankings: Floats) -> Mask:
        """Which questions (..., Q) each of the rankings would ask."""
        return _first(rankings)

    def words(self, ranking: Floats, questions: Sequence[str]) -> str:
        """One ranking (Q,) in words, such as "Harmonica > Drink = Gurgle > Hula"."""
        return " > ".join(_tiers(ranking, questions))

    def shares(self, rankings: Floats) -> Floats:
        """What each ranking (n, Q) adds to the F shares by which a fit is checked, (n, F)."""
        first, second = _pairs(rankings.shape[1])
        above: Floats = (np.sign(rankings[:, second] - rankings[:, first]) + 1) / 2
        return above

    def share_words(self, questions: Sequence[str]) -> list[str]:
        """What people did, for each of those shares."""
        pairs = zip(*_pairs(len(questions)), strict=True)
        return [f"put {questions[first]} above {questions[second]}" for first, second in pairs]

    def log_likelihood(
        self, noise: NoiseModel, usefulness: Floats, situation: Indices, rankings: Floats
    ) -> Floats:
        """ln P (n, K, L) of rankings (n, Q), each given in its `situation` (n,)."""
        parts = [noise.log_rankings(u, rankings[situation == s]) for s, u in enumerate(usefulness)]
        return np.concatenate(parts).take(situation.argsort(kind="stable").argsort(), axis=0)

    def simulate(
        self,
        rng: np.random.Generator,
        noise: NoiseModel,
        usefulness: Floats,
        who: Followers,
        rankings: Floats,
        like: Indices,
    ) -> tuple[Floats, Indices]:
        """Mid-ranks (U, Q), and the row (n,) that each follower gives.

        Each has ties `like` (n,) one of the `rankings`.
        """
        simulated = np.sort(rankings)[like[:, None], noise.order(rng, usefulness, who)]
        return simulated, np.arange(len(like))


class Rank(Kind):
    """Ranks from 1, the best. An ordering is read as one."""

    name, entry, mean = "rank", "rank", "Mean rank"

    def faults(self, values: Floats) -> Iterator[tuple[Mask, str]]:
        yield (values < 1) | (values > values.shape[1]), "the rank of {!r} is out of range"

    def ranks(self, values: Floats) -> Floats:
        return ranks(-values)


class Rating(Kind):
    """A number for each question. A short scale forces ties."""

    name, entry, mean = "rating", "rating on the scale", "Mean rating"
    measures = True

    def chance(self, rankings: Floats, predicted: Floats) -> Floats:
        # Chance deals out the person's own ratings, whose ties may rule a match out.
        could_match = self.matches(np.sort(rankings), np.sort(predicted))
        return np.where(could_match, super().chance(rankings, predicted), 0.0)


class _Marked(Kind):
    """Questions marked 1 among zeros. As a ranking, those that are marked have the rank 1."""

    entry, marks = "mark such as 1 or 0", True
    verb: str

    def faults(self, values: Floats) -> Iterator[tuple[Mask, str]]:
        yield (values != 0) & (values != 1), "the response to {!r} is no mark such as 1 or 0"

    def shares(self, rankings: Floats) -> Floats:
        return np.where(rankings == 1, 1.0, 0.0)

    def share_words(self, questions: Sequence[str]) -> list[str]:
        return [f"{self.verb} {question}" for question in questions]


class Selection(_Marked):
    """Any subset of the questions. A norm says which are taken first, but not how many are.

    So a selection is a ranking in two tiers, 1 and 2, and chance deals out as many marks.
    """

    name, mean, verb = "selection", "Share who selected it", "selected"
    match = "A selection matched a norm if it left no question more useful than one it took."

    def ranks(self, values: Floats) -> Floats:
        return 2 - values

    def faultless(self, predicted: Floats) -> Floats:
        return np.where(_first(predicted), 1.0, 2.0)

    def chosen(self, rankings: Floats) -> Mask:
        chosen: Mask = rankings == 1
        return chosen

    def matches(self, rankings: Floats, predicted: Floats) -> Mask:
        """Whether some are selected and some left, and none that is left is the more useful."""
        worst = np.where(rankings == 1, predicted, -np.inf).max(-1)
        best_left = np.where(rankings == 1, np.inf, predicted).min(-1)
        matched: Mask = (worst <= best_left) & np.isfinite(worst) & np.isfinite(best_left)
        return matched

    def chance(self, rankings: Floats, predicted: Floats) -> Floats:
        from scipy.special import comb  # which reading a file should not wait for

        rankings, predicted = np.broadcast_arrays(rankings, predicted)
        marks, size = (rankings == 1).sum(-1), rankings.shape[-1]
        last = np.take_along_axis(np.sort(predicted), marks[..., None] - 1, -1)
        ways = comb((predicted == last).sum(-1), marks - (predicted < last).sum(-1))
        return np.where((marks > 0) & (marks < size), ways / comb(size, marks), 0.0)

    def words(self, ranking: Floats, questions: Sequence[str]) -> str:
        return " + ".join(np.compress(ranking == 1, questions)) or "none"


class Choice(_Marked):
    """One question. It shows only which questions a norm puts first."""

    name, mean, verb, single = "choice", "Share of choices", "chose", True
    match = "A choice matched a norm if it was one of the norm's best questions."

    def faults(self, values: Floats) -> Iterator[tuple[Mask, str]]:
        yield from super().faults(values)
        yield values.sum(1) == 0, "no question is chosen"
        yield values.sum(1) > 1, "more than one question is chosen"

    def predict(self, usefulness: Floats) -> Floats:
        first = best(usefulness)
        ahead = first.sum(-1, keepdims=True)
        predicted: Floats = np.where(first, ahead + 1, ahead + 1 + first.shape[-1]) / 2
        return predicted

    def matches(self, rankings: Floats, predicted: Floats) -> Mask:
        matched: Mask = ((rankings == 1) & _first(predicted)).any(-1)
        return matched

    def chance(self, rankings: Floats, predicted: Floats) -> Floats:
        shape = np.broadcast_shapes(rankings.shape, predicted.shape)[:-1]
        return np.broadcast_to(_first(predicted).mean(-1), shape)

    def words(self, ranking: Floats, questions: Sequence[str]) -> str:
        return _tiers(ranking, questions)[0]

    def log_likelihood(
        self, noise: NoiseModel, usefulness: Floats, situation: Indices, rankings: Floats
    ) -> Floats:
        return noise.log_choices(usefulness, situation, rankings.argmin(1))

    def simulate(
        self,
        rng: np.random.Generator,
        noise: NoiseModel,
        usefulness: Floats,
        who: Followers,
        rankings: Floats,
        like: Indices,
    ) -> tuple[Floats, Indices]:
        return self.ranks(np.eye(usefulness.shape[-1])), noise.choose(rng, usefulness, who)


RANK, RATING, CHOICE, SELECTION = Rank(), Rating(), Choice(), Selection()
KINDS = {kind.name: kind for kind in (RANK, RATING, CHOICE, SELECTION)}


def _pairs(questions: int) -> tuple[Indices, Indices]:
    """Every pair of questions or, if that is too many, each with its next few."""
    first, second = np.triu_indices(questions, 1)
    near = second - first <= max(1, _PAIRS // questions)
    return first[near], second[near]


def _first(rankings: Floats) -> Mask:
    first: Mask = rankings == rankings.min(-1, keepdims=True)
    return first


def _tiers(ranking: Floats, questions: Sequence[str]) -> list[str]:
    return [" = ".join(np.compress(ranking == rank, questions)) for rank in np.unique(ranking)]
