"""The common letters of DejaVu Sans, as a font of their own.

Each PDF embeds the letters that it uses. Picking them out of the whole font's 6,000 takes about
as long as drawing the figure, so a job that draws many does that once.
"""

import atexit
import shutil
import tempfile
from functools import cache
from pathlib import Path

from fontTools import subset
from matplotlib.font_manager import FontEntry, FontProperties, findfont, fontManager

FAMILY = "DejaVu Sans"

_LETTERS = "".join(map(chr, range(32, 127))) + "²…→∞\N{MINUS SIGN}\N{GREEK SMALL LETTER RHO}"


@cache
def small_font() -> str:
    """Make the font known to Matplotlib, and return its family. List `FAMILY` after it."""
    regular, bold = (findfont(FontProperties(family=FAMILY, weight=w)) for w in (400, 700))
    options = subset.Options(legacy_kern=True, glyph_names=True, notdef_outline=True)
    options.drop_tables += ["FFTM", "GDEF", "GPOS", "GSUB", "MATH"]
    subsetter = subset.Subsetter(options)
    subsetter.populate(text=_LETTERS)
    file = Path(tempfile.mkdtemp(), "small.ttf")
    atexit.register(shutil.rmtree, file.parent)
    with subset.load_font(str(regular), options) as font:
        subsetter.subset(font)
        font.save(file)
    name = f"{FAMILY} (small)"
    for path, weight in ((file, 400), (bold, 700)):
        fontManager.ttflist.append(
            FontEntry(fname=str(path), name=name, weight=weight, size="scalable")
        )
    return name
