"""Who made each row. Nobody is merged with another, and nobody is counted twice."""

import re
from collections.abc import Collection

import numpy as np
import pandas as pd

from vuma.cells import fold
from vuma.files.ids import ACCOUNT, PERSON, VISIT, id_columns
from vuma.files.keys import sheet_id
from vuma.files.surveys.exports import Array, Export, count, groups
from vuma.files.surveys.tools import RESPONSE_ID
from vuma.files.surveys.values import MISSING, is_time

SPELT_APART = "some ids differ only in letter case or zeros. Spell one person's id alike."
_NO_IDS = ("timestamp", "date", "age", "gender", "sex", "condition", "trial", "model")
_ABSENT = MISSING | {"-99", "?", "<na>", "n.a.", "missing", "unknown", "anonymous"}
_OCCASION = (
    r".*\b(model|sheet|trial|round|block|phase|session|wave|visit|day|time|game|step|rep|"
    r"repetition)(num|number|no|nr|index)?\b.*"
)
_TRIAL = r"(trial|round|rep|repetition) ?(num|number|no|nr|index)?"
_PERSONAL = re.compile(r"(p|pp|s|vp|sub|subj|subject|participant|person)\W*\d+|(?=.*\d)[\w -]{12,}")
_OF_A_STIMULUS = re.compile(
    r"(stim|stimulus|item|trial|image|img|picture|problem|scenario|vignette|env|environment)\W*\d+"
    r"|.*\.(png|jpe?g|gif|svg|wav|mp[34])"
)
_ROUNDED = re.compile(r"\d([.,]\d{1,10})?[eE]\+\d+")


def _known(export: Export, column: int) -> Array:
    """(R,) a column's codes, with 0 for each cell that stands for no value."""
    cells = export.codes[:, column]
    # As in a test run, a template such as {{%PROLIFIC_PID%}} may have been left unfilled.
    return cells * ~export.each(cells, lambda c: c.lower() in _ABSENT or c[-1] == "}")


def spread(export: Export, columns: Collection[int]) -> None:
    """In a log, give a session's one value in each of `columns` to all its screens."""
    for column in columns if export.is_log else ():
        cells, session = _known(export, column), export.rows["unit"].to_numpy()
        if count(session[cells > 0], cells[cells > 0]) == count(session[cells > 0]):
            export.codes[:, column] = pd.Series(cells).groupby(session).transform("max")


def _is_stamped(export: Export) -> bool:
    """Whether rows start with the time at which they were given, as in Google Forms."""
    cells = list(filter(None, export.take(slice(100)).column(0)))
    return export.names[0] == "timestamp" or bool(cells and all(map(is_time, cells)))


def _response_id(export: Export) -> list[int]:
    return export.headed(RESPONSE_ID)[:1] if export.tool == "Qualtrics" else []


def id_candidates(export: Export) -> list[int]:
    """The column that the config calls the id, or else those that are headed like one."""
    if name := export.study.columns.get("id"):
        is_no_column = fold(name) in ("none", "file") and export.find(name) is None
        return [] if is_no_column else [export.named(name, "columns.id")]
    found, labels = id_columns(export, VISIT, ACCOUNT), export.study.labels.lookup
    return _response_id(export) or [c for c in found if fold(export.header[c]) not in labels]


def identify(export: Export, used: Collection[int], asked: list[int]) -> str:
    """Give each row its `id` or "", and its `person` within the export. Says what the id is.

    `asked` has the columns that name the question, if there is a row per question.
    """
    rows, by_question = export.rows, bool(asked) and not export.is_log
    alone = export.name[-1].isalpha()  # the study's only file
    named = fold(export.study.columns.get("id", ""))
    by_file = by_question or named == "file"
    unit = "file" if by_file else "session" if export.is_log else "row"
    column = _choose(export, used, asked, f"each {unit} is a person")
    cells = np.zeros(len(export), np.int32) if column is None else _known(export, column)
    if column is None and by_question and alone:
        raise export.error("a file with a row per question needs a column 'participant'.")
    if column is None and unit == "row" and not named:
        _check_no_further_trials(export, alone)
    rounded = export.each(cells, _ROUNDED.fullmatch)
    if count(cells[rounded]) < count(rows["unit"][rounded]) or (rounded.any() and not alone):
        cause = "a spreadsheet rounded the ids, so people would be merged. Export them as text."
        raise export.error(cause, int(rounded.argmax()), column)
    if cells.any() and not export.is_log:
        # A row without an id is a person only where everyone else has one row.
        several = by_question or count(cells[cells > 0]) < np.count_nonzero(cells)
        lost = (cells if several else export.codes[:, column]) == 0
        export.exclude(lost, "invalid: the id is empty")
    rows["id"] = pd.Series(np.array(export.texts, object)[cells], dtype=object)
    rows["person"] = groups(np.where(cells, cells, -1 - rows["file" if by_file else "unit"]))
    return f"none, so each {unit} is a person" if column is None else repr(export.header[column])


