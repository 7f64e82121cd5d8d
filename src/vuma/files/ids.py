"""Which column holds participants' ids, and which ids are safe to publish."""

import re
from collections.abc import Sequence

from vuma.files.cells import words
from vuma.files.tables import Table

ID_NAMES = ("participant", "participant id", "id", "subject", "subject id", "pid", "respondent")

_NUMBER = r"(?: ?(?:p?id|code|number|num|no|nr))?"
# In order of preference: a plain `id` may only number the rows.
_ID_HEADERS = (
    f"participant{_NUMBER}",
    f"(?:subject|subj|respondent){_NUMBER}",
    f"p?id{_NUMBER}",
    "(?:response|run) ?id",
)
_FIRST_HEADER = f"(?:person|prolific|worker|user|vp){_NUMBER}"  # further along, these are extras
_PERSONAL_HEADER = re.compile(
    r"name|mail|address|phone|mobile|birth|\bip\b|\buser|login|student|worker|prolific|"
    r"post ?code|zip"
)
_CONTACT = re.compile(r"@|\d+\.\d+\.\d+\.\d+|:[0-9a-f]*:|^\+\d[\d ()-]{7}", re.IGNORECASE)
_FULL_NAME = re.compile(r"\D+[ .,]\D+")
_CODE = re.compile(r"[^\W\d_]{0,3}[-_ ]?\d{1,6}[a-z]?|(?:subj|part|pat|sim)[a-z]*[-_ ]?\d+", re.I)


def id_column(table: Table) -> int | None:
    """The column with one of the usual names for an id."""
    header = list(map(words, table.header))
    for pattern in _ID_HEADERS:
        for column, name in enumerate(header):
            if not re.fullmatch(pattern, name):
                continue
            # Further along, a `subject` without a digit is what people study.
            if name != "subject" or column == 0 or any(map(_has_digit, table.distinct(column)[0])):
                return table.find(table.header[column])
    return 0 if re.fullmatch(_FIRST_HEADER, header[0]) else None


def publishable(ids: Sequence[str], header: str, guessed: bool) -> list[str]:
    """A column's `ids`, with "" for each that may be personal.

    A column that is only `guessed` to be the id may hold names, under a header in any language.
    """
    given = list(filter(None, ids))
    if _PERSONAL_HEADER.search(words(header)) or (guessed and not all(map(_CODE.fullmatch, given))):
        return [""] * len(ids)
    named = any(map(_FULL_NAME.fullmatch, given))  # then the single words are names too
    return ["" if _CONTACT.search(i) or (named and not _has_digit(i)) else i for i in ids]


def _has_digit(text: str) -> bool:
    return any(map(str.isdecimal, text))
