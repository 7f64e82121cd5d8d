"""Every place in a table that could hold the responses: grids, rows of questions, and lists."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from enum import IntEnum
from itertools import combinations, compress, product
from os.path import commonprefix
from typing import Any

import numpy as np
import pandas as pd

from vuma.cells import fold, words
from vuma.files.surveys import values
from vuma.files.surveys.exports import Array, Export
from vuma.files.surveys.labels import UNKNOWN, Block, whole_words

# Short headers that say that their column holds something else.
_OTHER = re.compile(
    r"\b(\w*times?|ms|secs?|seconds|duration|onset|clicks?|conf|confidence|shown|display(ed)?|"
    r"presented|presentation|stim\w*|left|right|options?|target|correct|condition|comments?|"
    r"notes?|why|reasons?)\b"
)
_TIMES = re.compile(r"\b(rts?|latency|timing|page submit|(reaction|response) times?)\b")
_WORST = re.compile(r"(?!.*\b(most|best)\b).*\b((?<!at )least|worst)\b.*")
_TICK_BOXES = re.compile(r"\b(tick|check ?box\w*|that apply|(select|check) all)\b")

Samples = dict[int, dict[str, int]]  # how often each column has each text, if any has a label


class Claim(IntEnum):
    """How plainly a header says that it holds the responses. Only equals are rivals."""

    NONE = 0  # read only if the config names it
    WEAK = 1  # such as `position`
    USUAL = 2
    NAMED = 3  # such as `choice`
    MAPPED = 4  # by the config


@dataclass(eq=False)
class Candidate:
    """Columns that hold a trial per row, or per run of rows if the layout is long."""

    export: Export
    layout: str  # "grid", "long" or "list"
    name: str  # the words that its headers share
    # A grid's label for each column, a list's place (0 for all places), or a long one's questions.
    columns: dict[int, int]
    claim: Claim
    config: dict[str, Any] = field(default_factory=dict)  # what chooses it
    missing: list[str] = field(default_factory=list)  # the labels that a near miss lacks
    items: Block = field(default_factory=dict)  # in a long layout, the label of each text

    def __post_init__(self) -> None:
        self.config.setdefault("columns", {"response": self.export.header[min(self.columns)]})
        self.asked = list(self.columns.values()) if self.layout == "long" else []
        self.is_list = self.layout == "list"
        self.is_placed = self.is_list and any(self.columns.values())

    def __str__(self) -> str:
        header = self.export.header
        found = [repr(header[c][:80]) for c, label in self.columns.items() if label != UNKNOWN]
        names = ", ".join(found[:6]) + f" and {len(found) - 6:,} more" * (len(found) > 6)
        names += "".join(f", for the question in {header[c]!r}" for c in self.asked[:1])
        return names + " (a column per place)" * self.is_placed

    def matches(self, phrase: str) -> int:
        """2 if the config's `phrase` is one of its headers, 1 if it is words from them, or 0."""
        texts = (self.export.header, self.export.titles)
        names = [words(self.name), *(words(each[c]) for c in self.columns for each in texts)]
        pattern = whole_words([words(phrase)])
        return any(map(pattern.search, names)) + (words(phrase) in names)

    def units(self) -> Array:
        """The rows, or in a log the sessions, that have anything in it."""
        export = self.export
        if self.asked:
            filled = np.isin(export.codes[:, self.asked], list(self.items))
        else:
            filled = ~export.each(export.codes[:, list(self.columns)], values.is_missing)
        return np.unique(export.rows["unit"].to_numpy()[filled.any(axis=1)])


def propose(export: Export, reserved: Collection[int]) -> list[Candidate]:
    """All the candidates outside the `reserved` columns."""
    study, titles = export.study, ["" if c in reserved else t for c, t in enumerate(export.titles)]
    samples = {c: _sample(export, c) for c, title in enumerate(titles) if title}
    grids = list(_grids(export, titles))
    # A ticked box may hold its own label, and is no list.
    boxes = {c for grid in grids for c in grid.columns if study.kind.marks and len(samples[c]) < 2}
    lists = [] if study.kind.measures else list(_lists(export, samples, boxes))
    # With questions called 1, 2 and 3, a column `rank 1` may be a question's or a place's.
    for grid, places in product(grids, lists):
        if places.is_placed and set(places.columns) <= set(grid.columns):
            mapped = {study.labels.names[q]: titles[c] for c, q in grid.columns.items() if q >= 0}
            grid.config["columns"], places.config["response"] = {"questions": mapped}, "ordering"
            if study.response == "ordering" and grid.claim < Claim.MAPPED:
                grids = [other for other in grids if other is not grid]
    return list(_branches_joined(export, [*grids, *_long(export, samples), *lists]))


def are_branches(candidates: list[Candidate]) -> bool:
    """Whether nobody answered in two of several candidates, as in the branches of a survey."""
    units = (each.units() for each in candidates)
    return len(candidates) > 1 and pd.Index(np.concatenate(list(units))).is_unique


