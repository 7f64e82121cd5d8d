"""What a study's files are read against: its models, its key and the user's config."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial

import numpy as np
from numpy.typing import NDArray

from vuma.behaviour.kinds import KINDS, RANK, Kind
from vuma.cells import fold, words
from vuma.errors import InputError
from vuma.files.keys import Key, sheet_id
from vuma.files.surveys import values
from vuma.files.surveys.labels import UNKNOWN, Labels

ROLES = ("id", "model", "trial", "question", "response", "count", "sheet")
# For each kind, the headers that say outright that they hold it, and words that speak of it.
_WORDING = {
    "rank": (("rank", "ranks", "ranking", "ordering"), r"\b(rank|order|sort)"),
    "rating": (("rating", "ratings"), r"\b(rat(e|ed|ings?)|scores?|likert)\b"),
    "choice": (("choice", "chosen"), r"\b(choice\b|cho+se)"),
    "selection": (("selection", "selections", "selected", "chosen"), r"\b(select|tick|cho+se)"),
}


@dataclass(frozen=True)
class Study:
    """The checked arguments of `read_responses`, and look-ups made from them."""

    questions: Mapping[str, Sequence[str]]  # by model
    response: str
    columns: Mapping[str, str]  # the user's header for a role, such as "id"
    aliases: Mapping[str, str]  # the user's text for a label
    trials: Mapping[str, str]  # the model for words in a header
    key: Key | None
    scale: values.Scale
    where: Mapping[str, Collection[object]]
    carry: Mapping[str, str]

    def __post_init__(self) -> None:
        _check("response", [self.response], [*KINDS, "ordering"])
        _check("key of columns", self.columns, (*ROLES, "questions", "trials"))
        if not (self.questions and all(self.questions.values())):
            raise InputError("Responses need a model with questions.")
        for names in (self.questions, *self.questions.values()):
            if len(set(map(fold, names))) < len(names):
                raise InputError(f"Names must differ in more than case: {', '.join(names)}.")
        _check("model", self.trials.values(), self.questions)
        asked = [question for each in self.questions.values() for question in each]
        in_key = [question for sheet in (self.key or {}).values() for question in sheet.values()]
        _check("question that the key can name", in_key, asked)
        labels_seen = [label for each in (self.key or self.questions).values() for label in each]
        _check("key of columns.questions", self.aliases, labels_seen)

    @cached_property
    def kind(self) -> Kind:
        return KINDS.get(self.response, RANK)

    @property
    def is_rank(self) -> bool:
        return self.kind is RANK

    @property
    def is_selection(self) -> bool:
        return self.kind.marks and not self.kind.single

    @property
    def headers(self) -> tuple[str, ...]:
        """The headers that say outright that their column holds the responses."""
        return _WORDING[self.kind.name][0]

    def says(self, name: str, kind: Kind | None = None) -> bool:
        """Whether words in a header speak of this kind of response, or of another `kind`."""
        kind = kind or self.kind
        return re.search(_WORDING[kind.name][1], words(name)) is not None

    @cached_property
    def mentioned(self) -> set[str]:
        """The folded names of the columns that the config speaks of."""
        return set(map(fold, [*self.columns.values(), *self.where, *self.carry.values()]))

    @cached_property
    def labels(self) -> Labels:
        """Every label in the study, with a set for each sheet, or without a key each model."""
        return Labels([list(each) for each in (self.key or self.questions).values()], self.aliases)

    @cached_property
    def parse(self) -> Callable[[str], float]:
        """A cell's value."""
        if self.kind.measures:
            return partial(values.rating, scale=self.scale)
        return cache(values.mark if self.kind.marks else values.rank)

    @cached_property
    def models(self) -> dict[str, int]:
        """Each model's position by folded name, with a study's only model under "" as well."""
        found = {fold(name): index for index, name in enumerate(self.questions)}
        return found | ({"": 0} if len(found) == 1 else {})

    @cached_property
    def sheets(self) -> dict[str, int]:
        """Each sheet's position in the key."""
        return {sheet_id(sheet): index for index, sheet in enumerate(self.key or ())}

    @cached_property
    def asked(self) -> list[list[int]]:
        """For each model, a number for each of its questions, the same in every model."""
        return [[self._numbers[fold(name)] for name in each] for each in self.questions.values()]

    @cached_property
    def meant(self) -> NDArray[np.int32]:
        """(sheets, labels) those numbers. The last row and column are where UNKNOWN leads."""
        labels = {fold(name): index for index, name in enumerate(self.labels.names)}
        sheets = list(self.key.values()) if self.key else [{name: name for name in labels}]
        meant = np.full((len(sheets) + 1, len(labels) + 1), UNKNOWN, np.int32)
        for row, sheet in zip(meant, sheets, strict=False):
            row[[labels[fold(n)] for n in sheet]] = [self._numbers[fold(n)] for n in sheet.values()]
        return meant

    @cached_property
    def _numbers(self) -> dict[str, int]:
        names = dict.fromkeys(fold(name) for each in self.questions.values() for name in each)
        return {name: index for index, name in enumerate(names)}


def _check(what: str, names: Iterable[str], known: Collection[str]) -> None:
    accepted = set(map(fold, known))
    for name in names:
        if fold(name) not in accepted:
            choices = ", ".join(list(dict.fromkeys(known))[:20])
            raise InputError(f"{name!r} is no {what}. Choose from: {choices}.")
