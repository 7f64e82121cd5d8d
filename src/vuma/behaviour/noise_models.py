"""The noise models, by name."""

from collections.abc import Sequence

from numpy.typing import ArrayLike

from vuma.behaviour.noise import LEVELS, NoiseModel
from vuma.behaviour.order import Order
from vuma.behaviour.softmax import Softmax
from vuma.beliefs import Floats
from vuma.errors import InputError


def noise_models(
    name: str, stimuli: Sequence[Floats], levels: ArrayLike = LEVELS
) -> list[NoiseModel]:
    """The model called `name`, or `both`, for a study whose `stimuli` have this usefulness."""
    return named(name, Softmax(stimuli, levels))


def named(name: str, softmax: Softmax) -> list[NoiseModel]:
    """The same, for a study whose `softmax` is already made."""
    models = [Order(softmax.levels), softmax]
    if not (found := [model for model in models if name in (model.name, "both")]):
        names = ", ".join(model.name for model in models)
        raise InputError(f"noise_model takes both, {names}, not {name!r}.")
    return found
