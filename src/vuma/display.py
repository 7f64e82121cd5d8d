"""How models, responses and results print: a sentence or two, then one table."""

import math
import re
import textwrap
from abc import ABC, abstractmethod
from html import escape
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

ROWS, COLUMNS = 20, 10  # the most that are printed


class Shown(ABC):
    """Prints as text in a terminal, and as HTML in a notebook."""

    @abstractmethod
    def _shown(self) -> "tuple[str, pd.DataFrame]":
        """The sentences above the table, and the table."""

    def __repr__(self) -> str:
        above, table = self._shown()
        parts = textwrap.fill(above, 100), _cut(table).to_string(index=False), self._below()
        return "\n\n".join(filter(None, parts))

    def _repr_html_(self) -> str:
        above, table = self._shown()
        parts = (
            f"<p>{escape(above)}</p>",
            _cut(table).to_html(index=False),
            f"<p>{self._below()}</p>",
        )
        # Or a notebook would take users' dollar signs for formulas.
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'

    def _below(self) -> str:
        return ""


class Result(Shown):
    """What every study returns: a finding in words, and data frames as attributes."""

    @property
    @abstractmethod
    def finding(self) -> str:
        """The result in a sentence or two."""

    @property
    def tables(self) -> "dict[str, pd.DataFrame]":
        """Every table, by the name of its attribute and of the workflow's file."""
        import pandas as pd

        return {name: t for name, t in vars(self).items() if isinstance(t, pd.DataFrame)}

    def _below(self) -> str:
        names = ", ".join(name for name, table in self.tables.items() if len(table))
        return textwrap.fill(f"Tables: {names}", 100)


def counted(count: float, thing: str, things: str = "") -> str:
    return f"{count:,.0f} {thing if count == 1 else things or thing + 's'}"


def probability(value: float) -> str:
    """An estimate of a probability, which is never taken for impossible or certain."""
    if value < 0.001:
        return "<0.001"
    return ">0.999" if value > 0.999 else f"{value:.3f}"


def percent(share: float, least: int = 0) -> str:
    """A share in percent, with enough decimals that it is taken for neither none nor all."""
    texts = (f"{share:.{decimals}%}" for decimals in range(max(least, int(0 < share < 0.1)), 12))
    return next((text for text in texts if 0 < float(text[:-1]) < 100), f"{share:.0%}")


def printable(text: str) -> str:
    """`text` with its control characters spelt out, since a terminal would obey them."""
    return re.sub(r"[\0-\x1f\x7f-\x9f]", lambda found: repr(found[0])[1:-1], text)


def _cut(table: "pd.DataFrame") -> "pd.DataFrame":
    """The start of a table as text, with dots where it goes on."""
    text = table.iloc[: ROWS + 1, : COLUMNS + 1].astype(object).map(_cell)
    text.iloc[ROWS:], text.iloc[:, COLUMNS:] = "...", "..."
    return text.set_axis([*text.columns[:COLUMNS], "..."][: text.shape[1]], axis=1)


def _cell(value: Any) -> str:
    if not isinstance(value, float):
        return str(value)
    if math.isnan(value):
        return ""
    if 0.999 < value < 1:  # a probability must not round to certainty
        return ">0.999"
    return f"{value:.1e}" if 0 < abs(value) < 0.001 else f"{value:z.3f}"
