"""Every place in a table that could hold the responses: grids, rows of questions, and lists."""

import math
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from enum import IntEnum
from itertools import combinations, product, takewhile
from typing import Any

import numpy as np
import pandas as pd

from vuma.cells import fold, words
from vuma.files.surveys import values
from vuma.files.surveys.exports import Export
from vuma.files.surveys.labels import UNKNOWN, Block, whole_words
from vuma.files.surveys.study import Study

# Short headers that say that their column holds something else.
_OTHER = re.compile(
    r"\b(\w*times?|ms|secs?|seconds|duration|onset|clicks?|conf|confidence|shown|display(ed)?|"
    r"presented|presentation|stim\w*|left|right|options?|target|correct|condition|comments?|"
    r"notes?|why|reasons?)\b"
)
_TIMES = re.compile(r"\b(rts?|latency|timing|page submit|(reaction|response) times?)\b")
_TICK_BOXES = re.compile(r"\b(tick|check ?box\w*|that apply|(select|check) all)\b")


class Claim(IntEnum):
    """How plainly a header says that it holds the responses. Only equals are rivals."""

    NONE = 0  # read only if the config names it
    WEAK = 1  # such as `position`
    USUAL = 2
    NAMED = 3  # such as `choice`
    MAPPED = 4  # by the config


@dataclass(frozen=True, eq=False)
class Candidate:
    """Columns that hold a trial per row, or per run of rows if the layout is long."""

    layout: str  # "grid", "long" or "list"
    name: str  # the words that its headers share
    # A grid's label for each column, a list's place (0 for all places), or a long one's questions.
    columns: dict[int, int]
    claim: Claim
    config: dict[str, Any]  # what chooses it
    missing: list[str] = field(default_factory=list)  # the labels that a near miss lacks
    items: Block = field(default_factory=dict)  # in a long layout, the label of each text

    def matches(self, export: Export, phrase: str, exact: bool = False) -> bool:
        """Whether the config's `phrase` is one of its headers, or else words from them."""
        names = [self.name, *(t[c] for c in self.columns for t in (export.header, export.titles))]
        pattern = whole_words([words(phrase)])
        return any(map(pattern.fullmatch if exact else pattern.search, map(words, names)))


def propose(export: Export, study: Study, reserved: Collection[int]) -> list[Candidate]:
    """All the candidates outside the `reserved` columns."""
    titles = ["" if c in reserved else title for c, title in enumerate(export.titles)]
    cells = {c: _named_cells(export, study, c) for c, title in enumerate(titles) if title}
    grids = list(_grids(export, study, titles))
    lists = [] if study.kind.measures else list(_lists(export, study, cells))
    if study.kind.marks:  # a ticked box may hold its own label
        ticks = {
            c
            for grid in grids
            for c in grid.columns
            if len(cells[c].index.drop(values.MISSING, errors="ignore")) < 3
        }
        lists = [each for each in lists if not ticks.issuperset(each.columns)]
    # With questions called 1, 2 and 3, a column `rank 1` may be a question's or a place's.
    for grid, places in product(grids, lists):
        if any(places.columns.values()) and set(places.columns) <= set(grid.columns):
            mapped = {study.labels.names[q]: titles[c] for c, q in grid.columns.items() if q >= 0}
            grid.config["columns"], places.config["response"] = {"questions": mapped}, "ordering"
            if study.response == "ordering" and grid.claim < Claim.MAPPED:
                grids = [other for other in grids if other is not grid]
    return [*grids, *_long(export, study, cells), *lists]


def _claim(study: Study, name: str, texts: Iterable[str] = ("",)) -> Claim:
    if all(fold(text) in study.labels.aliases for text in texts):
        return Claim.MAPPED
    if _TIMES.search(name := words(name)) or (len(name.split()) < 4 and _OTHER.search(name)):
        return Claim.NONE
    return Claim.WEAK if name in ("position", "pos", "order") else Claim.USUAL


