"""Who was in which condition, and what else is known of each person."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from vuma.behaviour.noise import Indices
from vuma.behaviour.trials import Responses
from vuma.beliefs import Floats
from vuma.cells import fold, is_missing, number
from vuma.errors import InputError

EVERYONE = "all"
MAX_CONDITIONS = 200


@dataclass(frozen=True)
class Cohorts:
    """E conditions with M members. A member is one participant in one condition."""

    labels: tuple[str, ...]  # (E,)
    member: Indices  # (T,) whose trial each is
    person: Indices  # (M,)
    condition: Indices  # (M,)
    counts: NDArray[np.int64]  # (M,) how many people each stands for

    @classmethod
    def everyone(cls, responses: Responses) -> Self:
        """One condition, whose members are the participants."""
        people = np.arange(len(responses.counts))
        member = responses.trials["participant"].to_numpy(np.intp)
        return cls((EVERYONE,), member, people, people * 0, responses.counts)

    @classmethod
    def by_condition(cls, responses: Responses) -> Self | None:
        """The conditions that the trials name, if they do, in the order in which they come."""
        if "condition" not in responses.trials:
            return None
        which, texts = pd.factorize(responses.trials["condition"])
        same, names = pd.factorize(np.array([fold(str(text)) for text in texts], dtype=object))
        for name, cause in (("", "is empty"), (EVERYONE, f"is {EVERYONE}, which means everyone")):
            if name in names:
                place = responses.place(np.argmax(names[same][which] == name))
                raise InputError(f"{place}: the condition {cause}. Change it, or use `where`.")
        if len(names) > MAX_CONDITIONS:
            raise InputError(
                f"`condition` has {len(names):,} different values, and takes up to "
                f"{MAX_CONDITIONS}. A number such as age goes under `covariates`."
            )
        person = responses.trials["participant"].to_numpy(np.intp)
        keys, member = np.unique(person * len(names) + same[which], return_inverse=True)
        person, condition = np.divmod(keys, len(names))
        labels = tuple(map(str, texts[np.unique(same, return_index=True)[1]]))
        return cls(labels, member, person, condition, responses.counts[person])

    @property
    def within(self) -> bool:
        """Whether anyone is in two conditions. If not, the members are the participants."""
        return len(self.person) > int(self.person.max()) + 1

    @property
    def people(self) -> NDArray[np.int64]:
        """How many people (E,) are in each condition."""
        return np.bincount(self.condition, self.counts).astype(np.int64)

    @property
    def names(self) -> NDArray[np.object_]:
        """Each member's condition (M,)."""
        return np.array(self.labels, dtype=object)[self.condition]

    def mean(self, values: Floats) -> Floats:
        """Each member's mean (M, K) of their trials' `values` (T, K), leaving out NaN."""
        return pd.DataFrame(values, copy=False).groupby(self.member).mean().to_numpy(float)


def covariates(responses: Responses) -> dict[str, Floats]:
    """Each participant's value (N,) of each covariate, or NaN where it is missing."""
    found, person = {}, responses.trials["participant"].to_numpy()
    for name, column in responses.covariates.items():
        which, texts = pd.factorize(column, use_na_sentinel=False)
        values = np.array([number(str(text)) for text in texts])[which]
        missing = np.array([is_missing(str(text)) for text in texts])[which]
        found[name] = np.full(len(responses.counts), np.nan)
        found[name][person[~missing]] = values[~missing]
        for wrong, cause in (
            (np.isnan(values), "is no number. A category goes under `condition`"),
            (found[name][person] != values, "differs from this person's in another row"),
        ):
            if (wrong & ~missing).any():
                place = responses.place(np.argmax(wrong & ~missing))
                raise InputError(f"{place}: the covariate {name} {cause}.")
    return found
