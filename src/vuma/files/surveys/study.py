"""What a study's files are read against: its models, its key and the user's config."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from vuma.behaviour.kinds import KINDS, RANK
from vuma.cells import fold, is_scale, words
from vuma.errors import InputError
from vuma.files.keys import Key
from vuma.files.surveys import values
from vuma.files.surveys.labels import UNKNOWN, Labels

_ROLES = ("id", "model", "trial", "question", "response", "count", "sheet")
# For each kind, the headers that say outright that they hold it, and words that speak of it.
_WORDING = {name: (f"{name}s?", rf"\b{name}") for name in KINDS} | {
    "rank": ("ranks?|ranking|ordering", r"\b(rank|order|sort)"),
    "rating": ("ratings?", r"\b(rat(e|ed|ings?)|scores?|likert)\b"),
    "choice": ("choice|chosen", r"\b(choice\b|cho+se)"),
    "selection": ("selections?|selected|chosen", r"\b(select|tick|cho+se)"),
}


@dataclass
class Study:
    """The arguments of `read_responses`, checked, and look-ups made from them."""

    questions: Mapping[str, Sequence[str]]  # by model
    response: str
    columns: dict[str, str]  # the user's header for a role, such as "id"
    aliases: Mapping[str, str]  # the user's text for a label
    trials: Mapping[str, str]  # the model for words in a header
    key: Key
    scale: values.Scale
    where: Mapping[str, Collection[object]]
    carry: Mapping[str, str]  # the header of each column to bring along

    def __post_init__(self) -> None:
        _check("response", [self.response], [*KINDS, "ordering"])
        _check("key of columns", self.columns, (*_ROLES, "questions", "trials"))
        _check("model", self.trials.values(), self.questions)
        if self.scale and not is_scale(self.scale):
            raise InputError("scale takes [lowest, highest], or labels from worst to best.")
        if not (self.questions and all(self.questions.values())):
            raise InputError("Responses need a model with questions.")
        for names in (self.questions, *self.questions.values()):
            if len(set(map(fold, names))) < len(names):
                raise InputError(f"Names must differ in more than case: {', '.join(names)}.")
        asked = [question for each in self.questions.values() for question in each]
        sheets = list(self.key.values()) or [dict(zip(asked, asked, strict=True))]
        _check("question that the key can name", (q for s in sheets for q in s.values()), asked)
        _check("key of columns.questions", self.aliases, [label for s in sheets for label in s])
        self.kind = KINDS.get(self.response, RANK)
        self.is_rank, self.is_selection = self.kind is RANK, self.kind.name == "selection"
        self.headers = _WORDING[self.kind.name][0]
        self.mentioned = set(map(fold, [*self.columns.values(), *self.where, *self.carry.values()]))
        self.labels = Labels((self.key or self.questions).values(), self.aliases)
        # Each model's position by folded name, with a study's only model under "" as well.
        self.models = {fold(name): index for index, name in enumerate(self.questions)}
        self.models |= {"": 0} if len(self.models) == 1 else {}
        self.sizes = np.array([*map(len, self.questions.values()), 0])
        meant = pd.DataFrame([{fold(label): fold(q) for label, q in s.items()} for s in sheets])
        flat = pd.Index(meant[list(map(fold, self.labels.names))].to_numpy().ravel())
        found = [pd.Index(map(fold, each)).get_indexer(flat) for each in self.questions.values()]
        # (models, sheets, labels) a label's question. UNKNOWN leads to the last of each axis.
        positions = np.array(found, np.int32).reshape(len(found), len(sheets), -1)
        self.positions = np.pad(positions, (0, 1), constant_values=UNKNOWN)

    def says(self, name: str, kind: str = "") -> bool:
        """Whether words in a header speak of this kind of response, or of another `kind`."""
        return re.search(_WORDING[kind or self.kind.name][1], words(name)) is not None

    def parse(self, cell: str) -> float:
        """The value of a response to one question."""
        if self.kind.measures:
            return values.rating(cell, self.scale)
        return values.mark(cell) if self.kind.marks else values.rank(cell)


def _check(what: str, names: Iterable[str], known: Collection[str]) -> None:
    accepted = set(map(fold, known))
    for name in names:
        if fold(name) not in accepted:
            choices = ", ".join(list(dict.fromkeys(known))[:20])
            raise InputError(f"{name!r} is no {what}. Choose from: {choices}.")
