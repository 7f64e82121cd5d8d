"""The ranges on which rules are computed. No NumPy, so that a config can be checked quickly."""

MAX_NUMBERS = 10**7
MAX_MAGNITUDE = 10**12


def range_refusal(first: int, last: int) -> str | None:
    """Why the range from `first` to `last` is refused, if it is."""
    if -MAX_MAGNITUDE <= first <= last <= MAX_MAGNITUDE and last - first <= MAX_NUMBERS:
        return None
    return (
        f"The range {first} to {last} must run upwards by at most {MAX_NUMBERS:,}, and stay "
        f"within {MAX_MAGNITUDE:,} of zero."
    )
