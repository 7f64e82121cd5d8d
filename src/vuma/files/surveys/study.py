"""What a study's files are read against: its models, its key and the user's column map."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial

import numpy as np

from vuma.errors import InputError
from vuma.files.cells import fold
from vuma.files.keys import Key, sheet_id
from vuma.files.surveys import values
from vuma.files.surveys.entries import Entries, Indices
from vuma.files.surveys.labels import UNKNOWN, Labels

RESPONSES = ("rank", "ordering", "rating", "choice")
ROLES = ("id", "model", "trial", "question", "response", "count", "sheet")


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

    def __post_init__(self) -> None:
        _check("response", [self.response], RESPONSES)
        _check("key of columns", self.columns, (*ROLES, "questions", "trials"))
        if not (self.questions and all(self.questions.values())):
            raise InputError("Responses need a model with questions.")
        for names in (self.questions, *self.questions.values()):
            if len(set(map(fold, names))) < len(names):
                raise InputError(f"Names must differ in more than case: {', '.join(names)}.")
        _check("model", self.trials.values(), self.questions)
        asked = [question for each in self.questions.values() for question in each]
        for labels in (self.key or {}).values():
            _check("question that the key can name", labels.values(), asked)
        labels_seen = [label for each in (self.key or self.questions).values() for label in each]
        _check("key of columns.questions", self.aliases, labels_seen)

    @cached_property
    def labels(self) -> Labels:
        """Every label in the study."""
        return Labels([list(each) for each in (self.key or self.questions).values()], self.aliases)

    @cached_property
    def parse(self) -> Callable[[str], float]:
        """A cell's value."""
        if self.response == "rating":
            return partial(values.rating, scale=self.scale)
        return cache(values.mark if self.response == "choice" else values.rank)

    @cached_property
    def models(self) -> dict[str, int]:
        """Each model's position by folded name, with a study's only model under "" as well."""
        found = {fold(name): index for index, name in enumerate(self.questions)}
        return found | ({"": 0} if len(found) == 1 else {})

    @cached_property
    def sheets(self) -> dict[str, int]:
        """Each sheet's position in the key."""
        return {sheet_id(sheet): index for index, sheet in enumerate(self.key or ())}

    def position(self, model: Indices, sheet: Indices, entries: Entries) -> Indices:
        """(E,) each entry's place in its model or UNKNOWN, from (T,) trials' models and sheets."""
        question_of, position_of = self._tables
        question = question_of[sheet[entries.row], entries.label]
        return position_of[model[entries.row], question]

    @cached_property
    def _tables(self) -> tuple[Indices, Indices]:
        """(sheets, labels) questions and (models, questions) positions.

        Each has a last row and column of UNKNOWN, which is where an UNKNOWN index leads.
        """
        labels = {fold(name): index for index, name in enumerate(self.labels.names)}
        asked = dict.fromkeys(fold(name) for each in self.questions.values() for name in each)
        questions = {name: index for index, name in enumerate(asked)}
        sheets = list(self.key.values()) if self.key else [{name: name for name in labels}]
        question_of = np.full((len(sheets) + 1, len(labels) + 1), UNKNOWN, np.int32)
        for row, sheet in zip(question_of, sheets, strict=False):
            row[[labels[fold(n)] for n in sheet]] = [questions[fold(n)] for n in sheet.values()]
        position_of = np.full((len(self.questions) + 1, len(questions) + 1), UNKNOWN, np.int32)
        for row, names in zip(position_of, self.questions.values(), strict=False):
            row[[questions[fold(name)] for name in names]] = range(len(names))
        return question_of, position_of


def _check(what: str, names: Iterable[str], known: Collection[str]) -> None:
    accepted = set(map(fold, known))
    for name in names:
        if fold(name) not in accepted:
            choices = ", ".join(list(dict.fromkeys(known))[:20])
            raise InputError(f"{name!r} is no {what}. Choose from: {choices}.")
