"""Which candidate holds the responses. Exactly one must be sound, or else the user is asked."""

import math
import re
from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from vuma.cells import doubtful_thousand, fold, number, words
from vuma.errors import InputError
from vuma.files.surveys import values
from vuma.files.surveys.exports import Export, count, groups
from vuma.files.surveys.layouts import Candidate
from vuma.files.surveys.trials import SCREEN, SHOWN, Reading

_ADVICE = {
    "Qualtrics": " Export choice text rather than numeric values.",
    "jsPsych": " For buttons, save the trial's `choices` with its data.",
}
_BACKWARDS = re.compile(
    r"(?<!\bat )\b(worst|least)( \w+){0,3} to (?!1 )(\w+ ){0,2}(best|most)\b"
    r"|\b1 ((is|being|for|the) )*(worst|least)\b"
)
_MEANING = {
    "rank": "ranks, with 1 for the best",
    "rating": "ratings, with the highest for the best",
    "selection": "ticked boxes",
}


def nothing_found(export: Export, others: Sequence[Candidate] = ()) -> InputError:
    """The error for a table in which only `others` have the questions' names."""
    labels = export.study.labels
    names = ", ".join(repr(labels.names[q]) for q in sorted(labels.sets[0])[:10])
    return export.ask(
        f"no column is named after the questions ({names}), or plainly holds responses with their "
        "names. Questions are matched by name, never by position: give the file's text for each "
        "under columns.questions. With a row per question, name the columns under "
        f"columns.question and columns.response.{_ADVICE.get(export.tool, '')}",
        [(f"if the responses are in {each}", each.config) for each in others],
    )


def choose(candidates: list[Candidate], read: Callable[[Candidate], Reading]) -> Reading:
    """The one sound reading among the candidates with the plainest claim."""
    export, study = candidates[0].export, candidates[0].export.study
    named = bool(study.trials) or "response" in study.columns
    doubts: dict[Reading, InputError | None] = {}
    rivals: dict[object, Reading] = {}  # by what they say, since a tool may save a response twice
    for claim in sorted({c.claim for c in candidates if c.claim or named}, reverse=True):
        for reading in (read(c) for c in candidates if c.claim == claim):
            doubt = doubts[reading] = _near_miss(reading, named) or _other_kind(reading, named)
            if _is_rival(reading, doubt is not None):
                said = reading.responses["said"].to_numpy()[reading.answered]
                alike = doubt or (said + reading.answered.index.to_numpy()).tobytes()
                rivals.setdefault(alike, reading)
        if rivals or any(doubts.values()):
            break
    if len(rivals) > 1:
        raise export.ask(
            "the responses could be in several places. Add the lines for the right one to the "
            "study, or if each is a trial, give each one's model under columns.trials.",
            [(_about(each), each.candidate.config) for each in rivals.values()],
        )
    if not doubts:
        raise nothing_found(export, candidates)
    likeliest = list(rivals.values()) or [each for each in doubts if doubts[each]] or list(doubts)
    best = max(likeliest, key=lambda each: len(each.answered))
    if doubt := doubts[best] or _odd_number(best) or _odd_marks(best) or _other_screens(best):
        raise doubt
    return best


def _valid(reading: Reading) -> int:
    return int((reading.responses["reason"] == "").to_numpy()[reading.answered].sum())


def _is_rival(reading: Reading, doubted: bool) -> bool:
    """Whether a reading is sound, or could be but for a name or a `scale`."""
    candidate, study, value = reading.candidate, reading.study, reading.entries["value"]
    if candidate.missing:
        most = len(study.labels.names) + 2 if study.is_rank else 1e300
        sound = 2 * (value <= most).sum() > value.count()
    else:  # ratings in words are unreadable without a `scale`, but are ratings all the same
        worded = study.kind.measures and candidate.layout == "grid"
        sound = not doubted and (worded or 5 * _valid(reading) > len(reading.answered))
    return bool(len(reading.answered) and (sound or study.says(candidate.name)))


def _about(reading: Reading) -> str:
    about = f"{_valid(reading):,} of {len(reading.answered):,} responses are valid"
    for name in reading.candidate.missing[:1]:
        about = f"nothing is for {name!r}, so give its text under columns.questions"
    return f"{reading.candidate}: {about}"


