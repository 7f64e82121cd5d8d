"""Which columns to read, where a table has several sets that could hold responses."""

from collections.abc import Mapping, Sequence

from vuma.files.cells import words
from vuma.files.surveys.exports import Export
from vuma.files.surveys.labels import whole_words
from vuma.files.surveys.layouts import Part


def choose_parts(
    export: Export,
    parts: list[Part],
    wanted: str | None,
    trials: Mapping[str, str],
    models: Sequence[str],
) -> list[tuple[Part, str | None]]:
    """The parts to read, each with its model if its header gives one.

    `wanted` and the keys of `trials` are words from the headers of the parts that the user means.
    """

    def matching(phrase: str) -> list[Part]:
        phrase, header = words(phrase), export.table.header
        exact = [
            part
            for part in parts
            if phrase in (words(part.name), *(words(header[c]) for c in part.columns))
        ]
        return exact or [part for part in parts if whole_words([phrase]).search(words(part.name))]

    for phrase in [*([] if wanted is None else [wanted]), *trials]:
        if not matching(phrase) and export.sessions is None:
            cause = f"no column of responses has {phrase!r} in its header."
            raise export.table.error_at(cause, export.table.header_row)
    parts = parts if wanted is None else matching(wanted)
    if trials:
        return [(part, model) for phrase, model in trials.items() for part in matching(phrase)]
    by_words = {words(model): model for model in models}
    found = [whole_words(by_words).search(words(part.name)) for part in parts]
    named = [by_words.get(match[0]) if match else None for match in found]
    if len(parts) > 1 and (None in named or len(set(named)) < len(named)):
        examples = " and ".join(repr(export.table.header[p.columns[0]][:60]) for p in parts[:2])
        raise export.table.error_at(
            f"the responses could be in several places, such as {examples}. Give words from the "
            "right header as columns.response, or give each trial's model under columns.trials.",
            export.table.header_row,
        )
    return list(zip(parts, named, strict=True))