def _branches_joined(export: Export, candidates: list[Candidate]) -> Iterator[Candidate]:
    """The candidates, with the branches that repeat one question as one."""
    alike: dict[object, list[Candidate]] = {}
    phrases = [*export.study.trials, *filter(None, [export.study.columns.get("response")])]
    for each in candidates:
        told = tuple(map(each.matches, phrases))  # the config may tell them apart
        alike.setdefault((each.layout, each.name, each.claim, *each.asked, told), []).append(each)
    for first, *others in alike.values():
        branches = [first, *others]
        columns = {c: label for each in branches for c, label in each.columns.items()}
        # A plain table with a row per question does not say yet whose rows they are.
        if not others or (first.asked and not export.is_log):
            yield from branches
        elif are_branches(branches):
            items = {code: label for each in branches for code, label in each.items.items()}
            missing = min((each.missing for each in branches), key=len)
            yield replace(first, columns=columns, items=items, missing=missing)
        elif first.layout == "grid" and len({export.names[c] for c in columns}) < len(columns):
            twice = export.study.labels.names[next(iter(others[0].columns.values()))]
            raise export.error(f"two columns are for the question {twice!r}. Rename one.")
        else:
            yield from branches


def _claim(export: Export, name: str, texts: Iterable[str] = ("",)) -> Claim:
    if all(fold(text) in export.study.labels.aliases for text in texts):
        return Claim.MAPPED
    if _TIMES.search(name := words(name)) or (len(name.split()) < 4 and _OTHER.search(name)):
        return Claim.NONE
    if export.study.kind.marks and _WORST.fullmatch(name):
        return Claim.NONE
    return Claim.WEAK if name in ("position", "pos", "order") else Claim.USUAL


def _sample(export: Export, column: int) -> dict[str, int]:
    labels = export.study.labels
    which, codes = pd.factorize(export.codes[:, column])
    counts = np.bincount(which)
    commonest = np.argsort(-counts, kind="stable")[: 500 + len(labels.lookup)]
    texts = [export.texts[code] for code in codes[commonest].tolist()]
    if not labels.within("\0".join(texts)):
        return {}
    pairs = zip(texts, counts[commonest].tolist(), strict=True)
    return {t: n for t, n in pairs if fold(t) in labels.lookup or not values.is_missing(t)}


def _grids(export: Export, titles: list[str]) -> Iterator[Candidate]:
    """Each question has a column, whose header holds its name."""
    blocks = export.study.labels.blocks(titles)
    free = {c for c, title in enumerate(titles) if title}.difference(*blocks.values())
    for name, block in blocks.items():
        labels = pd.Series(block)
        for _, turn in labels.groupby(labels.groupby(labels).cumcount()):  # a grid may be repeated
            grid = dict(zip(turn.index, turn, strict=True))
            claim = _claim(export, name, (titles[c] for c in grid))
            missing = export.study.labels.missing(turn)
            grid |= _write_ins(export, grid, free)
            yield Candidate(export, "grid", name, grid, claim, missing=missing)


def _write_ins(export: Export, grid: Block, free: set[int]) -> Block:
    """The columns, headed like a grid's, whose ranks fill the gaps in its ranks."""
    start = re.sub(r"[^\W_]+$", "", commonprefix([export.titles[c] for c in grid]))  # noqa: RUF071
    beside = [c for c in free if export.study.is_rank and export.titles[c].startswith(start)]
    ranks = export.each(export.codes[:500, list(grid)], values.rank, float)
    others = export.each(export.codes[:500, beside], values.rank, float)
    unused = ~np.array(list(map(np.isin, others, ranks)))
    fits = (unused & (others >= 1) & (others <= len(grid) + len(beside))).sum(axis=0)
    filled = (~np.isnan(others[np.isfinite(ranks).any(axis=1)])).sum(axis=0)
    return dict.fromkeys(compress(beside, fits > 0.6 * filled), UNKNOWN)


def _configured(export: Export, role: str) -> list[int]:
    name = fold(export.study.columns.get(role, "\0"))
    texts = zip(export.titles, export.header, strict=True)
    return [column for column, each in enumerate(texts) if name in map(fold, each)]


