"""The order model of noise: Mallows's (1957), with ties on both sides.

The person has an ordering of the questions in mind, whose probability is in proportion to phi^d,
where d counts the pairs that it orders against the norm. Pairs that the norm ties cost nothing.
Only the norm's order enters, so its units and its infinite values do not matter. A level of noise
has its meaning for a norm without ties.
"""

from functools import lru_cache

import numpy as np
from scipy.special import xlogy

from vuma.behaviour.noise import Followers, Indices, NoiseModel, log_chance, place_in_tie
from vuma.beliefs import Floats
from vuma.ties import compare, ranks


class Order(NoiseModel):
    """Errors fall on neighbours in the norm's order, however far apart their values are."""

    name = "order"

    def dispersion(self, questions: int) -> Floats:
        """Mallows's phi (L,) at each level, for this many questions."""
        return np.interp(self.levels, *_noise_and_phi(questions))

    def log_rankings(self, usefulness: Floats, rankings: Floats) -> Floats:
        predicted, questions = ranks(usefulness), rankings.shape[1]
        # The orderings of n questions weigh [n]! = [1] [2] ... [n], so the j-th member of a tie
        # brings a factor [j], against j for a random responder.
        factor = np.log(self._brackets(questions) / np.arange(1, questions + 1)[:, None])

        def tie_weight(ranks: Floats) -> Floats:
            weight = np.zeros((len(ranks), len(self.levels)))
            for place in place_in_tie(ranks).T:
                weight += factor[place]
            return weight

        reversals = np.zeros((len(rankings), len(predicted)))
        for q in range(questions):
            preferred = (predicted[:, q] < predicted.T).astype(float)
            reversals += (rankings[:, q, None] > rankings) @ preferred
        log_p = np.asarray(xlogy(reversals[..., None], self.dispersion(questions)), dtype=float)
        log_p += tie_weight(rankings)[:, None] + tie_weight(predicted) - factor.sum(0)
        for k, prediction in enumerate(predicted):
            if len(set(prediction)) < questions:
                log_p[:, k] -= tie_weight(rankings * 2 * questions + prediction)  # tied in both
        log_p += log_chance(rankings)[:, None, None]
        return log_p

    def log_choices(self, usefulness: Floats, situation: Indices, chosen: Indices) -> Floats:
        sign = compare(usefulness[situation], usefulness[situation, :, chosen][..., None])
        better, tied = np.count_nonzero(sign > 0, axis=-1), np.count_nonzero(sign == 0, axis=-1)
        questions = usefulness.shape[-1]
        count, brackets = np.arange(questions)[:, None], self._brackets(questions)
        # The tie's places have the weight phi^better [tied], which its members share.
        passed = np.asarray(xlogy(count, self.dispersion(questions)), dtype=float)
        log_p: Floats = passed[better] + np.log(brackets / brackets[-1] / (count + 1))[tied - 1]
        return log_p

    def order(self, rng: np.random.Generator, usefulness: Floats, who: Followers) -> Indices:
        in_mind = _in_mind(rng, usefulness, who)
        reach = self._brackets(usefulness.shape[-1])[:, who.level]
        # Questions are inserted from the norm's best on; each passes v others with weight phi^v.
        place = np.zeros(reach.shape, dtype=np.intp)
        for new in range(1, len(reach)):
            slot = new - (rng.random(len(in_mind)) * reach[new] >= reach[:new]).sum(0)
            place[:new] += place[:new] >= slot
            place[new] = slot
        places = np.empty(in_mind.shape, dtype=np.intp)
        np.put_along_axis(places, in_mind, place.T, axis=1)
        return places

    def choose(self, rng: np.random.Generator, usefulness: Floats, who: Followers) -> Indices:
        in_mind = _in_mind(rng, usefulness, who)
        reach = self._brackets(usefulness.shape[-1])[:, who.level]
        passed = (rng.random(len(in_mind)) * reach[-1] >= reach[:-1]).sum(0)
        chosen: Indices = in_mind[np.arange(len(in_mind)), passed]
        return chosen

    def _brackets(self, questions: int) -> Floats:
        """[j] = 1 + phi + ... + phi^(j - 1) for j from 1 to Q, as (Q, L)."""
        return (self.dispersion(questions) ** np.arange(questions)[:, None]).cumsum(0)


def _in_mind(rng: np.random.Generator, usefulness: Floats, who: Followers) -> Indices:
    """Each follower's questions (n, Q) from the norm's best on, with ties broken at random."""
    predicted = who.see(ranks(usefulness))
    return (predicted + rng.random(predicted.shape)).argsort()


@lru_cache(maxsize=1_000)
def _noise_and_phi(questions: int) -> tuple[Floats, Floats]:
    phi = 1 - np.linspace(1, 0, 1001) ** 2  # densest near 1, where long rankings need it
    passed = np.arange(max(questions, 2))
    weight = phi[:, None] ** passed
    reversals = ((weight * passed).cumsum(1) / weight.cumsum(1)).sum(1)
    return reversals / reversals[-1], phi
