"""`vuma read`: what a file of responses gives, and from where."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from vuma.behaviour.trials import Responses
from vuma.config.responses import ResponseFile
from vuma.errors import InputError
from vuma.files.model_sets import read_models
from vuma.files.responses import read_responses

_SHOWN = 5  # trials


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
    only = given.pop("questions", None)
    try:
        study = ResponseFile.model_validate(given)
    except ValidationError as error:
        fault = error.errors()[0]
        raise InputError(
            f"{'.'.join(map(str, fault['loc'])) or 'The study'}: {fault['msg']}"
        ) from None
    models = {name: model for path in model_files for name, model in read_models(path).items()}
    asked = dict.fromkeys(models, tuple(map(str, only))) if only else models
    responses = read_responses(questions=asked, models=models, **study.model_dump())
    reasons: Counter[str] = Counter()
    for reason, people in responses.excluded[["reason", "people"]].itertuples(index=False):
        reasons[reason] += people
    width = max(len(item) for item, _ in responses.reading) + 2
    shown = [f"{item:{width}}{value}" for item, value in responses.reading]
    shown += [f"{'':{width}}{people:,}: {reason}" for reason, people in reasons.most_common()]
    shown += ["", "First responses", *_first(responses)]
    # Without control characters, which a terminal would obey.
    return "".join("".join(c if c.isprintable() else " " for c in line) + "\n" for line in shown)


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
