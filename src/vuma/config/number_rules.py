"""The `number_rules` section: the sparsity of rules that people listed."""

from typing import Self

from pydantic import model_validator

from vuma.config.base import Count, Probability, Titled, UserFile
from vuma.studies.number_rules.limits import range_refusal


class RuleListing(Titled):
    file: UserFile
    range: tuple[int, int] = (1, 1000)
    min_count: Count = 2
    threshold: Probability = 0.2

    @model_validator(mode="after")
    def _range_within_limits(self) -> Self:
        if refusal := range_refusal(*self.range):
            raise ValueError(refusal)
        return self
