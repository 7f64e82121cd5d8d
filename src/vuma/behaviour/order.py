"""How a person who follows a norm responds: Mallows's (1957) model, with ties on both sides.

The person has an ordering of the questions in mind, whose probability is in proportion to phi^d,
where d counts the pairs that it orders against the norm. Pairs that the norm ties cost nothing.
A response with ties, such as ratings or a single choice, stands for every ordering that fits it.
Only the norm's order enters, so its units and its infinite values do not matter.

`noise` is 1 minus the expected Kendall correlation with a norm that has no ties: 0 follows the
norm without fail, and 1 is random. Unlike phi, it means the same for any number of questions.
Rankings and predictions are ranks: lowest is best, and equal numbers tie.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import xlogy

from vuma.beliefs import Floats, as_floats
from vuma.errors import InputError

NOISE_LEVELS = np.linspace(0, 0.75, 16)  # anyone noisier is as good as a random responder


def dispersion(noise: ArrayLike, questions: int) -> Floats:
    """Mallows's phi at each noise, for rankings of this many questions."""
    phi = 1 - np.linspace(1, 0, 1001) ** 2  # densest near 1, where long rankings need it
    passed = np.arange(max(questions, 2))
    weight = phi[:, None] ** passed
    reversals = ((weight * passed).cumsum(1) / weight.cumsum(1)).sum(1)
    return np.interp(as_floats(noise, "noise"), reversals / reversals[-1], phi)


def simulate_rankings(
    rng: np.random.Generator, predicted: ArrayLike, noise: ArrayLike, size: int | tuple[int, ...]
) -> Floats:
    """Ranks (*size, Q), from 1 and without ties, of people who follow `predicted` (..., Q).

    `noise`, from 0 to 1, and the leading axes of `predicted` broadcast to `size`.
    """
    predicted, noise = as_floats(predicted, "predicted ranks"), as_floats(noise, "noise")
    if not ((noise >= 0) & (noise <= 1)).all():
        raise InputError("The noise must be from 0, for none, to 1, for random responses.")
    questions = predicted.shape[-1]
    shape = (*np.atleast_1d(size), questions)
    reach = (dispersion(noise, questions)[..., None] ** np.arange(questions)).cumsum(-1)
    # The norm's questions are inserted from the best on; each passes v others with weight phi^v.
    place = np.zeros(shape)
    for new in range(1, questions):
        drawn = rng.random((*shape[:-1], 1)) * reach[..., new, None]
        slot = new - (drawn >= reach[..., :new]).sum(-1, keepdims=True)
        place[..., :new] += place[..., :new] >= slot
        place[..., new, None] = slot
    order = np.lexsort((rng.random(shape), np.broadcast_to(predicted, shape)))
    rankings = np.empty(shape)
    np.put_along_axis(rankings, order, place + 1, axis=-1)
    return rankings


def log_chance(rankings: Floats) -> Floats:
    """ln P(a random ordering fits each ranking (..., Q)): the random responder's likelihood."""
    log_count = np.log(np.arange(1, rankings.shape[-1] + 1))
    chance: Floats = log_count[_place_in_tie(rankings)].sum(-1) - log_count.sum()
    return chance


def log_likelihood_ratio(rankings: Floats, predicted: Floats, noise: Floats) -> Floats:
    """ln P(ranking | norm, noise) / P(ranking | random), as (T, K, L).

    `rankings` (T, Q) and `predicted` (K, Q) are mid-ranks from 1 to Q, and `noise` is (L,).
    """
    questions = rankings.shape[1]
    phi = dispersion(noise, questions)
    # The orderings of n questions weigh [n]! = [1] [2] ... [n], with [j] = 1 + ... + phi^(j-1).
    # So the j-th member of a tie brings a factor [j], against j for a random responder.
    count = np.arange(questions)[:, None]
    factor = np.log((phi**count).cumsum(0) / (count + 1))

    def tie_weight(ranks: Floats) -> Floats:
        weight = np.zeros((len(ranks), len(noise)))
        for place in _place_in_tie(ranks).T:
            weight += factor[place]
        return weight

    reversals = np.zeros((len(rankings), len(predicted)))
    for q in range(questions):
        reversals += (rankings[:, q, None] > rankings) @ (predicted[:, q] < predicted.T).astype(
            float
        )
    ratio = np.asarray(xlogy(reversals[..., None], phi), dtype=float)
    ratio += tie_weight(rankings)[:, None] + tie_weight(predicted) - factor.sum(0)
    for k, prediction in enumerate(predicted):
        if len(set(prediction)) < questions:
            ratio[:, k] -= tie_weight(rankings * 2 * questions + prediction)  # tied in both
    return ratio


def _place_in_tie(ranks: Floats) -> NDArray[np.intp]:
    """For each row (..., Q) in ascending order, how many equal entries come before each entry."""
    rising = np.sort(ranks)
    place = np.arange(ranks.shape[-1])
    starts = np.where(np.diff(rising, prepend=-np.inf) > 0, place, 0)
    return place - np.maximum.accumulate(starts, axis=-1)