def _check_no_further_trials(export: Export, alone: bool) -> None:
    """Ask before each row counts as a person, if a column suggests that people have several."""
    file = export.rows["file"]
    for column in () if _is_stamped(export) else export.headed(_TRIAL + "|model" * (not alone)):
        if count(file, export.codes[:, column]) > count(file):
            units = {"none": "row"} if alone else {"file": "file", "none": "row"}
            raise export.ask(
                f"{export.header[column]!r} suggests several rows for each person, but no column "
                "is headed like an id. Name it under columns.id, or else say who gave the rows.",
                [(f"each {u} is a person", {"columns": {"id": name}}) for name, u in units.items()],
            )


def _choose(export: Export, used: Collection[int], asked: list[int], without: str) -> int | None:
    """The column of ids: the one that the config names, or on which all candidates agree."""
    usual, first, own = id_candidates(export), export.names[0], export.rows["unit"].to_numpy()
    if "id" in export.study.columns or _response_id(export):
        return next(iter(usual), None)
    plain = [c for c in export.headed(PERSON) if c in usual]
    extras = [c for c in export.headed(ACCOUNT) if c and c in usual]
    is_free = not (plain or export.tool or first in _NO_IDS or _is_stamped(export))
    guessed = is_free and (usual == extras or (first and not re.fullmatch(_OCCASION, first)))
    found = [c for c in usual + [0] * bool(guessed) if c in plain or c not in used]
    cells = {c: codes for c in found if (codes := _known(export, c)).any()}
    for c in set(cells) - set(plain):  # one that is the same for all, or that numbers the rows
        size = count(cells[c]) if asked or c in extras else 0
        if (c in extras and size == 1 < len(cells)) or (asked and size == len(own)):
            del cells[c]
    if not cells:
        return None
    people = {c: groups(np.where(codes, codes, -1 - own)) for c, codes in cells.items()}
    best, *others = people

    def disagrees(column: int) -> bool:
        """Beside a `participant`, that takes two accounts under one id."""
        ours, theirs = (people[c][(cells[column] > 0) & (cells[best] > 0)] for c in (best, column))
        if best in plain:
            return column in plain + extras and count(ours, theirs) > count(ours)
        return count(ours, theirs) > min(count(ours), count(theirs))

    ids = [export.texts[code] for code in pd.unique(cells[best]) if code]
    if rivals := list(filter(disagrees, others)):
        cause = "several columns could be the id, and they give different people."
    elif are_spelt_apart(ids):
        cause = SPELT_APART
    elif _repeats_oddly(export, best, people[best], asked, best in usual):
        cause = f"is the column {export.header[best][:60] or best + 1!r} the id? Its values repeat."
    else:
        return best
    options = {export.header[c]: f"{count(people[c]):,} people" for c in (best, *rivals)}
    options["none"] = without
    raise export.ask(cause, [(about, {"columns": {"id": c}}) for c, about in options.items() if c])


def are_spelt_apart(ids: Collection[str]) -> bool:
    """Whether two of these distinct `ids` may be one person's, as p1 and P1, or 007 and 7."""
    return len(set(map(sheet_id if len(ids) < 10_000 else str.casefold, ids))) < len(ids)


