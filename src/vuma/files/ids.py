"""The headers under which a table may keep its participants' ids."""

import re

from vuma.cells import words
from vuma.files.tables import Table

ID_NAMES = ("participant", "participant id", "id", "subject", "subject id", "pid", "respondent")

_NUMBER = r"(?: ?(?:p?id|code|number|num|no|nr))?"
PERSON = f"(?:participant|subject|subj|respondent){_NUMBER}"
PLAIN = f"p?id{_NUMBER}"  # which may as well be a row's, or a stimulus's
VISIT = "(?:response|run) ?id"
ACCOUNT = f"(?:person|prolific|mturk|(?:mturk )?worker|sona|user|vp){_NUMBER}"


def id_columns(table: Table, *patterns: str) -> list[int]:
    """The columns with one of the usual names for an id, the likeliest first."""
    header = list(map(words, table.header))
    return [
        column
        for pattern in (PERSON, PLAIN, *patterns)
        for column, name in enumerate(header)
        if re.fullmatch(pattern, name)
        # Further along, a `subject` without a digit is what people study.
        and (name != "subject" or not column or re.search(r"\d", "".join(table.column(column))))
    ]


def id_column(table: Table) -> int | None:
    """The likeliest of them. One such as `worker` counts only as the first column."""
    if columns := id_columns(table, VISIT):
        return table.find(table.header[columns[0]])
    return 0 if re.fullmatch(ACCOUNT, words(table.header[0])) else None
