"""The names in a design's cover story. Nothing here imports NumPy: the config checks use it."""

from collections.abc import Sequence
from dataclasses import dataclass

from vuma.cells import fold
from vuma.errors import InputError

Names = tuple[str, ...]

_KINDS = "glom fizo trell nabu wex dorp sivo quam"
_FEATURES = (
    "horns wings spots claws fur whiskers scales antennae tusks stripes "
    "feathers fins spines hooves gills tentacles freckles plumes bristles ridges"
)
_COLOURS = "red green blue yellow purple orange white black"
# The other columns of the model file, the response sheet and the list of training trials.
_RESERVED = (
    *("id", "sheet", "count", "model", "model code", "trial"),
    *("hypothesis", "question", "answer", "prior"),
)


@dataclass(frozen=True)
class Story:
    """Where the story is set, what is sorted into kinds (a plural), and the model's names.

    Every question has the same answers, so that the questions' names can change places.
    """

    place: str = "the planet Vuma"
    creatures: str = "creatures"
    hypotheses: Sequence[str] | None = None
    questions: Sequence[str] | None = None
    answers: Sequence[str] | None = None

    def names(
        self, questions: int, hypotheses: int, answers: int
    ) -> tuple[Names, Names, tuple[Names, ...]]:
        """The hypotheses, questions and answers of a belief model of this shape."""
        usual = "yes no" if answers == 2 else _COLOURS
        return (
            _names("hypotheses", self.hypotheses, hypotheses, _KINDS, "kind"),
            _names("questions", self.questions, questions, _FEATURES, "feature"),
            (_names("answers", self.answers, answers, usual, "shade"),) * questions,
        )


def _names(key: str, given: Sequence[str] | None, count: int, usual: str, word: str) -> Names:
    if given is None:
        spare = usual.split()
        numbered = (f"{word} {number + 1}" for number in range(count))
        return tuple(spare[:count] if count <= len(spare) else numbered)
    names = tuple(" ".join(name.split()) for name in given)
    folded = set(map(fold, names))
    if not len(names) == len(folded - {""}) == count:
        raise InputError(f"story.{key} must be {count} different names, but is {list(given)}.")
    if key != "answers" and (taken := sorted(folded.intersection(_RESERVED))):
        raise InputError(f"story.{key} cannot hold {taken[0]!r}, which heads a column of its own.")
    return names
