"""Figures, their PDFs and their numbers as data inside the page."""

import base64
import io
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from vuma.files.results import as_csv
from vuma.report.run import Run
from vuma.report.sections.section import Picture

_SHARP = 200  # dots an inch, beyond which a screen shows no more
_FULL_COLOUR = 1_000_000  # bytes of images, beyond which each gets a palette
_PLAIN = 20_000  # bytes of one table, beyond which it is zipped
_LARGEST = 500_000  # bytes of a download, beyond which the page only names its files
_COMPRESSES = 10  # times, so that far larger tables are not even read
_IDENTIFYING = ["participant", "file", "row"]


@dataclass(frozen=True)
class Download:
    """`url` holds the file, unless it is too large. `files` are its sources in results/."""

    name: str
    url: str
    files: Sequence[str]


@dataclass(frozen=True)
class Embedded:
    url: str
    inches: float
    caption: str
    pdf: Download
    numbers: Download


def embed(
    run: Run, pictures: Sequence[Picture], files: Mapping[str, Mapping[str, Path]], dpi: int
) -> dict[str, Embedded]:
    """Those of the pictures that have `files`: an `image`, a `pdf` and a `caption`."""
    drawn = [(picture, files[picture.name]) for picture in pictures if picture.name in files]
    many = sum(own["image"].stat().st_size for _, own in drawn) > _FULL_COLOUR
    return {
        picture.name: Embedded(
            *_image(own["image"], dpi, many),
            own["caption"].read_text(encoding="utf-8").strip(),
            _download(own["pdf"].name, own["pdf"].read_bytes(), [f"figures/{own['pdf'].name}"]),
            _numbers(run, picture),
        )
        for picture, own in drawn
    }


def _url(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def _image(file: Path, dpi: int, palette: bool) -> tuple[str, float]:
    """The image as a URL, and its width in inches."""
    with Image.open(file) as image:
        inches = round(image.width / dpi, 2)
        if not palette:
            return _url("image/png", file.read_bytes()), inches
        small = image.convert("RGB").reduce(max(dpi // _SHARP, 1))
    png = io.BytesIO()
    small.quantize(256, Image.Quantize.FASTOCTREE).save(png, "PNG", compress_level=4)
    return _url("image/png", png.getvalue()), inches


def _download(name: str, content: bytes, files: Sequence[str]) -> Download:
    kind = "text/csv" if name.endswith(".csv") else f"application/{name.rpartition('.')[2]}"
    return Download(name, _url(kind, content) if len(content) <= _LARGEST else "", files)


def _numbers(run: Run, picture: Picture) -> Download:
    files = [f"{name}.csv" for name in picture.numbers if f"{name}.csv" in run.results]
    if sum(run.results[file].stat().st_size for file in files) > _COMPRESSES * _LARGEST:
        return Download("", "", files)
    tables = {file: _anonymous(run, file) for file in files}
    if len(files) == 1 and len(tables[files[0]]) <= _PLAIN:
        return _download(f"{picture.name}.csv", tables[files[0]], files)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for file, content in tables.items():
            # A ZipInfo of its own has a fixed date, so the page has the same bytes every time.
            archive.writestr(zipfile.ZipInfo(file), content, zipfile.ZIP_DEFLATED)
    return _download(f"{picture.name}.zip", packed.getvalue(), files)


def _anonymous(run: Run, file: str) -> bytes:
    if not file.startswith("participants/"):
        return run.results[file].read_bytes()
    table = run.table(file.removesuffix(".csv"))
    return as_csv(table.drop(columns=_IDENTIFYING, errors="ignore")).encode()
