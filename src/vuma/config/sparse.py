"""The `sparse` section: studies of twenty-questions games."""

from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from vuma.config.base import Count, Probability, Sweep, Titled, UserFile, spans
from vuma.defaults import EXPLICIT
from vuma.studies.sparse.limits import BLOCK, size_refusal

RANDOM_SPACE = ("hypotheses", "queries", "sparsity")
LEARNER = ("explicit", "skip_useless")


class SparseStudy(Titled):
    games: Count = Field(le=10**10)
    # The defaults are those of Perfors and Navarro (2009, Figure 1).
    hypotheses: Sweep[Count] = [128]
    queries: Sweep[Count] = [50]
    sparsity: Sweep[Annotated[Probability, Field(gt=0, lt=1)]] = [0.2]
    space: UserFile | None = None
    ignore: list[str] = []
    shuffled: bool = True
    explicit: Sweep[Count] = [EXPLICIT]
    skip_useless: Sweep[bool] = [False]
    games_per_job: Count = 50_000

    @model_validator(mode="after")
    def _one_kind_of_space(self) -> Self:
        if self.space and (keys := [key for key in RANDOM_SPACE if key in self.model_fields_set]):
            raise ValueError(f"has a space file, which fixes {', '.join(keys)}: leave that out")
        if not self.space and self.model_fields_set & {"ignore", "shuffled"}:
            raise ValueError("takes ignore and shuffled only together with a space file")
        if refusal := size_refusal(max(self.hypotheses), max(self.queries)):
            raise ValueError(refusal)
        return self

    @property
    def variants(self) -> list[dict[str, Any]]:
        """Each combination of settings under which the games are played."""
        return self.points(*(LEARNER if self.space else RANDOM_SPACE + LEARNER))

    @property
    def sweeps(self) -> list[str]:
        return self.swept(*RANDOM_SPACE, *LEARNER)

    @property
    def copies(self) -> list[str]:
        """The study's folder, and that of its shuffled copy, as endings of the study's name."""
        return ["", "/shuffled"] if self.space and self.shuffled else [""]

    @property
    def job_size(self) -> int:
        return -(-self.games_per_job // BLOCK) * BLOCK

    def jobs(self) -> list[tuple[int, int]]:
        return spans(self.games, self.job_size)
