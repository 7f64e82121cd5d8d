"""Where a table keeps its responses: a row per question, a column per question, or lists."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vuma.files.cells import fold, number, words
from vuma.files.surveys import values
from vuma.files.surveys.entries import Entries, Indices, check_size, renumbered
from vuma.files.surveys.exports import Export
from vuma.files.surveys.labels import UNKNOWN, Block, Labels

_RESPONSE = {
    "rank": ("rank", "ranks", "ranking", "ordering", "position", "response", "value"),
    "rating": ("rating", "ratings", "response", "value", "score"),
    "choice": ("choice", "chosen", "response", "value"),
}


class Part(NamedTuple):
    """Columns that hold one trial per row, or per run of rows if the layout is long."""

    name: str
    columns: list[int]
    entries: Callable[[], Entries]


@dataclass(frozen=True)
class Layouts:
    """The ways to read one table. Each method gives the parts that it finds, if any."""

    export: Export
    labels: Labels
    response: str
    parse: Callable[[str], float]
    columns: Mapping[str, str]  # the user's names for `question` and `response`
    reserved: frozenset[int]  # the columns of the id, model, count and so on

    def find(self) -> tuple[str, list[Part]]:
        """The first layout that fits, and its parts."""
        wide, places, lists = ("wide", self._wide), ("lists", self._places), ("lists", self._lists)
        bare = ("wide", self._bare)
        order = {
            "rank": [wide, places, lists],
            "ordering": [places, bare, lists, wide],
            "choice": [bare, lists, wide],
        }
        first = [("long", self._long), ("lists", self._response_column)]
        for layout, search in first + order.get(self.response, [wide]):
            if parts := search():
                return layout, parts
        return "", []

    def _named(self, role: str, usual: Sequence[str]) -> int | None:
        names = [self.columns[role]] if role in self.columns else usual
        return self.export.table.find(*(n for n in names if fold(n) not in self.labels.lookup))

    def _value_column(self) -> int | None:
        return self._named("response", _RESPONSE.get(self.response, _RESPONSE["rank"]))

    def _long(self) -> list[Part]:
        """A column names the question and another holds its response, as in a PsychoPy form."""
        table = self.export.table
        question, value = (
            self._named("question", ("question", "item", "feature")),
            self._value_column(),
        )
        forms: dict[str, list[tuple[int, int]]] = {}
        if question is not None and value is None and self.export.tool == "PsychoPy":
            for column, name in enumerate(table.header):
                if name.endswith((".response", ".rating", ".keys")):
                    shown = (table.codes[:, [question, column]] > 0).all(axis=1)
                    forms |= {name: [(question, column)]} if shown.any() else {}
        elif question is not None and value is not None:
            forms[table.header[value]] = [(question, value)]
        for column, name in enumerate(table.header):
            match = re.fullmatch(r"((.+?)(?:\[\d+\])?)\.itemText", name, re.IGNORECASE)
            if match and (answer := table.find(f"{match[1]}.response")) is not None:
                pairs = forms.setdefault(f"{match[2]}.response", [])
                pairs += [] if (column, answer) in pairs else [(column, answer)]
        return [part for name, pairs in forms.items() for part in self._long_parts(name, pairs)]

    def _long_parts(self, name: str, pairs: list[tuple[int, int]]) -> list[Part]:
        table = self.export.table
        asked, answered = (list(columns) for columns in zip(*pairs, strict=True))
        codes, which = renumbered(table.codes[:, asked].ravel())

        def entries(block: Block) -> Entries:
            labels = [block.get(index, UNKNOWN) for index in range(len(codes))]
            label = np.array(labels, np.int32)[which]
            kept = np.flatnonzero(label != UNKNOWN)
            cells = table.codes[:, answered].ravel()[kept]
            return self._entries(kept // len(pairs), label[kept], cells)

        blocks = self.labels.blocks(tuple(table.texts[code] for code in codes.tolist()))
        # The words around the names come from cells, so they stay out of the part's name.
        if len(blocks) > 1:
            raise table.error(
                "several sets of items name the questions. Under columns.questions, give each "
                "question's item in full.",
                column=asked[0],
            )
        return [Part(name, asked + answered, partial(entries, b)) for b in blocks.values()]

    def _wide(self) -> list[Part]:
        """Each question has a column, whose header holds its name."""
        table = self.export.table
        titles = ("" if c in self.reserved else t for c, t in enumerate(self.export.titles))

        def part(name: str, block: Block) -> Part:
            columns, labels = list(block), np.array(list(block.values()), np.int32)

            def entries() -> Entries:
                self._check_columns(block)
                cells = table.codes[:, columns]
                kept = cells > 0  # most are empty, if each model has questions of its own
                if self.export.sessions is None:
                    kept[:, 0] |= ~kept.any(axis=1)  # an unanswered row is a trial too
                check_size(table.name, int(kept.sum()))
                rows = np.arange(len(table), dtype=np.int32).repeat(kept.sum(axis=1))
                return self._entries(rows, np.broadcast_to(labels, kept.shape)[kept], cells[kept])

            return Part(name, columns, entries)

        return [part(*each) for each in self.labels.blocks(tuple(titles)).items()]

    def _bare(self) -> list[Part]:
        """The same, with nothing but the name in every question's header."""
        block = self.labels.blocks(self.export.titles).get("")
        return self._wide() if block and not self.labels.missing(block) else []

    def _check_columns(self, block: Block) -> None:
        table, labels = self.export.table, list(block.values())
        if twice := [label for label in labels if labels.count(label) > 1]:
            cause = f"two columns are for the question {self.labels.names[twice[0]]!r}."
            raise table.error_at(cause, table.header_row)
        if (missing := self.labels.missing(block)) and self.export.sessions is None:
            raise table.error_at(
                f"no column is for {', '.join(map(repr, missing[:10]))}. Questions are matched "
                "by name: rename the column, or give its header under columns.questions.",
                table.header_row,
            )

    def _entries(self, row: Indices, label: Indices, cells: NDArray[np.int32]) -> Entries:
        codes, which = renumbered(cells)
        texts = [self.export.table.texts[code] for code in codes.tolist()]
        value = np.array([self.parse(text) for text in texts], float)
        if (doubtful := values.doubtful_thousand(texts)) is not None:
            at = int(row[np.argmax(which == doubtful)])
            raise self.export.table.error(
                f"is {texts[doubtful]} in thousands or a decimal? Write thousands in digits alone.",
                at,
                self.export.table.row(at).index(texts[doubtful]),
            )
        return Entries(row, label, value[which], np.array(["%" in t for t in texts], bool)[which])

    def _holds_names(self, column: int, share: float) -> bool:
        """Whether over `share` of a column's responses are questions' names, or lists of them."""
        table = self.export.table
        codes, counts = np.unique(table.codes[:, column], return_counts=True)
        step = 1 + len(codes) // 500  # a sample is enough to pass over a column of times
        cells = {table.texts[c]: n for c, n in zip(codes[::step], counts[::step], strict=True)}
        named = [cell for cell in cells if self.labels.named_in(cell)]
        # Numbers may be a tool's codes for positions, which match names such as "2" by accident.
        if all(map(_is_number, named)) and not (
            all(map(_is_number, self.labels.lookup)) or set(named) & set(self.labels.aliases)
        ):
            return False
        filled = sum(n for cell, n in cells.items() if cell in named or not values.is_missing(cell))
        return bool(sum(cells[cell] for cell in named) > share * filled)

    def _name_columns(self) -> list[int]:
        skipped = self.reserved | self.export.settings
        return [
            column
            for column, title in enumerate(self.export.titles)
            if title and column not in skipped and self._holds_names(column, 0.5)
        ]

    def _response_column(self) -> list[Part]:
        """A column called `response` or the like holds the chosen question, or an ordering."""
        column = self._value_column()
        if column is None or self.response == "rating" or not self._holds_names(column, 0):
            return []
        return [self._list_part(self.export.titles[column], {column: None})]

    def _lists(self) -> list[Part]:
        """Some other column does, and is known by what it holds."""
        if not (self.export.tool or "response" in self.columns or self._value_column() is None):
            return []  # the responses are in that column, in codes, and this one is a stimulus
        titles, found = self.export.titles, self._name_columns()
        # Names alone for a header mean that the file has none, and its first row is a person's.
        found = [column for column in found if UNKNOWN in dict(self.labels.listed(titles[column]))]
        if self.response != "choice":
            column_texts = self.export.table.column
            found = [
                column
                for column in found
                if any(len(self.labels.listed(cell)) > 1 for cell in set(column_texts(column)))
            ]
        return [self._list_part(titles[column], {column: None}) for column in found]

    def _places(self) -> list[Part]:
        """Each place has a column, such as "1st" or "choice 2", that names its question."""
        groups: dict[str, dict[int, float | None]] = {}
        for column in self._name_columns():
            title = words(self.export.titles[column]).split()
            numbered = [i for i, word in enumerate(title) if math.isfinite(values.rank(word))]
            if numbered:
                place = values.rank(title.pop(numbered[-1]))
                groups.setdefault(" ".join(title), {})[column] = place
        return [self._list_part(name, places) for name, places in groups.items() if len(places) > 1]

    def _list_part(self, name: str, places: Mapping[int, float | None]) -> Part:
        def entries() -> Entries:
            rows = np.flatnonzero(self._trial_rows(list(places)))
            pieces = [self._listed(rows, column, place) for column, place in places.items()]
            return Entries._make(map(np.concatenate, zip(*pieces, strict=True)))

        return Part(name, list(places), entries)

    def _trial_rows(self, columns: list[int]) -> NDArray[np.bool_]:
        table = self.export.table
        if self.export.sessions is None:
            return np.ones(len(table), bool)
        if self.export.tool != "jsPsych" or columns != [table.find("response", "responses")]:
            return np.asarray(table.codes[:, columns].any(axis=1))
        # Every screen shares this column, so where trials name their model, that marks them.
        named = table.parsed(columns[0], self.labels.named_in) > 0
        kinds, model = table.codes[:, table.require("trial_type")], self._named("model", ["model"])
        if model is None or not table.codes[named, model].any():
            return named
        return np.asarray(np.isin(kinds, kinds[named]) & (table.codes[:, model] > 0))

    def _listed(self, rows: Indices, column: int, place: float | None) -> Entries:
        texts, which = self.export.table.take(rows).distinct(column)
        lists = [
            ((UNKNOWN, math.nan),)
            if values.is_missing(text) and not self.labels.named_in(text)
            else self.labels.listed(text)
            for text in texts
        ]
        sizes = np.array([len(each) for each in lists], np.intp)
        flat = np.array([entry for each in lists for entry in each], float).reshape(-1, 2)
        if self.response == "choice" or place is not None:
            flat[~np.isnan(flat[:, 1]), 1] = 1 if place is None else place
        lengths = sizes[which]
        check_size(self.export.table.name, lengths.sum())
        shift = np.cumsum(sizes)[which] - np.cumsum(lengths)
        label, value = flat[np.arange(lengths.sum()) + np.repeat(shift, lengths)].T
        percent = np.zeros(len(value), bool)
        return Entries(np.repeat(rows, lengths), label.astype(np.int32), value, percent)


def _is_number(text: str) -> bool:
    return not math.isnan(number(text))
