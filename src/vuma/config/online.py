"""A design's `online` section: the experiment as a web page."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from vuma.config.base import Count, Probability, Section
from vuma.studies.design.wording import wording


def _link(url: str) -> str:
    if not re.fullmatch(r"https?://\S+", url):
        raise ValueError(f"takes a whole link that starts with https://, not {url!r}")
    return url


def _language(tag: str) -> str:
    if not re.fullmatch(r"[a-z]{2,3}(-[a-z]{4})?(-([a-z]{2}|[0-9]{3}))?", tag.lower()):
        raise ValueError(f"takes a language's code, such as de or pt-BR, not {tag!r}")
    return tag


def _known(own: dict[str, str]) -> dict[str, str]:
    wording(own)
    return own


class Learning(Section):
    trials: Annotated[Count, Field(ge=10)] | None = None  # in each round
    rounds: Count = 5
    criterion: Probability = 0.9


class Online(Section):
    consent: str | None = None
    contact: str | None = None
    completion_url: Annotated[str, AfterValidator(_link)] | None = None
    format: Literal["percentages", "frequencies", "icons", "experience"] | None = None
    check_attempts: Count = Field(default=3, le=20)
    learning: Learning = Learning()
    language: Annotated[str, AfterValidator(_language)] = "en"
    wording: Annotated[dict[str, str], AfterValidator(_known)] = {}
