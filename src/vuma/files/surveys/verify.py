"""Which candidate holds the responses. Exactly one must be sound, or else the user is asked."""

import math
from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from vuma.behaviour.kinds import RANK, RATING
from vuma.cells import fold, number
from vuma.errors import InputError
from vuma.files.surveys import values
from vuma.files.surveys.exports import Export, Indices, count, groups
from vuma.files.surveys.labels import UNKNOWN
from vuma.files.surveys.layouts import Candidate
from vuma.files.surveys.study import Study
from vuma.files.surveys.trials import NO_RESPONSE, Reading, screen_columns, shown_columns

_ADVICE = {
    "Qualtrics": " Export choice text rather than numeric values.",
    "jsPsych": " For buttons, save the trial's `choices` with its data.",
}


def describe(export: Export, candidate: Candidate) -> str:
    """A candidate's columns, for people."""
    columns = [c for c, label in candidate.columns.items() if label != UNKNOWN]
    names = ", ".join(repr(export.header[c][:80]) for c in columns[:6])
    names += f" and {len(columns) - 6:,} more" * (len(columns) > 6)
    if candidate.layout == "long":
        return f"{names}, for the question in {export.header[candidate.columns[columns[0]]]!r}"
    is_placed = candidate.layout == "list" and any(candidate.columns.values())
    return names + " (a column per place)" * is_placed


def nothing_found(export: Export, study: Study, others: Sequence[Candidate]) -> InputError:
    """The error for a table in which only `others` have the questions' names."""
    names = ", ".join(repr(study.labels.names[q]) for q in sorted(study.labels.sets[0])[:10])
    return export.ask(
        f"no column is named after the questions ({names}), or plainly holds responses with their "
        "names. Questions are matched by name, never by position: give the file's text for each "
        "under columns.questions. With a row per question, name the columns under "
        f"columns.question and columns.response.{_ADVICE.get(export.tool, '')}",
        [(f"if the responses are in {describe(export, c)}", c.config) for c in others],
    )


def choose(
    export: Export, candidates: list[Candidate], study: Study, read: Callable[[Candidate], Reading]
) -> Reading:
    """The one sound reading among the candidates with the plainest claim."""
    named = bool(study.trials) or "response" in study.columns
    failed: list[Reading] = []
    for claim in sorted({c.claim for c in candidates if c.claim or named}, reverse=True):
        rivals: list[Reading] = []
        for reading in (read(c) for c in candidates if c.claim == claim):
            candidate, reason = reading.candidate, _answered(reading)["reason"]
            missing = candidate.missing or ([] if named else _misnamed(reading, study))
            doubt = _other_kind(export, reading, study, named) if not missing else None
            # Ratings in words are unreadable without a `scale`, but are ratings all the same.
            worded = study.kind.measures and candidate.layout == "grid" and not (doubt or missing)
            value = reading.entries["value"].dropna()
            in_range = value <= (len(study.labels.names) + 2 if study.is_rank else 1e300)
            sound = in_range.mean() > 0.5 if missing else not doubt and (reason == "").mean() > 0.2
            if missing:
                doubt = _near_miss(export, candidate, missing)
            reading.doubt = doubt
            if not (sound or (len(reason) and (worded or study.says(candidate.name)))):
                failed.append(reading)
            elif not any(_same(reading, other) for other in rivals):
                rivals.append(reading)
        if len(rivals) > 1:
            raise export.ask(
                "the responses could be in several places. Add the lines for the right one to the "
                "study, or if each is a trial, give each one's model under columns.trials.",
                [(_about(export, each), each.candidate.config) for each in rivals],
            )
        if rivals or any(each.doubt for each in failed):
            failed = rivals or [each for each in failed if each.doubt]
            break
    if not failed:
        raise nothing_found(export, study, candidates)
    best = max(failed, key=lambda each: len(_answered(each)))
    if best.doubt:
        raise best.doubt
    _check_numbers(export, best, study)
    _check_screens(export, best, study)
    return best


