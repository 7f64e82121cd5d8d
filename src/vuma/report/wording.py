"""Norms, numbers and lists as they read in a sentence or a table."""

import math
from collections.abc import Iterable


def words(name: str) -> str:
    """A norm, group of norms, strategy or key, in words."""
    name = name.replace("kl_distance", "KL distance").replace("sharma_mittal", "Sharma-Mittal")
    return name.replace("_", " ")


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def listed(items: Iterable[object], most: int = 5) -> str:
    """Such as "a, b and c", or "a, b and 7 more"."""
    texts = list(map(str, items))
    if len(texts) > most:
        texts[most - 1 :] = [f"{len(texts) - most + 1:,} more"]
    return " and ".join([", ".join(texts[:-1]), texts[-1]] if len(texts) > 1 else texts)


def counted(count: float, thing: str, things: str = "") -> str:
    return f"{count:,.0f} {thing if count == 1 else things or thing + 's'}"


def rounded(value: float, decimals: int) -> str:
    """`value` to so many decimals, or to two digits if those would show it as 0."""
    text = f"{value + 0.0:.{decimals}f}"
    return f"{value:.2g}" if value and not float(text) else text


def percent(share: float) -> str:
    """A share in whole percent, with more digits where those would show none or all."""
    nearest = min(share, 1 - share)
    decimals = min(max(0, -math.floor(math.log10(nearest)) - 1), 6) if nearest > 0 else 0
    return f"{share:.{decimals}%}"