def _repeats_oddly(export: Export, column: int, who: Array, asked: list[int], usual: bool) -> bool:
    """Whether ids repeat as a stimulus's would, or an age, or a default that nobody changed."""
    own, file, people = export.rows["unit"], export.rows["file"], int(who.max()) + 1
    if export.is_log and column in export.headed(PERSON):
        return people == 1 < count(own) - 1
    if export.is_log:
        return count(own, who) > min(count(own), people)
    if people == len(who) or (usual and not export.names[column].startswith("id")):
        return False
    occasions = export.codes[:, asked + export.headed(_OCCASION)].T
    trials = count(who, file, *occasions)
    if not usual:
        return (trials < len(who) and not asked) or count(who, file) > people
    ids = list(map(fold, export.distinct(column)[0]))
    if all(i in export.study.models or _OF_A_STIMULUS.fullmatch(i) for i in ids):
        return True
    # A stimulus comes round again for each person. But one choice is often made many times.
    comes_round = int(np.count_nonzero(np.diff(who))) >= count(who, file)
    models = export.codes[:, export.headed("model")].sum(axis=1)
    is_model = count(models) == count(models, who) == people
    single, repeats = export.study.kind.single, len(who) / trials
    if comes_round and repeats >= min(people, 3) and (is_model or not single):
        return True
    if all(map(_PERSONAL.fullmatch, ids)) or count(who, file) == count(file) == people:
        return False  # named as people are, or with a file each
    # There are fewer stimuli than people, and more files of people than of sessions.
    sessions = [cells for cells in occasions if count(file, cells) == count(file)]
    files = count(who, file) / count(who, *sessions)
    crowded = repeats > max(people, 4) and (comes_round or not single)
    return people > 1 and (crowded or files > min(people, 5))


def stamps(export: Export, trials: pd.DataFrame) -> pd.DataFrame:
    """For each trial, a `print` that is the same in any download, and its `batch` for `copies`."""
    hashes, names = (
        np.fromiter(map(hash, each), np.int64).view(np.uint64)
        for each in (export.texts, export.names)
    )
    hashes[0], names = 0, names | np.uint64(1)
    visit = [c for c in _response_id(export) if export.codes[:, c].all()]
    keys = [trials["file"], *export.codes[:, visit][trials.index].T, trials["part"]]
    if visit and count(*keys) < count(*keys, trials["model"], trials["said"]):
        visit = []  # the export was reshaped, to a row per trial
    stamped = not export.is_log and _is_stamped(export)
    timed = bool(visit or stamped or (export.is_log and export.headed("time elapsed|date")))
    # Without a time, only its turn tells a response from another like it.
    whose = [trials["file"], trials["id"], trials["unit"] * export.is_log]
    turn = trials.groupby(groups(*whose)).cumcount().to_numpy() * (not timed)
    said = (trials["reason"] == "" if visit else trials["said"].round(9)).to_numpy()
    own = pd.util.hash_pandas_object(trials[["part"]].assign(said=said, turn=turn), index=False)
    columns = visit or range(len(names))
    prints = sum(
        (hashes[export.codes[trials.index, c]] * names[c] for c in columns), own.to_numpy()
    )
    # A batch is what could have been saved twice: a session, a response, or else a whole file.
    part = trials["unit"] if visit or export.is_log else prints * stamped
    return trials.assign(print=prints, batch=groups(trials["file"], part), timed=timed)


def copies(trials: pd.DataFrame) -> Array:
    """(T,) which trials were in an earlier download.

    Someone may well respond alike twice, so one batch must hold all of another.
    """
    batch = pd.Series(groups(trials["file"], trials["batch"]), trials.index)
    first, last = (batch.groupby(trials["print"]).transform(end) for end in ("first", "last"))

    def within(other: "pd.Series[int]") -> "pd.Series[bool]":
        is_one = other.groupby([batch, trials["person"]]).transform("nunique") == 1
        return ((other != batch) & (is_one | trials["timed"])).groupby(batch).all()

    whole = batch.map(within(first)) | first.map(within(last))
    many = trials["person"].groupby(batch).transform("nunique") > 3
    return np.asarray((first != batch) & whole & ((trials["id"] != "") | trials["timed"] | many))
