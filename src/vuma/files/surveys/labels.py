"""Finding questions by name, in headers such as "Rank these [Hula]" and cells such as "A > B"."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache

from vuma.files.cells import fold, words

UNKNOWN = -1
_GRID_ITEM = re.compile(r"(.*)(?: \[| - )(.+)")  # as Google Forms and Qualtrics head them
_TIE = {"=", "~"}
_BETWEEN_NAMES = re.compile(r"[,;>|\u3001\u060c\u2192]?|-+>?|=>")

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

    def __init__(self, sets: Sequence[Sequence[str]], aliases: Mapping[str, str]) -> None:
        self.names = list({fold(name): name for each in sets for name in each}.values())
        position = {fold(name): index for index, name in enumerate(self.names)}
        self.sets = list(dict.fromkeys(frozenset(position[fold(n)] for n in s) for s in sets))
        self.aliases = {fold(text): position[fold(name)] for name, text in aliases.items()}
        self.lookup = position | self.aliases
        self._pattern = whole_words(self.lookup)
        self.listed = cache(self._listed)
        self.blocks = cache(self._blocks)

    def missing(self, block: Block) -> list[str]:
        """The labels that `block` lacks, of the set that it comes closest to."""
        found = set(block.values())
        closest = min(self.sets, key=lambda labels: len(labels - found) / len(labels))
        return [self.names[label] for label in sorted(closest - found)]

    def _blocks(self, texts: tuple[str, ...]) -> dict[str, Block]:
        """Texts that differ only in the label that they hold, grouped under their shared words.

        Bare labels go before any such group, and complete groups before the nearest incomplete.
        """
        blocks: dict[str, Block] = {}
        bare: Block = {}
        for index, text in enumerate(map(fold, texts)):
            if text in self.lookup:
                bare[index] = self.lookup[text]
                continue
            for match in self._pattern.finditer(text):
                around = f"{text[: match.start()]} {text[match.end() :]}"
                blocks.setdefault(words(around), {})[index] = self.lookup[match[0]]
        if bare and not self.missing(bare):
            return {"": bare}
        blocks = {
            name: block | {index: label for index, label in bare.items() if label not in found}
            for name, block in blocks.items()
            if len((found := set(block.values())) | set(bare.values())) > 1
        }
        complete = {name: block for name, block in blocks.items() if not self.missing(block)}
        complete = complete or self._grids(texts)
        nearest = max([("", bare), *blocks.items()], key=lambda item: len(set(item[1].values())))
        return complete or dict([nearest] if nearest[1] else [])

    def _grids(self, texts: tuple[str, ...]) -> dict[str, Block]:
        """The complete grids whose items each hold one label in words of their own, by stem."""
        grids: dict[str, Block] = {}
        for index, text in enumerate(texts):
            if match := _GRID_ITEM.fullmatch(fold(text)):
                found = {self.lookup[name] for name in self._pattern.findall(match[2])}
                label = found.pop() if len(found) == 1 else UNKNOWN
                grids.setdefault(words(match[1]), {})[index] = label
        return {
            stem: grid
            for stem, grid in grids.items()
            if UNKNOWN not in grid.values() and not self.missing(grid)
        }

    def _listed(self, cell: str) -> tuple[tuple[int, int], ...]:
        """(label, place) of each name in a list such as "A > B = C" or "['A', 'B']".

        Anything else among the names, or a mixture of separators, adds an UNKNOWN label.
        """
        text = fold(cell)
        if text in self.lookup:
            return ((self.lookup[text], 1),)
        labels = [self.lookup[name] for name in self._pattern.findall(text)]
        before, *gaps = (gap.strip(" '\"") for gap in self._pattern.split(text))
        after = gaps.pop() if gaps else ""
        places = [1]
        for gap in gaps:
            places.append(places[-1] if gap in _TIE else len(places) + 1)
        separators = set(gaps) - _TIE
        clear = (
            labels
            and not re.search(r"\w", before + after)
            and len(separators) < 2
            and all(map(_BETWEEN_NAMES.fullmatch, separators))
        )
        return (*zip(labels, places, strict=False), *([] if clear else [(UNKNOWN, 1)]))

    def named_in(self, cell: str) -> bool:
        """Whether `cell` is a label or a list of them, rather than a sentence that has one."""
        labels = [label for label, _ in self.listed(cell)]
        return UNKNOWN not in labels or len(set(labels)) > 2
