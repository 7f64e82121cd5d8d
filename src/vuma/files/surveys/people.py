"""Who made each row. Nobody is merged with another, and nobody is counted twice."""

import re
from collections.abc import Collection

import numpy as np
import pandas as pd

from vuma.cells import fold, words
from vuma.files.ids import ACCOUNT, PERSON, VISIT, id_columns
from vuma.files.keys import sheet_id
from vuma.files.surveys.exports import Export, Indices, count, groups
from vuma.files.surveys.study import Study
from vuma.files.surveys.values import MISSING

_NO_IDS = ("timestamp", "date", "age", "gender", "sex", "condition", "trial", "model")
_TIME = re.compile(r"\d+[-/.] ?\d+[-/.] ?\d+.*\d:\d\d")
_ROUNDED = re.compile(r"\d([.,]\d{1,10})?e\+\d+", re.IGNORECASE)


def known(export: Export, column: int) -> Indices:
    """(R,) a column's codes, with 0 for each cell that stands for no value."""
    # As in a test run, a template such as {{%PROLIFIC_PID%}} may have been left unfilled.
    absent = export.parsed(column, lambda c: c.lower() in MISSING or c == "-99" or c[-1] == "}")
    return np.where(absent > 0, 0, export.codes[:, column])


def spread(export: Export, columns: Collection[int]) -> None:
    """In a log, give a session's one value in each of `columns` to all its screens."""
    for column in columns if export.is_log else ():
        cells, session = known(export, column), export.rows["session"].to_numpy()
        if count(session[cells > 0], cells[cells > 0]) == count(session[cells > 0]):
            export.codes[:, column] = pd.Series(cells).groupby(session).transform("max")


def is_stamped(export: Export) -> bool:
    """Whether rows start with the time at which they were given, as in Google Forms."""
    cells = list(filter(None, export.take(slice(100)).column(0)))
    return fold(export.header[0]) == "timestamp" or bool(cells and all(map(_TIME.search, cells)))


def id_candidates(export: Export, study: Study) -> list[int]:
    """The column that the config calls the id, or else those that are headed like one."""
    if name := study.columns.get("id"):
        is_none = fold(name) == "none" and export.find(name) is None
        return [] if is_none else [export.named(name, "columns.id")]
    if (visits := response_id(export)) is not None:
        return [visits]
    found = id_columns(export, VISIT, ACCOUNT)
    return [column for column in found if fold(export.header[column]) not in study.labels.lookup]


def choose_id(export: Export, study: Study, used: Collection[int], long: bool) -> int | None:
    """The column of ids: the one that the config names, or on which all candidates agree."""
    usual, header, own = id_candidates(export, study), list(map(words, export.header)), _own(export)
    if "id" in study.columns or response_id(export) is not None:
        return next(iter(usual), None)
    plain = [c for c in usual if re.fullmatch(PERSON, header[c])]
    extras = [c for c in usual if c and re.fullmatch(ACCOUNT, header[c])]
    is_free = not (plain or export.tool or 0 in used or header[0] in _NO_IDS or is_stamped(export))
    guessed = is_free and (usual == extras or re.search("name|mail|code|initials", header[0]))
    found = [c for c in usual if c in plain or c not in used] + [0] * bool(guessed)
    cells = {c: codes for c in found if (codes := known(export, c)).any()}
    for c in set(cells) - set(plain):  # one that is the same for all, or that numbers the rows
        if (c in extras and count(cells[c]) == 1 < len(cells)) or (
            long and count(cells[c]) == len(own)
        ):
            del cells[c]
    if not cells:
        return None
    people = {c: groups(np.where(codes > 0, codes, -1 - own)) for c, codes in cells.items()}
    (best, who), *others = people.items()

    def disagrees(column: int) -> bool:
        """Beside a `participant`, that takes two accounts under one id."""
        ours, theirs = (people[c][(cells[column] > 0) & (cells[best] > 0)] for c in (best, column))
        if best in plain:
            return column in plain + extras and count(ours, theirs) > count(ours)
        return count(ours, theirs) > min(count(ours), count(theirs))

    rivals = [column for column, _ in others if disagrees(column)]
    ids = [export.texts[code] for code in pd.unique(cells[best]) if code]
    if export.is_log:  # an id that is not the session's may be a stimulus's, or left at a default
        differs = count(own, who) > min(count(own), count(who))
        doubtful = count(who) == 1 < count(own) - 1 if best in plain else differs
    else:
        trial = [export.codes[:, c] for c in used if header[c] in ("model", "trial", "sheet")]
        repeats = count(who, *trial) < len(who) and not (long or "trial" in header)
        doubtful = best not in usual and (repeats or count(who, export.rows["file"]) > count(who))
    if rivals:
        cause = "several columns could be the id, and they give different people."
    elif len({sheet_id(i) if len(ids) < 10_000 else i.casefold() for i in ids}) < len(ids):
        cause = "some ids differ only in letter case or zeros. Spell one person's id alike."
    elif doubtful:
        cause = f"is the column {export.header[best][:60] or best + 1!r} the id? Its values repeat."
    else:
        return best
    options = {export.header[c]: f"{count(people[c]):,} people" for c in (best, *rivals)}
    options["none"] = f"each {unit(export, long)} is a person"
    raise export.ask(cause, [(about, {"columns": {"id": c}}) for c, about in options.items() if c])


