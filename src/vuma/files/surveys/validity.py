"""Which trials are complete and valid, and the reason for each that is not."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from vuma.behaviour.kinds import Kind
from vuma.files.surveys.entries import Entries, Indices

NO_RESPONSE = "no response"


def judge(
    kind: Kind,
    entries: Entries,
    position: Indices,
    model: Indices,
    questions: Sequence[Sequence[str]],
    reasons: NDArray[np.object_],
) -> NDArray[np.float64]:
    """The values (T, most questions) of T trials. Fills in `reasons` (T,) where it is still "".

    `entries.row` is each entry's trial, and `position` (E,) its question's place among
    `questions[model[trial]]`, or -1.
    """
    trial, value = entries.row, entries.value
    sizes = np.array([len(each) for each in questions], np.int32)[model]
    shape = len(model), int(sizes.max(initial=1))
    asked = np.arange(shape[1]) < sizes[:, None]
    given = ~np.isnan(value)
    # A spare last column takes the entries whose position is -1.
    times = np.zeros((shape[0], shape[1] + 1), np.int32)
    np.add.at(times, (trial, position), np.int32(1))
    repeated = times[:, :-1] > 1
    del times
    values = np.full((shape[0], shape[1] + 1), np.nan)
    values[trial, position] = value
    values = values[:, :-1]
    valid = reasons == ""

    def has(entry: NDArray[np.bool_]) -> NDArray[np.bool_]:
        found = np.zeros(shape[0], bool)
        found[trial[entry]] = True
        return found

    def exclude(trials: NDArray[np.bool_], reason: str) -> None:
        reasons[trials & valid] = reason
        valid[trials] = False

    def exclude_by_question(cells: NDArray[np.bool_], reason: str) -> None:
        trials = np.flatnonzero(cells.any(axis=1) & valid)
        worded = cache(reason.format)  # one text for all the trials with one fault
        firsts = zip(model[trials].tolist(), cells[trials].argmax(axis=1).tolist(), strict=True)
        reasons[trials] = [worded(questions[m][q]) for m, q in firsts]
        valid[trials] = False

    exclude(~has(given), NO_RESPONSE)
    exclude(
        has(given & (position < 0)), "invalid: names something other than the model's questions"
    )
    exclude_by_question(repeated, "invalid: several responses to {!r}")
    exclude_by_question(np.isinf(values), f"invalid: the response to {{!r}} is no {kind.entry}")
    if kind.marks:
        values[~np.isfinite(values)] = 0
        exclude(values.sum(axis=1) == 0, NO_RESPONSE)
        exclude(values.sum(axis=1) > 1, "invalid: more than one question is chosen")
        return values
    exclude_by_question(np.isnan(values) & asked, "incomplete: no response to {!r}")
    if kind.name == "rank":
        outside = (values < 1) | (values > sizes[:, None])
        exclude_by_question(outside, "invalid: the rank of {!r} is out of range")
    if entries.percent.any():
        mixed = has(entries.percent) & has(~entries.percent & (value > 1))
        exclude(mixed, "invalid: mixes percentages with plain numbers above 1")
    return values
