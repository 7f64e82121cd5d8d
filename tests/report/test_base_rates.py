import pandas as pd

from vuma.report.sections.base_rates import _sentences


def test_a_fit_that_needs_either_side_to_be_common_is_named():
    fits = pd.DataFrame({"condition": ["abstract", "deontic"], "p": 0.2, "q": [0.3, 0.7]})
    fits = fits.assign(g2=1.0, p_value=0.6, gap=0.01, rejected=False)
    *_, strained = _sentences(fits.assign(norm="impact"), pd.Series({"impact": 2.0}))
    assert strained.startswith("The closest fit in deontic takes A or 2 for common")