def _near_miss(export: Export, candidate: Candidate, missing: list[str]) -> InputError:
    names, found = ", ".join(map(repr, missing[:10])), describe(export, candidate)
    is_grid, is_list = candidate.layout == "grid", candidate.layout == "list"
    cause = f"no column is for {names} beside" if is_grid else f"{names} never appears in"
    return export.ask(
        f"{cause} {found}. Questions are matched by name: give the file's text for it under "
        "columns.questions.",
        [("if nobody named it", candidate.config)] * is_list,
    )


def _answered(reading: Reading) -> pd.DataFrame:
    """The response of each trial that has one, and that nothing else excludes."""
    trials = reading.trials[["given", "model"]][reading.trials["reason"] == ""]
    found = reading.responses.iloc[trials["given"]].set_axis(trials.index).join(trials["model"])
    return found[found["reason"] != NO_RESPONSE]


def _about(export: Export, reading: Reading) -> str:
    about = f"{describe(export, reading.candidate)}: "
    if missing := reading.candidate.missing:
        return f"{about}nothing is for {missing[0]!r}, so give its text under columns.questions"
    valid = _answered(reading)["reason"] == ""
    return f"{about}{valid.sum():,} of {len(valid):,} responses are valid"


def _same(one: Reading, other: Reading) -> bool:
    """Whether two readings agree, as where a tool saves a response twice."""
    columns = ["said", "reason"]
    return _answered(one)[columns].equals(_answered(other)[columns]) and not other.doubt


def _misnamed(reading: Reading, study: Study) -> list[str]:
    """The labels that lists never name, if they keep naming something else."""
    entries = reading.entries
    if reading.candidate.layout != "list" or (entries["label"] >= 0).all():
        return []
    strays = reading.trials["given"].isin(entries["given"][entries["label"] < 0])
    often = strays.mean() > 0.5 or (strays.sum() > 1 and strays.mean() > 0.05)
    return study.labels.missing(entries["label"].unique()) if often else []


def _other_marks(export: Export, reading: Reading, study: Study) -> InputError | None:
    """The evidence that responses are selections, or that selections are not."""
    entries = reading.entries[reading.entries["label"] >= 0].dropna()
    given, listed = reading.trials["given"], reading.candidate.layout == "list"
    marks = np.bincount(entries["given"][entries["value"] == 1], minlength=len(given))[given]
    other, several, total = "selection", (marks > 1).sum(), np.count_nonzero(marks)
    if study.is_selection:
        other = "ordering" if several else "choice"
        ordered = any(">" in export.texts[code] for code in entries["cell"].unique())
        differs = (listed and ordered) or (not several and total == len(marks) > 9)
    elif study.kind.single:
        differs = several > 1 and 5 * several > total
    else:
        differs = several > 1 and not listed and entries["value"].isin([0, 1]).all()
    if study.scale or not differs:
        return None
    return export.ask(
        f"{describe(export, reading.candidate)} look like {other}s"
        f"{', as from ticked boxes' * (other == 'selection')}, but `response` is {study.response}.",
        [
            (f"if they are {other}s", {"response": other}),
            (f"if they are {study.kind.name}s", {"scale": [int(study.is_rank), 1 + study.is_rank]}),
        ],
    )