def _long(export: Export, samples: Samples) -> Iterator[Candidate]:
    """A column names the question and another holds its response, as in a PsychoPy form."""
    study, header, given = export.study, list(map(fold, export.header)), export.study.columns
    usual = export.headed("question|item|feature")
    usual = [export.named(given["question"], "columns.question")] if "question" in given else usual
    own = "|.*( response|rating| keys)" * (export.tool == "PsychoPy")
    answers = export.headed(f"{study.headers}|response|value|score|position{own}")
    answers = sorted({*answers, *_configured(export, "response"), *export.shared} & {*samples})
    found: dict[tuple[str, int], dict[int, int]] = {}  # by name and column, or UNKNOWN for a form
    for question, sample in samples.items():
        form = re.fullmatch(r"((.+?)(?:\[\d+\])?)\.itemtext", header[question])
        if form and (answer := export.find(f"{form[1]}.response")) is not None:
            found.setdefault((f"{form[2]}.response", UNKNOWN), {})[answer] = question
        elif sample:
            beside = (export.codes[:, question] > 0) @ (export.codes[:, answers] > 0)
            for answer in sorted(set(compress(answers, beside)) - {question}):
                found[header[answer], question] = {answer: question}
    for (name, column), pairs in found.items():
        is_usual = column in (UNKNOWN, *usual)
        codes = pd.unique(export.codes[:, list(pairs.values())].ravel())[: 100_000 * is_usual + 500]
        blocks = study.labels.blocks(texts := [export.texts[code] for code in codes])
        response, asked = (export.header[c] for c in next(iter(pairs.items())))
        for stem, block in blocks.items():
            config: dict[str, Any] = {"question": asked, "response": response}
            claim = Claim.NAMED if re.fullmatch(study.headers, name) else _claim(export, name)
            if len(blocks) > 1:  # one question in several wordings
                config["questions"] = {study.labels.names[q]: texts[i] for i, q in block.items()}
                worded = _claim(export, stem, config["questions"].values())
                claim = worded if worded in (Claim.NONE, Claim.MAPPED) else claim
            all_known = study.kind.marks and len(block) == np.count_nonzero(codes)
            missing = [] if all_known else study.labels.missing(block.values())
            items = {int(codes[i]): label for i, label in block.items()}
            claim = claim if is_usual else Claim.NONE
            yield Candidate(export, "long", name, pairs, claim, {"columns": config}, missing, items)


def _lists(export: Export, samples: Samples, boxes: set[int]) -> Iterator[Candidate]:
    """A column holds the chosen questions or an ordering, or each place has a column."""
    study, labels = export.study, export.study.labels
    usual = [c for c in export.headed(f"{study.headers}|response|value") if c in samples]
    sought = {*usual, *export.shared, *_configured(export, "response")}
    naming = [c for c in samples if c not in boxes and _names(export, c, samples[c], c in sought)]
    places = _places(export, samples) if study.is_rank and len(naming) > 1 else {}
    placed = [(name, each) for name, each in places.items() if len(each.keys() & naming) > 1]
    alone = [(export.titles[c], {c: 0}) for c in naming if all(c not in p for _, p in placed)]
    for name, columns in alone + placed:
        first, claim, texts = min(columns), _claim(export, name), samples[min(columns)]
        lists = [[label for label, _ in labels.listed(t)] for t in texts if labels.named_in(t)]
        pairs = {pair for each in lists for pair in combinations(each, 2)}
        if len(columns) == 1 and not (study.kind.marks or first in sought or pairs):
            continue
        # Ticked boxes are saved as a list too, but always in one order.
        ordered = any(pair[::-1] in pairs for pair in pairs) or ">" in "".join(texts)
        ordered = study.says(name) or (ordered and not _TICK_BOXES.search(fold(name)))
        ticked = study.is_rank and not ordered and len(columns) == 1
        if first in {*usual} - export.shared and not (ticked and len({*map(len, lists)}) > 1):
            claim = Claim.NAMED
        elif first in export.settings:
            is_set = study.says(name) and "order" not in fold(name)  # by a script, from a response
            claim = min(claim, Claim.WEAK if is_set else Claim.NONE)
        elif ticked or (usual and not export.tool and len(columns) == 1):
            claim = Claim.NONE
        yield Candidate(export, "list", name, columns, claim)


def _places(export: Export, columns: Iterable[int]) -> dict[str, dict[int, int]]:
    """The place, from 1, in each header such as `choice 2`, under the words that they share."""
    places: dict[str, dict[int, int]] = {}
    for column in columns:
        parts = words(export.titles[column]).split()
        if numbered := [i for i, word in enumerate(parts) if values.rank(word) < 10_000]:
            place = int(values.rank(parts.pop(numbered[-1])))
            places.setdefault(" ".join(parts), {})[column] = place
    return {
        name: {column: place + (0 in each.values()) for column, place in each.items()}
        for name, each in places.items()
    }


def _names(export: Export, column: int, sample: dict[str, int], sought: bool) -> bool:
    """Whether a column's cells name questions: most of them, or any in one that is `sought`."""
    labels, title = export.study.labels, export.titles[column]
    if not (named := list(filter(labels.named_in, sample))):
        return False
    # Numbers may be a tool's codes for positions, which match names such as "2" by accident.
    lettered = [re.search(r"[^\W\d]", "".join(each)) for each in (named, labels.lookup)]
    coded = lettered[1] and not (lettered[0] or set(named) & set(labels.aliases))
    # Names alone for a header mean that the file has none, and its first row is a person's.
    headless = labels.named_in(title) and (export.study.kind.marks or len(labels.listed(title)) > 1)
    most = 2 * sum(sample[text] for text in named) > sum(sample.values())
    return (sought or most) and not (coded or headless)