def _grids(export: Export, study: Study, titles: list[str]) -> Iterator[Candidate]:
    """Each question has a column, whose header holds its name."""

    def grid(name: str, block: Block) -> Candidate:
        claim = _claim(study, name, (titles[c] for c in block))
        config = {"columns": {"response": export.header[min(block)]}}
        return Candidate("grid", name, block, claim, config, study.labels.missing(block.values()))

    blocks = study.labels.blocks(titles)
    free = {c for c, title in enumerate(titles) if title}.difference(*blocks.values())
    phrases = [*study.trials, *filter(None, [study.columns.get("response")])]
    for name, block in blocks.items():
        # Branches of a survey repeat a grid. They are one if nobody filled in two of them.
        by_turn: dict[int, Block] = {}
        for i, (column, label) in enumerate(block.items()):
            by_turn.setdefault([*block.values()][:i].count(label), {})[column] = label
        turns = [grid(name, turn) for turn in by_turn.values()]
        filled = sum(
            np.any([export.parsed(c, values.is_missing) == 0 for c in turn.columns], axis=0)
            for turn in turns * (len(turns) > 1)
        )
        told_apart = len({tuple(turn.matches(export, p) for p in phrases) for turn in turns}) > 1
        if np.any(filled > 1) and len({fold(export.header[c]) for c in block}) < len(block):
            twice = study.labels.names[next(iter(turns[1].columns.values()))]
            raise export.error(f"two columns are for the question {twice!r}. Rename one.")
        for each in turns if told_apart or np.any(filled > 1) else [grid(name, block)]:
            yield replace(each, columns=each.columns | _write_ins(export, study, each, free))


def _write_ins(export: Export, study: Study, grid: Candidate, free: set[int]) -> Block:
    """The columns, headed like a grid's, whose ranks fill the gaps in its ranks."""
    letters = zip(*(export.titles[c] for c in grid.columns), strict=False)
    shared = "".join(each[0] for each in takewhile(lambda each: len(set(each)) == 1, letters))
    start = re.sub(r"[^\W_]+$", "", shared)
    beside = [c for c in free if study.is_rank and export.titles[c].startswith(start)]
    top, found = export.take(slice(500)), {}
    ranks = np.array([top.parsed(c, study.parse) for c in grid.columns if beside])
    for column in beside:
        rank = top.parsed(column, study.parse)
        fits = (rank >= 1) & (rank <= len(ranks) + len(beside)) & (rank != ranks).all(axis=0)
        if fits.sum() > 0.6 * (~np.isnan(rank) & np.isfinite(ranks).any(axis=0)).sum():
            found[column] = UNKNOWN
    return found


def _named_cells(export: Export, study: Study, column: int) -> "pd.Series[int]":
    """How often a column has each text, or a sample of them, if any has a label; or nothing."""
    counts = pd.Series(export.codes[:, column]).value_counts().drop(0, errors="ignore")
    counts = counts.iloc[: 500 + len(study.labels.lookup)].rename(export.texts.__getitem__)
    return counts if any(map(study.labels.within, counts.index)) else counts.iloc[:0]


def _long(export: Export, study: Study, cells: dict[int, Any]) -> Iterator[Candidate]:
    """A column names the question and another holds its response, as in a PsychoPy form."""
    header, given = [fold(name) for name in export.header], study.columns
    usual = [c for c in cells if header[c] in ("question", "item", "feature")]
    usual = [export.named(given["question"], "columns.question")] if "question" in given else usual
    answers = [
        column
        for column in cells
        if {header[column], fold(export.titles[column])} & {fold(given.get("response", "\0"))}
        or header[column] in (*study.headers, "response", "value", "score", "position")
        or column in export.shared
        or (export.tool == "PsychoPy" and header[column].endswith((".response", "rating", ".keys")))
    ]
    forms: dict[str, dict[int, int]] = {}
    for column in cells:
        match = re.fullmatch(r"((.+?)(?:\[\d+\])?)\.itemtext", header[column])
        if match and (answer := export.find(f"{match[1]}.response")) is not None:
            forms.setdefault(f"{match[2]}.response", {})[answer] = column
    found = [(name, pairs, True) for name, pairs in forms.items()] + [
        (header[answer], {answer: question}, question in usual)
        for question, answer in product((c for c in cells if len(cells[c])), answers)
        if answer != question and not header[question].endswith(".itemtext")
    ]
    for name, pairs, is_usual in found:
        codes = pd.unique(export.codes[:, list(pairs.values())].ravel())[: 100_000 * is_usual + 500]
        blocks = study.labels.blocks(texts := [export.texts[code] for code in codes])
        answer, question = next(iter(pairs.items()))
        if export.is_log and len(blocks) > 1:  # wordings that no session has two of are one
            shown, session = export.codes[:, [*pairs.values()]], export.rows["session"].to_numpy()
            has = [set(session[np.isin(shown, codes[[*b]]).any(axis=1)]) for b in blocks.values()]
            if len(set().union(*has)) == sum(map(len, has)):
                blocks = {"": {i: q for block in blocks.values() for i, q in block.items()}}
        for stem, block in blocks.items():
            named = {"question": export.header[question], "response": export.header[answer]}
            items = {study.labels.names[label]: texts[i] for i, label in block.items()}
            claim = Claim.NAMED if name in study.headers else _claim(study, name)
            if len(blocks) > 1 and _claim(study, stem, items.values()) in (0, Claim.MAPPED):
                claim = _claim(study, stem, items.values())
            all_known = study.kind.marks and len(block) == np.count_nonzero(codes)
            yield Candidate(
                "long",
                name,
                pairs,
                claim if is_usual else Claim.NONE,
                {"columns": named | ({"questions": items} if len(blocks) > 1 else {})},
                [] if all_known else study.labels.missing(block.values()),
                {int(codes[i]): label for i, label in block.items()},
            )


