"""Finding questions by name, in headers such as "Rank these [Hula]" and cells such as "A > B"."""

import math
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from difflib import get_close_matches
from functools import lru_cache
from itertools import islice

from vuma.cells import fold, words

UNKNOWN = -1
_GRID_ITEM = re.compile(r"(.*)(?: \[| - )(.+)")  # as Google Forms and Qualtrics head them
_SEPARATOR = re.compile(r"(=>|-+>|[,;>|=~\u3001\u060c\u2192])")
_TIE = {"=", "~"}

Block = dict[int, int]  # a text's position -> its label


def whole_words(phrases: Iterable[str]) -> re.Pattern[str]:
    """Finds the folded `phrases` in folded text, the longest first and never inside a word."""
    options = "|".join(map(re.escape, sorted(phrases, key=len, reverse=True)))
    return re.compile(rf"(?<!\w)(?:{options})(?!\w)")


class Labels:
    """The names that participants saw: the models' questions, or a key's labels for them.

    `sets` has those that go together on one trial. `aliases` gives, for a label, the text that the
    file has in its place.
    """

    def __init__(self, sets: Collection[Iterable[str]], aliases: Mapping[str, str]) -> None:
        self.names = list({fold(name): name for each in sets for name in each}.values())
        position = {fold(name): index for index, name in enumerate(self.names)}
        self.sets = list(dict.fromkeys(frozenset(position[fold(n)] for n in s) for s in sets))
        self.aliases = {fold(text): position[fold(name)] for name, text in aliases.items()}
        self.lookup = position | self.aliases
        self._pattern = whole_words(self.lookup)
        self.listed = lru_cache(4096)(self._listed)

    def within(self, text: str) -> bool:
        """Whether `text` has a label among its words."""
        return self._pattern.search(fold(text)) is not None

    def resembles(self, text: str) -> bool:
        """Whether `text` may be a label, misspelt or among other signs, and so is no write-in."""
        text = fold(text)
        holds = self.within(text) or any(name in text for name in self.lookup if len(name) > 3)
        holds |= all(letter in self.lookup for letter in text)  # such as A2
        return holds or bool(get_close_matches(text, self.lookup, 1, 0.75))

    def missing(self, found: Iterable[int]) -> list[str]:
        """The labels that are not `found`, of the set that comes closest."""
        found = set(found)
        closest = min(self.sets, key=lambda labels: len(labels - found) / len(labels))
        return [self.names[label] for label in sorted(closest - found)]

    def share(self, block: Block) -> float:
        """How much `block` has of that set."""
        found = set(block.values())
        return max(len(labels & found) / len(labels) for labels in self.sets)

    def blocks(self, texts: Sequence[str]) -> dict[str, Block]:
        """Texts that differ only in their label, under their shared words: half a set or more."""
        stems: dict[str, Block] = {}
        grids: dict[str, Block] = {}  # whose items hold a label in words of their own
        bare: Block = {}
        for index, text in enumerate(map(fold, texts)):
            if text in self.lookup:
                bare[index] = self.lookup[text]
                continue
            for match in self._pattern.finditer(text):
                around = f"{text[: match.start()]} {text[match.end() :]}"
                stems.setdefault(words(around), {})[index] = self.lookup[match[0]]
            if (item := _GRID_ITEM.fullmatch(text)) and self.only(item[2]) != UNKNOWN:
                grids.setdefault(words(item[1]), {})[index] = self.only(item[2])
        bare |= stems.pop("", {})
        fuller = {s: g for s, g in grids.items() if self.share(g) > self.share(stems.get(s, {}))}
        blocks = {"": bare} | stems | fuller
        for stem, block in list(blocks.items()):  # the column map may give just one header in full
            whole = block | {i: label for i, label in bare.items() if label not in block.values()}
            if max(self.share(block), self.share(bare)) < 1 == self.share(whole):
                blocks |= {"": {}, stem: whole}
        whole_sets = [set(block) for block in blocks.values() if self.share(block) == 1]
        return {
            stem: block
            for stem, block in blocks.items()
            if len(set(block.values())) > 1
            and self.share(block) >= 0.5
            and not any(set(block) < whole for whole in whole_sets)
        }

    def _listed(self, cell: str) -> tuple[tuple[int, float], ...]:
        """(label, place) of each item in a list such as "A > B = C" or "['A', 'B']".

        A write-in is UNKNOWN. So, with an infinite place, is a list that cannot be trusted: one
        with mixed separators, or with an item that may be a name, misspelt or among other words.
        """
        text = fold(cell)
        if text in self.lookup:
            return ((self.lookup[text], 1),)
        labels = map(self.lookup.__getitem__, self._pattern.findall(text))
        pieces = _SEPARATOR.split(self._pattern.sub("\0", text))
        clear = len(set(pieces[1::2]) - _TIE) < 2
        items: list[tuple[int, float]] = []
        for before, piece in zip(["", *pieces[1::2]], pieces[::2], strict=True):
            if other := piece.strip("\0 ") and words(piece):
                clear &= "\0" not in piece and not self.resembles(other)
            clear &= "<" not in piece
            for label in list(islice(labels, piece.count("\0"))) or [UNKNOWN] * bool(other):
                items.append((label, items[-1][1] if items and before in _TIE else len(items) + 1))
        return tuple(items) if clear and items else ((UNKNOWN, math.inf),)

    def only(self, cell: str) -> int:
        """The label, if `cell` holds just one."""
        found = {self.lookup[name] for name in self._pattern.findall(fold(cell))}
        return found.pop() if len(found) == 1 else UNKNOWN

    def named_in(self, cell: str) -> bool:
        """Whether `cell` is a label or a list of them, rather than a sentence that has one."""
        labels = [label for label, _ in self.listed(cell)] if self.within(cell) else [UNKNOWN]
        is_ordering = cell.count(">") > 1 and len(set(self._pattern.findall(fold(cell)))) > 1
        return is_ordering or 2 * labels.count(UNKNOWN) <= len(labels)
