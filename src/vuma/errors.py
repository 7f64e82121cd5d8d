"""The one exception that vuma raises for a user's mistake."""

from types import UnionType


class InputError(ValueError):
    """A bad argument, file or setting. Its message is complete without a traceback."""


def check_type(key: str, given: object, kind: type | UnionType, wanted: str) -> None:
    """Refuse an argument that is not of this `kind`, which `wanted` puts in words."""
    if not isinstance(given, kind):
        raise InputError(f"{key} takes {wanted}, and cannot be of type {type(given).__name__}.")
