"""The models of a study: a file, a space, or a folder in which each file is a model."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path

from vuma.beliefs import BeliefModel
from vuma.cells import fold
from vuma.errors import InputError
from vuma.files.models import MAX_PROBABILITIES, read_model
from vuma.files.scores import read_model_or_space
from vuma.files.sheets import WORKBOOKS, as_path
from vuma.spaces import Space

MAX_MODELS = 10_000


def read_models(
    path: str | PathLike[str], *, space: bool = False, ignore: Sequence[str] = ()
) -> dict[str, BeliefModel]:
    """The model in a file, or those in a folder, each named by its file's stem.

    Parameters
    ----------
    path
        A CSV, TSV or xlsx file, or a folder of them. A space becomes a model.
    space
        Settles that the files are spaces.
    ignore
        Columns of spaces to leave out, which settles it too.

    Examples
    --------
    >>> list(vuma.read_models("resources/nelson2005/worked_example.csv"))
    ['worked_example']
    """
    path, models, size = as_path(path), {}, 0
    files = [path]
    if path.is_dir():
        endings = (".csv", ".tsv", *WORKBOOKS)
        files = sorted(file for file in path.glob("[!.~]*") if file.suffix.lower() in endings)
    if not 0 < len(files) <= MAX_MODELS:
        raise InputError(
            f"{path} must hold 1 to {MAX_MODELS:,} CSV, TSV or xlsx files, not {len(files):,}."
        )
    seen: dict[str, Path] = {}
    for file in files:
        if (twin := seen.setdefault(fold(file.stem), file)) != file:
            raise InputError(f"{twin} and {file} would be one model: remove or rename one.")
        found = read_model_or_space(file, space=space, ignore=ignore)
        models[file.stem] = found.model() if isinstance(found, Space) else found
        size += models[file.stem].likelihood.size
        if size > MAX_PROBABILITIES and len(files) > 1:
            raise InputError(f"The models in {path} have over {MAX_PROBABILITIES:,} probabilities.")
    return models


def read_named(sources: Mapping[str, Path]) -> dict[str, BeliefModel]:
    """The models of a config: a file's by the name that it has there, a folder's by their stems."""
    return joined(
        read_models(path) if path.is_dir() else {name: read_model(path)}
        for name, path in sources.items()
    )


def joined(sets: Iterable[dict[str, BeliefModel]]) -> dict[str, BeliefModel]:
    """Sets of models as one, in which no model takes another's place."""
    models: dict[str, BeliefModel] = {}
    for found in sets:
        if twins := sorted(found.keys() & models.keys()):
            raise InputError(f"Two models are called {twins[0]}: rename one.")
        models |= found
    return models
