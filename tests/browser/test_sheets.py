"""The stimulus sheets, as a browser prints them."""

import re

import numpy as np
import pytest

from vuma.beliefs import BeliefModel
from vuma.files.stimuli import write_sheets
from vuma.studies.design.materials import booklets
from vuma.studies.design.story import Story

pytestmark = pytest.mark.browser


@pytest.mark.parametrize("shape", [(4, 2, 2), (6, 2, 2), (8, 2, 2), (6, 3, 3)])
def test_a_sheet_with_up_to_18_rows_fits_on_one_page(page, tmp_path, shape):
    even = np.full(shape[1], 1 / shape[1]), np.full(shape, 1 / shape[2])
    model = BeliefModel(*Story().names(*shape), *even)
    write_sheets(booklets({"a": model, "b": model}, 1), Story(), path := tmp_path / "sheets.html")
    page.goto(path.as_uri())
    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 2
