"""Which norms a study can tell apart, and which it sums."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from vuma.behaviour.blocks import distinct_rows
from vuma.behaviour.noise import Indices
from vuma.beliefs import Floats

RANDOM = "random"  # the random responder, in tables


@dataclass(frozen=True)
class Groups:
    """K norms in G groups. Group G is the random responder, and any norm that predicts nothing."""

    norms: tuple[str, ...]  # (K,)
    alike: Indices  # (K,) shared by the norms that predict the same; -1 for nothing but ties
    group: Indices  # (K,)
    labels: tuple[str, ...]  # (G + 1,)

    @classmethod
    def of(
        cls,
        norms: Sequence[str],
        alike: Indices,
        families: Mapping[str, Sequence[str]] | None = None,
    ) -> Self:
        """Join the norms that are `alike`, and those of each of the named `families`."""
        family = {norm: name for name, members in (families or {}).items() for norm in members}
        names = np.array([family.get(norm, norm) for norm in norms], dtype=object)
        group = alike.copy()
        for name in families or ():
            joined = group[(names == name) & (alike >= 0)]
            group[np.isin(group, joined)] = joined.min(initial=len(norms))
        group[alike >= 0], found = pd.factorize(group[alike >= 0])
        group[alike < 0] = len(found)
        labels = [" / ".join(dict.fromkeys(names[group == g])) for g in range(len(found))]
        return cls(tuple(norms), alike, group, (*labels, RANDOM))

    @property
    def random(self) -> int:
        return len(self.labels) - 1

    @property
    def followed(self) -> Indices:
        """The C norms that predict something."""
        return np.flatnonzero(self.alike >= 0)

    @property
    def distinct(self) -> Indices:
        """The first norm to make each distinct prediction."""
        return self.followed[np.unique(self.alike[self.followed], return_index=True)[1]]

    @property
    def columns(self) -> Indices:
        """The group (C + 1,) of each followed norm and, last, of the random responder."""
        return np.append(self.group[self.followed], self.random)

    @property
    def member(self) -> Floats:
        """1 where each of the `columns` is in a group, (C + 1, G + 1): it sums shares by group."""
        return np.eye(self.random + 1).take(self.columns, axis=0)

    @property
    def alone(self) -> NDArray[np.bool_]:
        """Whether each norm (K,) is a group by itself."""
        alone: NDArray[np.bool_] = (np.bincount(self.group)[self.group] == 1) & (self.alike >= 0)
        return alone


class Likeness:
    """Which of K norms predict the same, found a block at a time."""

    def __init__(self, norms: int) -> None:
        self._alike = np.zeros(norms + 1, dtype=np.intp)  # after a norm that ties everything

    def add(self, predicted: Floats) -> Self:
        """Take in the mid-ranks (S, K, Q) that the norms predict."""
        if self._alike.max() + 1 < len(self._alike):
            rows = predicted.swapaxes(0, 1).reshape(len(self._alike) - 1, -1)
            rows = np.vstack([np.full(rows.shape[1], (predicted.shape[-1] + 1) / 2), rows])
            self._alike = distinct_rows(np.column_stack([self._alike, rows]).astype("f4"))[1]
        return self

    @property
    def alike(self) -> Indices:
        """As `Groups` takes it."""
        return self._alike[1:] - 1