def _lists(export: Export, study: Study, cells: dict[int, Any]) -> Iterator[Candidate]:
    """A column holds the chosen question or an ordering, or each place has a column."""
    labels, wanted = study.labels, fold(study.columns.get("response", "\0"))
    usual = [c for c in cells if fold(export.header[c]) in (*study.headers, "response", "value")]
    places: dict[str, dict[int, int]] = {}
    found: list[tuple[str, dict[int, int]]] = []
    naming = set()
    for column, counts in cells.items():
        title, named = export.titles[column], list(filter(labels.named_in, counts.index))
        filled = sum(n for cell, n in counts.items() if not values.is_missing(cell))
        sought = column in {*usual, *export.shared} or wanted in map(
            fold, (title, export.header[column])
        )
        # Numbers may be a tool's codes for positions, which match names such as "2" by accident.
        coded = _numbers(named) and not (
            _numbers(labels.lookup) or set(named) & set(labels.aliases)
        )
        # Names alone for a header mean that the file has none, and its first row is a person's.
        headless = labels.named_in(title) and (study.kind.marks or len(labels.listed(title)) > 1)
        parts = words(title).split()
        numbered = [i for i, word in enumerate(parts) if math.isfinite(values.rank(word))]
        if numbered and study.is_rank:
            place = int(values.rank(parts.pop(numbered[-1])))
            places.setdefault(" ".join(parts), {})[column] = place
        if not named or coded or headless or not (sought or 2 * counts[named].sum() > filled):
            continue
        naming.add(column)
        if study.kind.marks or sought or any(len(labels.listed(cell)) > 1 for cell in named):
            # Branches of a survey repeat a question, and nobody answers it in two of them.
            for name, branches in found:
                if (
                    name == title
                    and not export.codes[export.codes[:, column] > 0][:, [*branches]].any()
                ):
                    branches[column] = 0
                    break
            else:
                found.append((title, {column: 0}))
    placed = [(name, each) for name, each in places.items() if len(naming & set(each)) > 1]
    found = [each for each in found if not any(set(each[1]) < set(p) for _, p in placed)]
    for name, columns in found + placed:
        first, claim = min(columns), _claim(study, name)
        texts = [cell for column in columns for cell in cells[column].index]
        lists = [[label for label, _ in labels.listed(t)] for t in texts if labels.within(t)]
        pairs = {pair for each in lists for pair in combinations(each, 2)}
        # Ticked boxes are saved as a list too, but always in one order.
        ordered = any(pair[::-1] in pairs for pair in pairs) or ">" in "".join(texts)
        ordered = study.says(name) or (ordered and not _TICK_BOXES.search(fold(name)))
        ticked = study.is_rank and not (ordered or any(columns.values()))
        if (
            first in usual
            and first not in export.shared
            and not (ticked and len({*map(len, lists)}) > 1)
        ):
            claim = Claim.NAMED
        elif first in export.settings:
            is_set = study.says(name) and "order" not in fold(name)  # by a script, from a response
            claim = min(claim, Claim.WEAK if is_set else Claim.NONE)
        elif ticked or (usual and not export.tool and not any(columns.values())):
            claim = Claim.NONE
        config = {"columns": {"response": export.header[first]}}
        yield Candidate("list", name, columns, claim, config)


def _numbers(texts: Iterable[str]) -> bool:
    return all(re.fullmatch(r"[\d\W]+", text) for text in texts)
