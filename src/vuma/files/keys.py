"""Counterbalancing keys: which question each label stood for on each stimulus sheet."""

from os import PathLike

from vuma.files.cells import fold, number
from vuma.files.tables import read_table

Key = dict[str, dict[str, str]]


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
