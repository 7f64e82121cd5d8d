"""Counterbalancing keys: what each label stood for on each sheet, and which model was printed."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from os import PathLike

from vuma.beliefs import BeliefModel
from vuma.cells import fold, number
from vuma.errors import InputError
from vuma.files.tables import read_table
from vuma.studies.design.model_code import CODE, WELL_FORMED, model_code

__all__ = ["CODE", "Key", "check_printed", "read_key", "sheet_id"]

Key = dict[str, dict[str, str]]

_RECOVERY = (
    "Name the printed model's file under `models`, and use that name as the study's `model`. "
    "It is the model.csv that was written with the sheets: look in your copy of the design's "
    "folder, or in set_aside/*/designs/ if a run replaced it. Sheet 1 shows all its names and "
    "numbers, so you can also compare a file with it, or type the file from it. For a set of "
    "environments, give the study `model: {folder: ...}` with your copy of the folder models."
)


def sheet_id(text: str) -> str:
    """The form in which sheets are matched. A spreadsheet turns 007 into 7, and pandas into 7.0."""
    value = number(text)
    return str(int(value)) if value.is_integer() and value < 2**53 else fold(text)


def read_key(path: str | PathLike[str]) -> Key:
    """`{sheet: {label: question}}` from a table with the columns sheet, label and question."""
    table = read_table(path, expect=("sheet",))
    columns = [table.require(name) for name in ("sheet", "label", "question")]
    key: Key = {}
    names: dict[str, str] = {}
    seen: set[tuple[str, int, str]] = set()
    for row, cells in enumerate(zip(*map(table.column, columns), strict=True)):
        if "" in cells:
            raise table.error("the cell is empty.", row, columns[cells.index("")])
        sheet, label, question = cells
        sheet = names.setdefault(sheet_id(sheet), sheet)
        for column, name in ((columns[1], label), (columns[2], question)):
            if (sheet, column, fold(name)) in seen:
                raise table.error(f"sheet {sheet!r} has {name!r} twice.", row, column)
            seen.add((sheet, column, fold(name)))
        key.setdefault(sheet, {})[label] = question
    if not key:
        raise table.error("the key has no rows.")
    return key


def check_printed(
    models: Mapping[str, BeliefModel | Sequence[str]],
    codes: Mapping[str, Iterable[str]],
    key: str | PathLike[str] | None = None,
    designs: Collection[str] = (),
) -> None:
    """Refuse a study's `models` unless they are the ones that its participants saw.

    `codes` has, for each model with trials, the cells of the column `model_code` in those trials.
    A model file that no code speaks of is taken on the user's word. One of `designs` is not,
    because any run may have replaced it.
    """
    in_key = set() if key is None else _key_codes(key)
    in_trials = {name: _codes(cells, "The responses") for name, cells in codes.items()}
    actual = {
        name: _code_of(name, model)
        for name, model in models.items()
        if in_key or in_trials.get(name)
    }
    for name, found in in_trials.items():
        if wrong := found - {actual.get(name)}:
            raise _mismatch("The responses were given to", wrong, {name: actual[name]})
    # One key may serve several models, but it must be that of some model with trials.
    used = {name: code for name, code in actual.items() if name in codes}
    if wrong := in_key - set(actual.values() if in_key & set(used.values()) else ()):
        raise _mismatch(f"{key} was made from", wrong, used)
    for name, found in in_trials.items():
        if name in designs and not found and actual.get(name) not in in_key:
            raise InputError(
                f"{name!r} is a design, which changes with the seed, the config and the version "
                f"of vuma, and no column {CODE!r} in a key or in the responses shows that it is "
                f"still the one that was printed. {_RECOVERY}"
            )


def _key_codes(path: str | PathLike[str]) -> set[str]:
    table = read_table(path, expect=("sheet",))
    column = table.find(CODE)
    return set() if column is None else _codes(table.distinct(column)[0], table.name)


def _codes(cells: Iterable[str], where: str) -> set[str]:
    codes = {cell.upper() for cell in cells if cell}
    if not all(map(WELL_FORMED.fullmatch, codes)):
        raise InputError(
            f"{where}: a cell in the column {CODE!r} holds no model code. "
            "Copy the code from the top of a printed sheet."
        )
    return codes


def _code_of(name: str, model: BeliefModel | Sequence[str]) -> str:
    if not isinstance(model, BeliefModel):
        raise InputError(
            f"The column {CODE!r} says which model was printed, and questions alone cannot be "
            f"checked against it. Pass the model itself, as in {{{name!r}: model}}."
        )
    return model_code(model)


def _mismatch(subject: str, printed: Iterable[str], actual: Mapping[str, str]) -> InputError:
    now = ", ".join(f"{name!r} has the code {code}" for name, code in list(actual.items())[:5])
    return InputError(
        f"{subject} the model with the code {min(printed)}, but {now}. "
        f"An analysis against another model would be wrong. {_RECOVERY}"
    )
