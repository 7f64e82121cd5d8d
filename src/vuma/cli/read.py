"""`vuma read`: what a file of responses gives, and from where."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

import yaml
from pydantic import AfterValidator, Field, ValidationError

from vuma.behaviour.trials import Responses
from vuma.config.base import Sweep, existing, faults
from vuma.config.responses import ResponseFile
from vuma.display import printable
from vuma.errors import InputError
from vuma.files.model_sets import joined, read_models
from vuma.files.responses import read_responses

_SHOWN = 5  # trials


class _Study(ResponseFile):
    """Here files may lie anywhere, since no run writes beside them."""

    file: Sweep[Annotated[Path, AfterValidator(existing)]]
    key: Path | None = None
    questions: Sweep[str] | None = Field(None, exclude=True)


def read_text(model_files: Sequence[Path], keys: Mapping[str, Any], lines: Sequence[str]) -> str:
    """`keys` are a study's, and `lines` of YAML add to them."""
    given = {key: value for key, value in keys.items() if value is not None}
    try:
        for line in lines:
            for key, value in yaml.safe_load(line).items():
                merges = isinstance(given.get(key), dict) and isinstance(value, dict)
                given[key] = given[key] | value if merges else value
    except (yaml.YAMLError, AttributeError):
        raise InputError("--set takes a line of a study, such as 'columns: {id: code}'.") from None
    try:
        study = _Study.model_validate(given)
    except ValidationError as error:
        raise InputError(f"The study is wrong:{faults(error)}") from None
    models = joined(map(read_models, dict.fromkeys(model_files)))
    asked = dict.fromkeys(models, study.questions) if study.questions else models
    responses = read_responses(questions=asked, models=models, **study.model_dump())
    reasons: Counter[str] = Counter()
    for reason, people in responses.excluded[["reason", "people"]].itertuples(index=False):
        reasons[reason] += people
    width = max(len(item) for item, _ in responses.reading) + 2
    shown = [f"{item:{width}}{value}" for item, value in responses.reading]
    shown += [f"{'':{width}}{people:,}: {reason}" for reason, people in reasons.most_common()]
    shown += ["", "First responses", *_first(responses)]
    return "".join(printable(line) + "\n" for line in shown)


def _first(responses: Responses) -> list[str]:
    lines, kind = [], responses.kind
    for who, number, row in responses.trials[["participant", "offer", "given"]][:_SHOWN].to_numpy():
        offer = responses.offers[number]
        values = offer.given[row]
        names = [
            f"{q} ({v:g})" if kind.measures else q
            for q, v in zip(offer.questions, values, strict=True)
        ]
        model = f", {offer.model}" * (len(responses.offers) > 1)
        said = kind.words(kind.ranks(values[None])[0], names)
        lines.append(f"  {responses.participants[who]}{model}: {said}")
    return lines