def _other_kind(export: Export, reading: Reading, study: Study, named: bool) -> InputError | None:
    """The evidence that ranks are ratings, or that ratings are ranks."""
    if doubt := _other_marks(export, reading, study):
        return doubt
    if reading.candidate.layout == "list" or study.kind.marks:
        return None
    value, found = reading.entries["value"].dropna(), describe(export, reading.candidate)
    unsaid = reading.candidate.name and not (
        named or study.scale or study.says(reading.candidate.name)
    )
    if study.kind.measures and unsaid and value[np.isfinite(value)].median() > 100:
        return export.error(f"are {found} times? If they are ratings, give their `scale`.")
    total = odd = strict = 0
    log_chance, size = 0.0, 0
    for model, places in _answered(reading).groupby("model")["place"]:
        if model == UNKNOWN:
            continue
        table = pd.DataFrame(reading.values[int(str(model))])
        size, ranked = table.shape[1], np.zeros(len(table), bool)
        table += study.kind.measures and table.min(axis=None) == 0  # as jsPsych counts
        if study.kind.measures and not table.max(axis=1).le(size).mean() > 0.5:
            total, odd = total + len(places), odd + len(places)
            continue
        for ties in ("min", "dense", "average"):
            ranked |= ((table.rank(axis=1, method=ties) == table) | table.isna()).all(axis=1)
        whole = ((table % 1 == 0) | table.isna()).all(axis=1).to_numpy()  # means are neither
        untied = (np.sort(table.to_numpy()) == np.arange(1, size + 1)).all(axis=1)[places].sum()
        total, odd, strict = (
            total + len(places),
            odd + (whole & ~ranked)[places].sum(),
            strict + untied,
        )
        log_chance += untied * (math.lgamma(size + 1) - size * math.log(size))
    other, name = RATING if study.is_rank else RANK, reading.candidate.name
    if study.is_rank:
        by_values = 4 * odd > total and (odd > 2 or 2 * odd >= total > odd - 1 > 0)
    else:
        by_values = 10 * odd <= total <= 2 * strict and log_chance < math.log(0.05)
    by_name = study.says(name, other) and not (study.says(name) or named or study.scale)
    by_name &= study.is_rank == (odd > 0 or strict < total)  # "Rate these from 1st to 3rd"
    confirmed = study.scale and (isinstance(study.scale[0], str) or float(study.scale[-1]) <= size)
    if confirmed or not total or not (by_values or by_name):
        return None
    return export.ask(
        f"{found} look like {other.name}s, but `response` is "
        f"{study.response}. The best rank is the lowest, and the best rating the highest.",
        [
            (f"if they are {other.name}s", {"response": other.name}),
            (f"if they are {study.kind.name}s", {"scale": [1, size]}),
        ],
    )


def _check_numbers(export: Export, reading: Reading, study: Study) -> None:
    """Stop at a rating that may stand for something else."""
    if not study.kind.measures:
        return
    entries = reading.entries
    entries = entries[
        entries["given"].isin(reading.trials["given"][reading.trials["reason"] == ""])
    ]
    codes = entries["cell"].unique()
    if (at := values.doubtful_thousand([export.texts[code] for code in codes])) is not None:
        row, column = np.argwhere(export.codes == codes[at])[0].tolist()
        cause = "in thousands or a decimal? Write thousands in digits alone."
        raise export.error(f"is {export.texts[codes[at]]} {cause}", row, column)
    if not study.scale and (code := values.missing_code(entries["value"].unique())):
        raise export.error(
            f"is {code:g} a rating, or a code for none? Give the lowest and the highest rating, "
            "as in `scale: [1, 7]`. Anything outside them is then excluded."
        )


def _check_screens(export: Export, reading: Reading, study: Study) -> None:
    """Stop if the trials are on screens of several kinds, some of which may ask something else."""
    candidate, columns = reading.candidate, screen_columns(export)
    by_position = export.shared & set(candidate.columns) and "0" in study.labels.aliases
    about, row = reading.trials, reading.trials.index.to_numpy()
    label = np.zeros(len(row), int)
    if candidate.layout == "long":
        entries = reading.entries[reading.entries["label"] >= 0]
        about, row = about.iloc[entries["given"]], entries["row"].to_numpy()
        label = entries["label"].to_numpy()
    elif not export.is_log:
        return
    asked = groups(about["person"], about["model"], label)
    # A question about confidence comes straight after the question itself.
    if by_position or (candidate.layout == "long" and 3 * (np.diff(asked) == 0).sum() > len(asked)):
        columns += shown_columns(export)

    def tells_apart(cells: Indices) -> bool:
        if not by_position:
            return count(asked, cells) > count(asked)
        first = export.parsed(min(candidate.columns), number)[row] == 0  # as "Continue" is
        return bool(pd.Series(first).groupby(cells).all().nunique() > 1)

    if any(fold(export.header[c]) in study.mentioned for c in columns):
        return
    for column in sorted(columns, key=lambda c: count(export.codes[row, c])):
        if tells_apart(export.codes[row, column]):
            name, kinds = export.header[column], export.take(row).distinct(column)[0]
            options = [("these alone", kind) for kind in kinds[:10]] + [("all are trials", kinds)]
            raise export.ask(
                f"responses are on several kinds of screen, told apart by {name!r}. Which to read?",
                [(about, {"where": {name: kept}}) for about, kept in options],
            )