def _near_miss(reading: Reading, named: bool) -> InputError | None:
    """The labels that have no column, or that lists never name while they keep naming others."""
    candidate, entries = reading.candidate, reading.entries
    if candidate.is_list and not named:
        others = entries["given"][(entries["label"] < 0) & (entries["value"] > 0)]
        strays = reading.trials["given"].isin(others)
        if strays.mean() > 0.5 or (strays.sum() > 1 and strays.mean() > 0.05):
            candidate.missing = reading.study.labels.missing(entries["label"].unique())
    if not (names := ", ".join(map(repr, candidate.missing[:10]))):
        return None
    cause = "no column is for {} beside" if candidate.layout == "grid" else "{} never appears in"
    return candidate.export.ask(
        f"{cause.format(names)} {candidate}. Questions are matched by name: give the file's text "
        "for it under columns.questions.",
        [("if nobody named it", candidate.config)] * candidate.is_list,
    )


def _other_kind(reading: Reading, named: bool) -> InputError | None:
    """The evidence against the declared kind. A `scale` that would fit either confirms it."""
    candidate, export = reading.candidate, reading.export
    study, value = export.study, reading.entries["value"]
    size = int(study.sizes[list(reading.values)].max(initial=0))
    if study.scale and (isinstance(study.scale[0], str) or float(study.scale[-1]) <= size):
        return None
    unsaid = not (named or study.scale or study.says(candidate.name))
    if study.kind.measures and unsaid and candidate.name and value[value < np.inf].median() > 100:
        return export.error(f"are {candidate} times? If they are ratings, give their `scale`.")
    if study.is_rank and _BACKWARDS.search(words(candidate.name)):
        turned = [("if the highest is the best", {"response": "rating", "scale": [1, size]})]
        return export.ask(
            f"do {candidate} start with the worst? Ranks and orderings must start with the best.",
            [*turned * (not candidate.is_list), ("if the best is first", {"scale": [1, size]})],
        )
    if not (other := _by_marks(reading) or _by_order(reading, unsaid)):
        return None
    scale = [0, 1] if other not in ("rank", "rating") and not study.is_rank else [1, size]
    return export.ask(
        f"{candidate} look like {_MEANING.get(other, other + 's')}, not {study.response}s.",
        [
            (f"if they are {other}s", {"response": other}),
            (f"if they are {study.kind.name}s", {"scale": scale}),
        ],
    )


def _by_marks(reading: Reading) -> str:
    """The kind that responses look like, if it is a selection or they are declared as one."""
    export, entries = reading.export, reading.entries
    study, value, listed = export.study, entries["value"], reading.candidate.is_list
    if not study.kind.marks and (listed or not (value.isin([0, 1]) | value.isna()).all()):
        return ""
    marked = entries["given"][(value == 1) & (entries["label"] >= 0)]
    marks = np.bincount(marked, minlength=len(reading.responses))[reading.answered]
    if not study.is_selection:
        return "selection" * bool((marks > 1).sum() > max(1, len(marks) / 5))
    cells = (export.texts[code] for code in entries["cell"].unique())
    if listed and (marks > 1).any() and any(">" in cell for cell in cells):
        return "ordering"
    return "choice" * bool(len(marks) > 9 and (marks == 1).all())