def unit(export: Export, long: bool) -> str:
    """What a person is without an id."""
    return "session" if export.is_log else "file" if long else "row"


def response_id(export: Export) -> int | None:
    """The column in which Qualtrics gives each response an id of its own."""
    return export.find("ResponseId", "Response ID") if export.tool == "Qualtrics" else None


def _own(export: Export) -> Indices:
    return export.rows["session"].to_numpy() if export.is_log else np.arange(len(export))


def people(export: Export, column: int | None, long: bool) -> pd.DataFrame:
    """The export's rows, with each one's `id` or "", and its `person` within the export."""
    rows, own = export.rows.assign(row=export.row_numbers), _own(export)
    cells = np.zeros(len(export), np.int32) if column is None else known(export, column)
    if column is None and long and not export.is_log:
        if export.name[-1].isalpha():
            raise export.error("a file with a row per question needs a column 'participant'.")
        own = rows["file"].to_numpy()
    if column is not None:
        rounded = export.parsed(column, lambda c: "+" in c and bool(_ROUNDED.fullmatch(c))) > 0
        if count(cells[rounded]) < count(own[rounded]):
            cause = "a spreadsheet rounded the ids, so people would be merged. Export them as text."
            raise export.error(cause, int(rounded.argmax()), column)
        if cells.any() and not export.is_log:
            # A row without an id is a person only where everyone else has one row.
            lost = export.codes[:, column] == 0
            lost |= (cells == 0) & (long or count(cells[cells > 0]) < np.count_nonzero(cells))
            rows.loc[lost & (rows["reason"] == ""), "reason"] = "invalid: the id is empty"
            own = own * (not long)
    ids = pd.Series(np.array(export.texts, object)[cells], dtype=object)
    return rows.assign(id=ids, person=groups(np.where(cells > 0, cells, -1 - own)))


def marked(export: Export, trials: pd.DataFrame, start: int) -> pd.DataFrame:
    """`trials` with what `copies` needs. Their batches are numbered from `start`."""
    visits, batch = response_id(export), trials.get("session", trials["file"])
    said = pd.util.hash_array(trials["said"].to_numpy().round(9) * (visits is None))
    return trials.assign(
        print=_prints(export)[trials.index] + said + trials["part"].to_numpy(np.uint64),
        batch=groups(trials["file"], batch if visits is None else trials["row"]).astype(int)
        + start,
        stamped=visits is not None or (not export.is_log and is_stamped(export)),
        timed=export.is_log and export.find("time_elapsed", "date") is not None,
    )


def _prints(export: Export) -> Indices:
    """(R,) a hash of each row, the same in any download that has it."""
    hashes = pd.util.hash_array(np.array(export.texts, object), categorize=False)
    hashes[0], names = 0, pd.util.hash_array(np.array(list(map(fold, export.header)), object))
    visit = response_id(export)
    columns = range(len(names)) if visit is None or not export.codes[:, visit].all() else [visit]
    return np.asarray(sum(hashes[export.codes[:, c]] * (names[c] | 1) for c in columns))


def copies(trials: pd.DataFrame) -> Indices:
    """(T,) which trials were in an earlier download, from their `print`, `batch` and `stamped`.

    Someone may well respond alike twice, so without a stamp one batch must hold all of another.
    """
    batch = trials["batch"]
    first, last = (batch.groupby(trials["print"]).transform(end) for end in ("first", "last"))
    repeats = (first != batch).groupby(batch).transform("all")
    is_repeated = first.map((last != batch).groupby(batch).all())
    many = trials["person"].groupby(batch).transform("nunique") > 3
    whole = (repeats | is_repeated) & ((trials["id"] != "") | trials["timed"] | many)
    return np.asarray((first != batch) & (trials["stamped"] | whole))
