"""Numbers and lists as they read in a sentence or a table."""

import math
from collections.abc import Iterable

from vuma.display import counted, probability


def uncapital(text: str) -> str:
    return text[:1].lower() + text[1:]


def listed(items: Iterable[object], most: int = 5) -> str:
    """Such as "a, b and c", or "a, b and 7 more"."""
    texts = list(map(str, items))
    if len(texts) > most:
        texts[most - 1 :] = [f"{len(texts) - most + 1:,} more"]
    return " and ".join([", ".join(texts[:-1]), texts[-1]] if len(texts) > 1 else texts)


def rounded(value: float, decimals: int, tiny: bool = False) -> str:
    """`value` to so many decimals. Where `tiny` values matter, none of them is shown as 0."""
    text = f"{value:z.{decimals}f}"
    if tiny and value and not float(text):
        return f"{value:.2g}"
    return f"{value:.4g}" if decimals and abs(value) >= 1e7 else text


def at_most(gap: float) -> str:
    """A gap between shares, rounded up so that "within" it is true."""
    return counted(math.ceil(round(100 * gap, 6)), "percentage point")


def stated(name: str, value: float) -> str:
    """Such as "p = 0.020" or "p < 0.001"."""
    text = probability(value)
    return f"{name} {text[0]} {text[1:]}" if text[0] in "<>" else f"{name} = {text}"