def _by_order(reading: Reading, unsaid: bool) -> str:
    """The other kind, if ranks look like ratings or ratings like ranks."""
    study, name = reading.study, reading.candidate.name
    if study.kind.marks or reading.candidate.is_list:
        return ""
    # Of the responses, how many are no ranking, and how many are one without ties.
    total, odd, strict, log_chance = 0, 0, 0, 0.0
    sample = reading.responses.iloc[reading.answered[:: 1 + len(reading.answered) // 5000]]
    for model, table in reading.values.items():
        frame = pd.DataFrame(table[sample["place"][sample["model"] == model]])
        frame += study.kind.measures and frame.min(axis=None) == 0  # as jsPsych counts
        size, given = table.shape[1], frame.count(axis=1)
        ranks = [frame.rank(axis=1, method=ties) for ties in ("first", "min", "dense", "average")]
        untied, *tied = ((each == frame).sum(axis=1) == given for each in ranks)
        # Means of ranks add up as ranks do.
        is_mean = (frame % 1 > 0).any(axis=1) & ((frame.mean(axis=1) - (size + 1) / 2).abs() < 0.1)
        odd += (~np.any([*tied, is_mean, np.isinf(frame).any(axis=1)], axis=0)).sum()
        total, strict = total + len(frame), strict + untied.sum()
        log_chance += sum(math.lgamma(n + 1) - n * math.log(size) for n in given[untied])
    if study.is_rank:
        other, by_values = "rating", odd > max(1, total / 4)
    else:
        other, by_values = "rank", 10 * odd <= total <= 2 * strict and log_chance < math.log(0.05)
    # "Rate these from 1st to 3rd" asks for ranks, and "Rank these from 0 to 100" for ratings.
    by_name = unsaid and study.says(name, other) and study.is_rank == (strict < total)
    return other * bool(total and (by_values or by_name))


def _odd_number(reading: Reading) -> InputError | None:
    """A rating that may stand for something else."""
    export, entries = reading.export, reading.entries
    if not export.study.kind.measures:
        return None
    codes = entries["cell"][np.isin(entries["given"], reading.answered)].unique()
    scale, cells = export.study.scale, [export.texts[code] for code in codes]
    has_hundreds = any(cell.isdecimal() and len(cell) > 2 for cell in cells)
    if has_hundreds and (cell := doubtful_thousand(cells, ".,")):
        cause = f"is {cell} in thousands or a decimal? Write thousands in digits alone."
        return export.error(cause, *np.argwhere(export.codes == codes[cells.index(cell)])[0])
    if export.tool == "jsPsych" and scale and scale[0] == 1 and "0" in cells:
        options = [("as it saves them", {"scale": [0, int(scale[-1]) - 1]})]
        return export.ask("jsPsych counts ratings from 0, which `scale` would exclude.", options)
    code = values.missing_code(export.each(codes, export.study.parse, float))
    if scale or not code:
        return None
    return export.error(
        f"is {code:g} a rating, or a code for none? Give the lowest and the highest rating, "
        "as in `scale: [1, 7]`. Anything outside them is then excluded."
    )


def _odd_marks(reading: Reading) -> InputError | None:
    """Marks that may stand for something else: a tool's codes, or blanks for a skipped branch."""
    entries, answered = reading.entries, reading.answered
    if reading.study.scale or not reading.study.kind.marks:
        return None
    unread = answered.isin(entries["given"][np.isinf(entries["value"])])
    if not reading.candidate.is_list and unread.sum() > max(1, len(answered) / 2):
        cause = "mostly hold other values than marks such as 1 and 0. Check `response`."
        return reading.export.error(f"{reading.candidate} {cause}")
    blank = ~answered.isin(entries["given"][entries["value"].notna()])
    if blank.sum() <= max(4, len(answered) / 3):
        return None
    return reading.export.ask(
        f"{blank.sum():,} responses in {reading.candidate} are blank. If those people were not "
        "asked, keep the others with `where`.",
        [("if they selected nothing", {"scale": [0, 1]})],
    )


def _other_screens(reading: Reading) -> InputError | None:
    """Trials on screens of several kinds, some of which may ask something else."""
    candidate, export = reading.candidate, reading.export
    columns, about = export.headed(SCREEN), reading.trials.assign(label=0)
    by_position = export.shared & set(candidate.columns) and "0" in export.study.labels.aliases
    if not (export.is_log or (candidate.asked and export.headed(f"{SCREEN}|{SHOWN}"))):
        return None
    if candidate.asked:
        entries = reading.entries[reading.entries["label"] >= 0].set_index("row")
        about = about.iloc[entries["given"]].set_axis(entries.index).assign(label=entries["label"])
    row, asked = about.index.to_numpy(), groups(about["person"], about["model"], about["label"])
    # A question about confidence comes straight after the question itself.
    if by_position or (candidate.asked and 3 * (np.diff(asked) == 0).sum() > len(asked)):
        columns += export.headed(SHOWN)
    if any(fold(export.header[c]) in export.study.mentioned for c in columns):
        return None
    # A button to go on is always the first.
    first = pd.Series(export.each(export.codes[row, min(candidate.columns)], number, float) == 0)
    for column in sorted(columns, key=lambda c: count(export.codes[row, c])):
        cells, name = export.codes[row, column], export.header[column]
        always_first = first.groupby(cells).all()
        if count(always_first) > 1 if by_position else count(asked, cells) > count(asked):
            kinds = export.take(row).distinct(column)[0]
            options = [("these alone", kind) for kind in kinds[:10]] + [("all are trials", kinds)]
            return export.ask(
                f"responses are on several kinds of screen, told apart by {name!r}. Which to read?",
                [(about, {"where": {name: kept}}) for about, kept in options],
            )
    return None
