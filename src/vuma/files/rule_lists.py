"""Rule lists: a row per participant and rule, or a row per rule with its count."""

import logging
from os import PathLike

import numpy as np
from numpy.typing import NDArray

from vuma.cells import fold
from vuma.errors import InputError
from vuma.files.ids import id_column
from vuma.files.tables import Table, read_table
from vuma.studies.number_rules.listings import Listing
from vuma.studies.number_rules.vocabulary import parse_rule

log = logging.getLogger(__name__)


def read_rule_list(path: str | PathLike[str]) -> Listing:
    """The listing in a file with the columns `rule`, `definition`, and `participant` or `count`.

    Only `rule` is required: a rule without a definition is defined by its name.
    """
    table = read_table(path, expect=("rule", "definition"))
    rule, definition = table.require("rule"), table.find("definition")
    count, participant = table.find("count", "counts", "frequency"), id_column(table)
    if not len(table):
        raise table.error("the file lists no rules.")
    if count is not None and not table.codes[:, count].any():
        count = None
    if count is not None and participant is not None:
        raise table.error(
            f"the file has both counts and a column {table.header[participant]!r}. Keep one: "
            "a row per participant and rule, or a row per rule with its count."
        )
    used = (rule, definition, count, participant)
    if others := [name for column, name in enumerate(table.header) if column not in used]:
        log.info("%s: these columns are not used: %s.", table.name, ", ".join(others))

    first_rows, which = _identities(table, rule)
    names = table.take(first_rows).column(rule)
    definitions = _definitions(table, rule, definition, first_rows, which)
    if participant is not None:
        people, who = _identities(table, participant)
        listed = np.unique(who * len(names) + which) % len(names)
        if repeats := len(table) - len(listed):
            log.warning("%s: %d rows repeat a person's rule, which counts once.", path, repeats)
        return Listing(names, definitions, np.bincount(listed).tolist(), len(people))
    if (again := np.flatnonzero(first_rows[which] != np.arange(len(table)))).size:
        raise table.error(
            f"the rule is also in row {table.row_numbers[first_rows[which[again[0]]]]}. Give each "
            "rule one row, or say who listed it in a column 'participant'.",
            int(again[0]),
            rule,
        )
    return Listing(names, definitions, None if count is None else table.counts(count, 1).tolist())


def _identities(table: Table, column: int) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The first row of each name in a column, in any case, and (R,) which name each row has."""
    if not table.codes[:, column].all():
        raise table.error("the cell is empty.", int(table.codes[:, column].argmin()), column)
    texts, which = table.distinct(column)
    numbers: dict[str, int] = {}
    which = np.array([numbers.setdefault(fold(text), len(numbers)) for text in texts])[which]
    return np.unique(which, return_index=True)[1], which


def _definitions(
    table: Table,
    rule: int,
    definition: int | None,
    first_rows: NDArray[np.intp],
    which: NDArray[np.intp],
) -> list[str]:
    """Each rule's definition, which any one of its rows may give."""
    given: dict[int, tuple[int, int]] = {}  # a rule's number -> the cell that defines it
    if definition is not None:
        texts = table.column(definition)
        for row in np.flatnonzero(table.codes[:, definition]).tolist():
            earlier, _ = given.setdefault(int(which[row]), (row, definition))
            if texts[earlier] != texts[row] and fold(texts[earlier]) != fold(texts[row]):
                cause = f"row {table.row_numbers[earlier]} defines this rule differently."
                raise table.error(cause, row, definition)
    definitions = []
    for number, first_row in enumerate(first_rows.tolist()):
        row, column = given.get(number, (first_row, rule))
        definitions.append(table.row(row)[column])
        try:
            parse_rule(definitions[-1])
        except InputError as cause:
            undefined = "the rule needs an entry in a column 'definition', as " * (column == rule)
            raise table.error(f"{undefined}{cause}", row, column) from None
    return definitions
